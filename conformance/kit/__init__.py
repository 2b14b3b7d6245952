"""The types of an adapter for the `content` and `lifetime` profiles; docs/any-engine.md is its manual.

They are for type checkers, and an adapter needs no base class. `Native` is the engine's own object for a
resource. What `redefine`, `update`, `announce` or `set_sampling` returns takes its place, unless it is None.
"""

from typing import Any, Protocol, TypeVar

from conformance.kit.descriptions import (
    Array,
    BufferChange,
    EngineBuffer,
    EngineTarget,
    EngineTexture,
    Level,
    Sampling,
    TextureChange,
)

__all__ = [
    "Adapter",
    "Array",
    "BufferChange",
    "BufferPart",
    "EngineBuffer",
    "EngineTarget",
    "EngineTexture",
    "Level",
    "Sampling",
    "TargetPart",
    "TextureChange",
    "TexturePart",
]

Native = TypeVar("Native")


class TexturePart(Protocol[Native]):
    """Also has `update(native, change, texture)` or `announce(native, change, texture)`.

    It may have `redefine(native, texture)` and `set_sampling(native, sampling, texture)`.
    """

    def create(self, texture: EngineTexture, /) -> Native: ...
    def draw(self, native: Native, texture: EngineTexture, /) -> object:
        """Draws one frame, whose last draw call binds this texture and no other."""

    def dispose(self, native: Native, texture: EngineTexture, /) -> object: ...


class BufferPart(Protocol[Native]):
    """Also has `update(native, change, buffer)` or `announce`, and may have `redefine(native, buffer)`."""

    def create(self, buffer: EngineBuffer, /) -> Native: ...
    def draw(self, native: Native, buffer: EngineBuffer, /) -> object: ...
    def dispose(self, native: Native, buffer: EngineBuffer, /) -> object: ...


class TargetPart(Protocol[Native]):
    """May have `redefine(native, target)`."""

    def create(self, target: EngineTarget, /) -> Native: ...
    def fill(self, native: Native, texture: Any, target: EngineTarget, /) -> object:
        """Draws a texture of the same size into it, row 0 to row 0."""

    def draw(self, native: Native, target: EngineTarget, /) -> object: ...
    def dispose(self, native: Native, target: EngineTarget, /) -> object: ...


class Adapter(Protocol):
    """May also have `buffer`, `target`, `restore(gpu)` and `lost()`. One serves many programs."""

    @property
    def texture(self) -> TexturePart[Any]: ...
    def close(self) -> object: ...
