"""The types of an adapter for an engine; docs/any-engine.md is its manual.

They are for type checkers, and an adapter needs no base class. `Native` is the engine's own object for a
resource. What `redefine`, `update`, `announce` or `set_sampling` returns takes its place, unless it is None.
For the kinds that copy and read back, a part has `copy(native, source, region, description)` and
`read(native, description)`.
"""

from typing import Any, Protocol, TypeVar

from conformance.kit.descriptions import (
    Array,
    BufferChange,
    CopyRegion,
    EngineBuffer,
    EngineMesh,
    EngineTarget,
    EngineTexture,
    Frame,
    Layer,
    Level,
    MeshChange,
    Sampling,
    Sprite,
    TextureChange,
)

__all__ = [
    "Adapter",
    "Array",
    "BufferChange",
    "BufferPart",
    "CopyRegion",
    "EngineBuffer",
    "EngineMesh",
    "EngineTarget",
    "EngineTexture",
    "Frame",
    "Layer",
    "Level",
    "MeshChange",
    "MeshPart",
    "Sampling",
    "Sprite",
    "TargetPart",
    "TextureChange",
    "TexturePart",
]

Native = TypeVar("Native")


class TexturePart(Protocol[Native]):
    """Also has `update(native, change, texture)` or `announce(native, change, texture)`.

    It may have `redefine(native, texture)` and `set_sampling(native, sampling, texture)`. For `content`
    it has `draw(native, texture)`: one frame, whose last draw call binds this texture and no other.
    """

    def create(self, texture: EngineTexture, /) -> Native: ...
    def dispose(self, native: Native, texture: EngineTexture, /) -> object: ...


class BufferPart(Protocol[Native]):
    """Also has `update(native, change, buffer)` or `announce`, and may have `redefine(native, buffer)`."""

    def create(self, buffer: EngineBuffer, /) -> Native: ...
    def draw(self, native: Native, buffer: EngineBuffer, /) -> object: ...
    def dispose(self, native: Native, buffer: EngineBuffer, /) -> object: ...


class TargetPart(Protocol[Native]):
    """May have `redefine(native, target)`.

    For `render-targets` it has `draw(native, target)`, and `fill(native, texture, target)`, which draws a
    texture of the same size into it, row 0 to row 0.
    """

    def create(self, target: EngineTarget, /) -> Native: ...
    def dispose(self, native: Native, target: EngineTarget, /) -> object: ...


class MeshPart(Protocol[Native]):
    """May have `redefine(native, mesh)`."""

    def create(self, mesh: EngineMesh, /) -> Native: ...
    def update(self, native: Native, change: MeshChange, mesh: EngineMesh, /) -> object: ...
    def dispose(self, native: Native, mesh: EngineMesh, /) -> object: ...


class Adapter(Protocol):
    """May also have `show(frame)`, `styles`, `mesh`, `buffer`, `target`, `restore(gpu)` and `lost()`."""

    @property
    def texture(self) -> TexturePart[Any]: ...
    def close(self) -> object: ...
