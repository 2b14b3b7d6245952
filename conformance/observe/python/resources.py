"""Buffers and textures, each with an identity, a size and a lifetime. None holds its library's object."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from math import prod
from typing import Generic, Literal, NamedTuple, TypeVar

from refmodel.core.formats import Block

Value = TypeVar("Value")
EVERYTHING = 1 << 62
BYTE = Block(1, 1, 1)


class Grid(NamedTuple):
    """A level in blocks of `unit` bytes. A block is a texel unless the format is compressed."""

    width: int
    height: int
    depth: int
    unit: int


class BlockBox(NamedTuple):
    """In blocks. Left as it is, it covers any level."""

    x: int = 0
    y: int = 0
    z: int = 0
    width: int = EVERYTHING
    height: int = EVERYTHING
    depth: int = EVERYTHING


def byte_range(offset: int = 0, size: int | None = None) -> BlockBox:
    return BlockBox(offset, width=EVERYTHING if size is None or size < 0 else size)


class State(Enum):
    LIVE = auto()
    RELEASED = auto()
    COLLECTED = auto()
    """Its library freed it when nothing referred to it any more."""
    LOST = auto()


@dataclass(eq=False)
class Device:
    """A GL context or a wgpu device."""

    api: str
    live: dict[tuple[str, int], "Resource"] = field(default_factory=dict)
    """By the API's own kind and name for each."""
    is_lost: bool = False

    @property
    def live_bytes(self) -> int:
        return sum(resource.size for resource in list(self.live.values()))


@dataclass(eq=False, slots=True, weakref_slot=True)
class Resource:
    device: Device
    name: tuple[str, int]
    kind: Literal["buffer", "texture"]
    extent: tuple[int, int, int]
    """Of level 0, in texels and layers. A buffer is one row of bytes."""
    block: Block = BYTE
    """As uploads lay it out."""
    size: int = 0
    """The bytes of all levels, layers and samples, without the driver's padding."""
    is_volume: bool = False
    is_storage: bool = True
    """Whether a shader may write it."""
    label: str = ""
    role: str = ""
    state: State = State.LIVE
    is_older: bool = False
    """Than the watcher, which did not see it made."""

    def grid(self, level: int = 0, block: Block | None = None) -> Grid:
        (width, height, depth), block = self.extent, block or self.block
        layers = depth >> level or 1 if self.is_volume else depth
        return Grid(block.columns(width >> level or 1), block.rows(height >> level or 1), layers, block.size)

    def bytes_of(self, levels: int, stored_as: Block | None = None) -> int:
        """Of that many levels, or of as many as there can be."""
        most = max(self.extent if self.is_volume else self.extent[:2]).bit_length()
        return sum(prod(self.grid(level, stored_as)) for level in range(min(levels, most)))


@dataclass(slots=True)
class Hold:
    """Stands for the references to a resource. What keeps storage alive in the driver keeps this too."""

    resource: Resource
    on_dropped: Callable[[Resource], None]

    def __del__(self) -> None:
        self.on_dropped(self.resource)


class Records(Generic[Value]):
    """Facts about the application's objects, kept as long as they live. Quicker than a WeakKeyDictionary."""

    def __init__(self) -> None:
        self.by_id: dict[int, Value] = {}
        self._references: dict[int, weakref.ref[object]] = {}

    def get(self, handle: object) -> Value | None:
        return self.by_id.get(id(handle))

    def put(self, handle: object, value: Value) -> Value:
        key = id(handle)
        self.by_id[key] = value
        self._references[key] = weakref.ref(handle, lambda _: self._drop(key))
        return value

    def get_or_put(self, handle: object, make: Callable[[], Value]) -> Value:
        known = self.by_id.get(id(handle))
        return self.put(handle, make()) if known is None else known

    def clear(self) -> None:
        self._references.clear()
        self.by_id.clear()

    def _drop(self, key: int) -> None:
        self._references.pop(key, None)
        self.by_id.pop(key, None)
