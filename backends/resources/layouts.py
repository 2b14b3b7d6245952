"""What decides whether an allocation still fits a resource, and the parts of a texture."""

from dataclasses import dataclass
from typing import NamedTuple

from backends.resources.formats import FORMATS


class TexelBox(NamedTuple):
    """A part of a level, in texels."""

    x: int
    y: int
    z: int
    width: int
    height: int
    layers: int

    def union(self, other: "TexelBox") -> "TexelBox":
        x, y, z = map(min, self[:3], other[:3])
        right, bottom, back = map(max, self._end(), other._end())
        return TexelBox(x, y, z, right - x, bottom - y, back - z)

    def _end(self) -> tuple[int, int, int]:
        return self.x + self.width, self.y + self.height, self.z + self.layers


@dataclass(frozen=True)
class TextureLayout:
    dimension: str
    format: str
    width: int
    height: int
    layers: int
    levels: int

    def whole(self, level: int) -> TexelBox:
        layers = max(1, self.layers >> level) if self.dimension == "3d" else self.layers
        return TexelBox(0, 0, 0, max(1, self.width >> level), max(1, self.height >> level), layers)

    def shape(self, box: TexelBox) -> tuple[int, int, int, int]:
        """The layers, rows of blocks, blocks in a row and bytes in a block that `box` takes."""
        format = FORMATS[self.format]
        return box.layers, format.rows(box.height), format.columns(box.width), format.block_bytes

    def slices(self, box: TexelBox) -> tuple[slice, slice, slice]:
        """Where `box` is in an array of the whole level's shape."""
        format = FORMATS[self.format]
        return (
            slice(box.z, box.z + box.layers),
            slice(format.rows(box.y), format.rows(box.y + box.height)),
            slice(format.columns(box.x), format.columns(box.x + box.width)),
        )


@dataclass(frozen=True)
class BufferLayout:
    role: str
    size: int


@dataclass(frozen=True)
class TargetLayout:
    width: int
    height: int
    format: str = "rgba8unorm"
    depth: bool = False
    samples: int = 1
