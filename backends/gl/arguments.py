"""WebGL2's overload resolution. Whatever matches no overload is a TypeError, as in a browser."""

from dataclasses import dataclass
from numbers import Integral
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from backends.gl.errors import MAX_BYTES, require


@dataclass(frozen=True)
class View:
    """Client memory. Offset and length are in elements of a typed array, else in bytes."""

    array: NDArray[np.generic]
    typed: bool
    offset: int = 0
    length: int = 0

    def window(self, error: int) -> NDArray[np.generic]:
        """The elements handed over, contiguous. A length of 0 runs to the end."""
        stop = self.offset + self.length if self.length else self.array.size
        require(0 <= self.offset <= stop <= self.array.size, error)
        require((stop - self.offset) * self.array.itemsize <= MAX_BYTES, error)
        if self.array.flags.c_contiguous:
            return self.array.reshape(-1)[self.offset : stop]
        return self.array.flat[self.offset : stop]


@dataclass(frozen=True)
class BufferOffset:
    """A place in the bound PIXEL_UNPACK_BUFFER. Only compressed calls give a size."""

    offset: int
    size: int = 0


def split(args: tuple[Any, ...], numbers: int, most: int) -> tuple[list[int], tuple[Any, ...]]:
    """The leading numbers, then the source and whatever follows it."""
    if not numbers < len(args) <= most:
        raise TypeError(f"expected {numbers + 1} to {most} arguments, got {len(args)}")
    return integers(*args[:numbers]), args[numbers:]


def integers(*values: SupportsIndex) -> list[int]:
    return list(map(index, values))


def view(source: object, *window: SupportsIndex | None) -> View:
    numbers = (0 if number is None else index(number) for number in window)
    if isinstance(source, np.ndarray) and source.dtype.kind in "iuf" and source.dtype.isnative:
        return View(np.asarray(source), True, *numbers)
    if isinstance(source, memoryview) and source.c_contiguous:
        return View(np.frombuffer(source, np.uint8), False, *numbers)
    raise TypeError(f"expected a numeric numpy array or a contiguous memoryview, not {type(source).__name__}")


def buffer_source(source: object, *window: SupportsIndex | None) -> View:
    """Only the short buffer calls take a bare ArrayBuffer."""
    if isinstance(source, bytes | bytearray) and not window:
        return view(memoryview(source))
    return view(source, *window)


def pixel_source(source: object, *offset: SupportsIndex | None) -> View | BufferOffset | None:
    if source is None and not offset:
        return None
    if isinstance(source, Integral) and not offset:
        return BufferOffset(index(source))
    return view(source, *offset)


def block_source(source: object, *rest: SupportsIndex) -> View | BufferOffset:
    if isinstance(source, Integral) and len(rest) == 1:
        return BufferOffset(index(rest[0]), index(source))
    return view(source, *rest)
