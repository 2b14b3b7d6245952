"""The GPU's textures. Each holds one image, or several that are sampled alike."""

from typing import Any, NamedTuple

import moderngl
import numpy as np
from OpenGL import GL

from evidence.faults.sprites.image import Box, Image
from evidence.faults.sprites.shelves import Shelves

FILTERS = {"nearest": GL.GL_NEAREST, "linear": GL.GL_LINEAR}
WRAPS = {
    "clamp-to-edge": GL.GL_CLAMP_TO_EDGE,
    "repeat": GL.GL_REPEAT,
    "mirrored-repeat": GL.GL_MIRRORED_REPEAT,
}


class Place(NamedTuple):
    """Of an image, in its page's texture coordinates."""

    u: float
    v: float
    width: float
    height: float
    layer: int = 0


def create_texture(ctx: moderngl.Context, size: tuple[int, int]) -> moderngl.Texture:
    return ctx.texture(size, 4)


class Page:
    """It has the size of its one image."""

    target = GL.GL_TEXTURE_2D
    texture: Any

    def __init__(self, ctx: moderngl.Context, first: Image) -> None:
        self._ctx, self.sampling = ctx, first.sampling
        self.places: dict[Image, Place] = {}
        self._start(first)

    def add(self, image: Image) -> bool:
        """Whether it had room."""
        return False

    def remove(self, image: Image) -> None:
        del self.places[image]

    def upload(self, image: Image, box: Box) -> None:
        self.texture.write(image.part(box).tobytes(), (box.left, box.top, *box.size))

    def _start(self, first: Image) -> None:
        self._adopt(create_texture(self._ctx, first.whole.size))
        self._settle(first, Place(0, 0, 1, 1))

    def _adopt(self, texture: Any) -> None:
        self.texture, sampling = texture, self.sampling
        texture.filter = FILTERS[sampling.min], FILTERS[sampling.mag]
        texture.use(self._ctx.default_texture_unit)
        for axis, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), sampling.wrap, strict=False):
            GL.glTexParameteri(self.target, axis, WRAPS[wrap])

    def _settle(self, image: Image, place: Place) -> None:
        self.places[image] = place
        image.mark(image.whole)


class SharedPage(Page):
    """It doubles when it is full, and is then packed anew. Each image's edge is repeated in a gutter."""

    first_side, last_side, gutter = 32, 256, 1

    def add(self, image: Image) -> bool:
        while not self._pack(image):
            if self._shelves.width >= self.last_side:
                return False
            self._grow()
        return True

    def remove(self, image: Image) -> None:
        super().remove(image)
        self._shelves.give_back(self._cells.pop(image))

    def upload(self, image: Image, box: Box) -> None:
        left, top, right, bottom = self._margins(image, box)
        texels = np.pad(image.part(box), ((top, bottom), (left, right), (0, 0)), "edge")
        x, y = self._origin(image)
        area = x + box.left - left, y + box.top - top, texels.shape[1], texels.shape[0]
        self.texture.write(texels.tobytes(), area)

    def _start(self, first: Image) -> None:
        self._cells: dict[Image, Box] = {}
        self._allocate(self.first_side)
        self.add(first)

    def _allocate(self, side: int) -> None:
        self._adopt(create_texture(self._ctx, (side, side)))
        self._shelves = Shelves(side, side)

    def _grow(self) -> None:
        self.texture.release()
        self._allocate(2 * self._shelves.width)
        # With the tallest first, they always fit four times the area.
        for image in sorted(self._cells, key=lambda each: -each.height):
            self._pack(image)

    def _pack(self, image: Image) -> bool:
        cell = self._shelves.take(image.width + 2 * self.gutter, image.height + 2 * self.gutter)
        if cell is None:
            return False
        self._cells[image] = cell
        self._settle(image, self._place_of(image))
        return True

    def _place_of(self, image: Image) -> Place:
        (x, y), side = self._origin(image), self._shelves.width
        return Place(x / side, y / side, image.width / side, image.height / side)

    def _origin(self, image: Image) -> tuple[int, int]:
        cell = self._cells[image]
        return cell.left + self.gutter, cell.top + self.gutter

    def _margins(self, image: Image, box: Box) -> list[int]:
        """How far an upload reaches into the gutter, on each side."""
        return [self.gutter if own == edge else 0 for own, edge in zip(box, image.whole, strict=True)]
