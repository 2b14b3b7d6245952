"""The members of a Python target that need no GPU library."""

from backends import counters, scene, texture


class CommonTarget:
    Texture = texture.Texture
    Scene = scene.Scene
    texture_memory_bytes = staticmethod(texture.texture_memory_bytes)
    live_texture_count = staticmethod(texture.live_texture_count)
    read_counters = staticmethod(counters.read_counters)
