"""One batch, whose sprites are kept and rearranged from frame to frame."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.image import Texture
from pyglet.image.atlas import TextureBin
from pyglet.math import Mat4
from pyglet.sprite import Sprite
from pyglet.window import Window

from backends.adapters.pyglet.meshes import Mesh
from backends.adapters.pyglet.textures import Canvas
from conformance import kit

ATLAS_SIDE, LONGEST_SIDE_IN_ATLAS = 256, 64
BLENDED, COVERING = (gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA), (gl.GL_ONE, gl.GL_ZERO)


class Stage:
    def __init__(self, window: Window) -> None:
        self._window, self._batch = window, Batch()
        self._sprites: list[Sprite] = []
        self._meshes: list[Mesh] = []

    @cached_property
    def _atlases(self) -> TextureBin:
        return TextureBin(ATLAS_SIDE, ATLAS_SIDE)

    def paint(self, canvas: Canvas, sprites: Sequence[kit.Sprite], *, is_top_first: bool) -> None:
        """y grows downwards, so a sprite has its texture's first row at the top."""
        width, height = canvas.texture.width, canvas.texture.height
        self._arrange(sprites, _groups(sprites, width, height))
        bottom, top = (0, height) if is_top_first else (height, 0)
        canvas.framebuffer.bind()
        self._window.viewport = 0, 0, width, height
        self._window.projection = Mat4.orthogonal_projection(0, width, bottom, top, -1, 1)
        self._window.clear()
        self._batch.draw()
        canvas.framebuffer.unbind()

    def forget_texture(self, texture: Texture) -> None:
        for sprite in [each for each in self._sprites if each.image.id == texture.id]:
            self._sprites.remove(sprite)
            sprite.delete()

    def forget_mesh(self, mesh: Mesh) -> None:
        if mesh in self._meshes:
            self._meshes.remove(mesh)

    def _arrange(self, sprites: Sequence[kit.Sprite], groups: Iterator[Group]) -> None:
        meshes, used = [each.mesh for each in sprites if each.mesh], 0
        for mesh in self._meshes:
            if mesh not in meshes:
                mesh.hide()
        self._meshes = meshes
        for wanted, group in zip(sprites, groups, strict=True):
            if wanted.mesh:
                wanted.mesh.place(wanted.x, wanted.y, self._batch, group)
            else:
                self._place(used, wanted, group)
                used += 1
        while len(self._sprites) > used:
            self._sprites.pop().delete()

    def _place(self, index: int, wanted: kit.Sprite, group: Group) -> None:
        image = self._image_of(wanted)
        if index == len(self._sprites):
            self._sprites.append(Sprite(image, batch=self._batch, group=group))
        sprite = self._sprites[index]
        if sprite.image is not image:
            sprite.image = image
        sprite.group = group
        # Blending leaves a layer with an alpha below 1.
        sprite.blend_mode = COVERING if wanted.layer else BLENDED
        sprite.update(
            wanted.x, wanted.y, scale_x=wanted.width / image.width, scale_y=wanted.height / image.height
        )

    def _image_of(self, sprite: kit.Sprite) -> Texture:
        if sprite.layer:
            return sprite.layer.texture
        picture, texture = sprite.texture, sprite.texture.texture
        if sprite.tiles > 1:
            return texture.get_region(0, 0, texture.width * sprite.tiles, texture.height * sprite.tiles)
        # An atlas has filters of its own.
        is_unscaled = (sprite.width, sprite.height) == (texture.width, texture.height)
        if (
            sprite.style == "atlas"
            and is_unscaled
            and max(sprite.width, sprite.height) <= LONGEST_SIDE_IN_ATLAS
        ):
            picture.in_atlas = picture.in_atlas or self._atlases.add(texture.get_image_data(), border=1)
            return picture.in_atlas
        return texture


def _groups(sprites: Sequence[kit.Sprite], width: int, height: int) -> Iterator[Group]:
    """A group has no order within it, so each sprite goes in the first one above all that it covers."""
    orders = np.zeros((height, width), np.int16)
    for each in sprites:
        rows = slice(max(each.y, 0), max(each.y + each.height, 0))
        covered = orders[rows, max(each.x, 0) : max(each.x + each.width, 0)]
        covered[:] = order = int(covered.max(initial=0)) + 1
        yield Group(order)
