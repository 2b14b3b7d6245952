"""A texture on the host, and the part of it that the GPU lacks."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from conformance.kit import EngineTexture

Texels = NDArray[Any]
"""RGBA8, by row, column and channel."""


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def union(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Image:
    def __init__(self, description: EngineTexture) -> None:
        self.define(description)

    def define(self, description: EngineTexture) -> None:
        self.width, self.height = description.width, description.height
        self.sampling = description.sampling
        self.is_flipped, self.is_premultiplied = self._conversions(description)
        self.is_tiled = False
        self.texels: Texels = np.zeros((self.height, self.width, 4), np.uint8)
        self.dirty: Box | None = None
        for level in description.levels:
            self.write(0, 0, level.texels[0])

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def part(self, box: Box) -> Texels:
        return self.texels[box.top : box.bottom, box.left : box.right]

    def write(self, x: int, y: int, texels: Texels) -> None:
        height, width, _ = texels.shape
        if self.is_flipped:
            y, texels = self.height - y - height, texels[::-1]
        self.texels[y : y + height, x : x + width] = self._converted(texels)
        self.mark(Box(x, y, x + width, y + height))

    def mark(self, box: Box) -> None:
        self.dirty = box.union(self.dirty or box)

    def coordinates(self, tiles: int) -> tuple[float, float, float, float]:
        """u and v at a sprite's top left, and at its bottom right."""
        return 0, 0, tiles, tiles

    def _conversions(self, description: EngineTexture) -> tuple[bool, bool]:
        return description.flip_y, description.premultiply

    def _converted(self, texels: Texels) -> Texels:
        if not self.is_premultiplied:
            return texels
        alpha = texels[..., 3:]
        return np.dstack([(texels[..., :3].astype(np.uint16) * alpha + 127) // 255, alpha])
