"""What an engine is asked to make and to change. docs/any-engine.md explains each field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.generic]


@dataclass(frozen=True)
class Sampling:
    filter: str
    min_filter: str
    wrap: tuple[str, str, str]

    @property
    def mag(self) -> str:
        return self.filter

    @property
    def min(self) -> str:
        return self.min_filter.partition("-mipmap-")[0]

    @property
    def mip(self) -> str:
        """The filter between levels, or "none"."""
        return self.min_filter.partition("-mipmap-")[2] or "none"


@dataclass(frozen=True)
class Level:
    level: int
    width: int
    height: int
    layers: int
    data: Array
    """Flat and tightly packed, layer after layer. The first row is v = 0."""

    @property
    def texels(self) -> Array:
        """A view of `data` by layer, row, column and channel. A compressed format has none."""
        return self.data.reshape(self.layers, self.height, self.width, -1)

    @property
    def slices(self) -> list[Array]:
        """A flat view of `data` for each layer or face."""
        return list(self.data.reshape(self.layers, -1))


@dataclass(frozen=True)
class EngineTexture:
    type = "texture"
    dimension: str
    format: str
    width: int
    height: int
    layers: int
    mipmaps: str
    data: Sequence[Array]
    flip_y: bool
    premultiply: bool
    sampling: Sampling
    shared_with: Any = None

    @property
    def levels(self) -> list[Level]:
        """The arrays of `data`, with their sizes."""
        return [Level(level, *self.size_of(level), data) for level, data in enumerate(self.data)]

    @property
    def level_count(self) -> int:
        """With the levels that the engine generates."""
        longest = max(self.width, self.height, self.layers if self.dimension == "3d" else 1)
        return 1 if self.mipmaps == "none" else longest.bit_length()

    def size_of(self, level: int) -> tuple[int, int, int]:
        layers = self.layers >> level or 1 if self.dimension == "3d" else self.layers
        return self.width >> level or 1, self.height >> level or 1, layers


@dataclass(frozen=True)
class EngineBuffer:
    type = "buffer"
    role: str
    data: Array


@dataclass(frozen=True)
class EngineTarget:
    type = "target"
    width: int
    height: int
    format: str = "rgba8unorm"
    depth: bool = False
    samples: int = 1


@dataclass(frozen=True)
class CopyRegion:
    """In texels. `x` and `y` are its corner in the destination."""

    source_x: int
    source_y: int
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class TextureChange:
    level: int
    x: int
    y: int
    z: int
    width: int
    height: int
    layers: int
    data: Array | None = None
    is_whole: bool = False
    whole: Array | None = None
    """All of the level with the change applied. Only the kit sets this and `is_whole`."""

    @property
    def texels(self) -> Array:
        """A view of `data` by layer, row, column and channel."""
        return self._region().texels

    @property
    def slices(self) -> list[Array]:
        return self._region().slices

    def _region(self) -> Level:
        if self.data is None:
            raise AttributeError("only `update` gets new data; `announce` finds it in `whole`")
        return Level(self.level, self.width, self.height, self.layers, self.data)


@dataclass(frozen=True)
class BufferChange:
    offset: int
    length: int
    byte_offset: int
    byte_length: int
    unit: str
    data: Array | None = None
    is_whole: bool = False
    whole: Array | None = None
    """All of the buffer with the change applied. Only the kit sets this and `is_whole`."""


@dataclass(frozen=True)
class EngineMesh:
    type = "mesh"
    positions: Array
    """x, y and z of each vertex, in pixels from its top left corner."""
    colors: Array
    """RGB as floats, or RGBA as normalised bytes."""
    indices: Array
    offsets: Array | None
    """x, y and z of each instance, if it has instances."""

    @property
    def color_size(self) -> int:
        return 4 if self.colors.dtype == np.uint8 else 3


@dataclass(frozen=True)
class MeshChange:
    """These elements of one of a mesh's arrays have been edited in place."""

    attribute: str
    offset: int
    length: int
    whole: Array

    @property
    def data(self) -> Array:
        return self.whole[self.offset : self.offset + self.length]


@dataclass(frozen=True)
class Sprite:
    """It has one of `texture`, `mesh` and `layer`, which are native objects."""

    x: int
    y: int
    width: int
    height: int
    tiles: int = 1
    translucent: bool = False
    style: str | None = None
    texture: Any = None
    mesh: Any = None
    layer: Any = None


@dataclass(frozen=True)
class Layer:
    target: Any
    width: int
    height: int
    sprites: Sequence[Sprite]


@dataclass(frozen=True)
class Frame:
    width: int
    height: int
    sprites: Sequence[Sprite]
    layers: Sequence[Layer] = ()
