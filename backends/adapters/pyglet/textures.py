"""pyglet's textures and framebuffers."""

from collections.abc import Callable
from dataclasses import dataclass

from pyglet import gl
from pyglet.image import Framebuffer, ImageData, Texture, TextureRegion

from conformance.kit import Array, EngineTarget, EngineTexture, Sampling, TextureChange

Forget = Callable[[Texture], None]
"""Deletes the sprites that show a texture."""


@dataclass
class Picture:
    texture: Texture
    in_atlas: TextureRegion | None = None
    """Its copy there, once a sprite has wanted one."""


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.texture = Texture.create(width, height, min_filter=gl.GL_NEAREST, mag_filter=gl.GL_NEAREST)
        self.framebuffer = Framebuffer()
        self.framebuffer.attach_texture(self.texture)

    def delete(self) -> None:
        self.framebuffer.delete()
        self.texture.delete()


class Textures:
    def __init__(self, forget: Forget) -> None:
        self._forget = forget

    def create(self, texture: EngineTexture) -> Picture:
        native = Picture(_load(texture))
        self.set_sampling(native, texture.sampling, texture)
        return native

    def announce(self, native: Picture, change: TextureChange, texture: EngineTexture) -> Picture:
        # pyglet makes mip levels only with a new texture.
        if texture.mipmaps == "generated":
            self.dispose(native, texture)
            return self.create(texture)
        level = texture.levels[change.level]
        image = _image(level.width, level.height, level.data)
        region = image.get_region(change.x, change.y, change.width, change.height)
        if change.level:
            native.texture.bind()
            region.blit_to_texture(native.texture.target, change.level, change.x, change.y, 0)
            return native
        native.texture.blit_into(region, change.x, change.y, 0)
        if native.in_atlas:
            native.in_atlas.blit_into(region, change.x, change.y, 0)
        return native

    def set_sampling(self, native: Picture, sampling: Sampling, texture: EngineTexture) -> None:
        """pyglet leaves this to its binding of GL."""
        native.texture.bind()
        for parameter, value in (
            (gl.GL_TEXTURE_MAG_FILTER, sampling.filter),
            (gl.GL_TEXTURE_MIN_FILTER, sampling.min_filter),
            (gl.GL_TEXTURE_WRAP_S, sampling.wrap[0]),
            (gl.GL_TEXTURE_WRAP_T, sampling.wrap[1]),
        ):
            constant = getattr(gl, f"GL_{value.upper().replace('-', '_')}")
            gl.glTexParameteri(native.texture.target, parameter, constant)

    def dispose(self, native: Picture, texture: EngineTexture) -> None:
        """pyglet frees a texture when its last reference goes."""
        self._forget(native.texture)


class Targets:
    def __init__(self, forget: Forget) -> None:
        self._forget = forget

    def create(self, target: EngineTarget) -> Canvas:
        return Canvas(target.width, target.height)

    def dispose(self, native: Canvas, target: EngineTarget) -> None:
        self._forget(native.texture)
        native.delete()


def _load(texture: EngineTexture) -> Texture:
    if not texture.data:
        return Texture.create(texture.width, texture.height)
    image, *lower = (_image(level.width, level.height, level.data) for level in texture.levels)
    if texture.level_count == 1:
        return image.get_texture()
    for level, each in enumerate(lower, 1):
        image.set_mipmap_image(level, each)
    return image.get_mipmapped_texture()


def _image(width: int, height: int, data: Array) -> ImageData:
    return ImageData(width, height, "RGBA", data.tobytes())
