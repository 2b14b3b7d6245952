"""The `pygfx` target."""

from collections.abc import Sequence
from typing import Any, ClassVar

import pygfx as gfx
from pygfx.renderers.wgpu import get_shared

from backends.engines.pygfx.scene import Scene, new_renderer
from backends.engines.pygfx.texture import Texture


class Renderer:
    """All of pygfx's renderers share one device, and one copy of each resource on it."""

    def __init__(self, device: Any) -> None:
        self._native = new_renderer(1, 1, pixel_scale=1)
        self._camera = gfx.NDCCamera()
        self._pictures: dict[int, Any] = {}

    def use(self, texture: Texture) -> None:
        self._native.render(texture.mesh, self._camera, flush=False)

    def render(self, scene: Scene, passes: Sequence[int]) -> list[Any]:
        scene.draw(passes, self._pictures)
        # What `snapshot()` reads. pygfx has no public way to the GPU object.
        return [self._pictures[index]._blender.get_texture("color") for index in passes]


class PygfxTarget:
    name = f"pygfx {gfx.__version__}"
    lacks: ClassVar = {
        "loss-recovery": "pygfx keeps one device for the life of the process",
        "prepare-texture": "pygfx uploads only when it renders",
        "compressed-textures": "pygfx has no compressed formats",
    }
    Texture = Texture
    Scene = Scene
    wgpu_renderer = Renderer

    def wgpu_device(self) -> Any:
        return get_shared().device
