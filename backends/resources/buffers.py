"""A buffer of any role, on the host."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from backends.resources.layouts import BufferLayout
from backends.resources.resource import Resource, Storage, bytes_of
from conformance.adapter import BufferChange, EngineBuffer

_ROLES = ("vertex", "index", "uniform", "storage")
# WebGPU writes buffers in whole words.
_WORD = 4


class BufferStorage(Storage, Protocol):
    def write(self, offset: int, data: NDArray[np.uint8]) -> None: ...


class BufferResource(Resource):
    layout: BufferLayout

    def define(self, description: EngineBuffer) -> None:
        if description.role not in _ROLES:
            raise ValueError(f"role must be one of {', '.join(_ROLES)}, not {description.role!r}")
        self._source = description.data
        self.layout = BufferLayout(description.role, max(_WORD, _round_up(self._source.nbytes)))
        self._bytes = np.zeros(self.layout.size, np.uint8)
        self._bytes[: self._source.nbytes] = bytes_of(self._source)
        self.mark_stale()

    def update(self, change: BufferChange) -> None:
        span = self._span_of(change)
        if change.data is None or change.data.nbytes != span.stop - span.start:
            raise ValueError(f"an update of bytes {span.start} to {span.stop} needs data of that length")
        self._store(span, bytes_of(change.data))

    def announce(self, change: BufferChange) -> None:
        span = self._span_of(change)
        self._store(span, bytes_of(self._source)[span])

    def read(self) -> bytes:
        return self._bytes[: self._source.nbytes].tobytes()

    def mark_stale(self) -> None:
        self._stale: slice | None = slice(0, self.layout.size)

    def flush(self, storage: BufferStorage) -> None:
        if self._stale:
            start = self._stale.start // _WORD * _WORD
            storage.write(start, self._bytes[start : _round_up(self._stale.stop)])
            self._stale = None

    def _store(self, span: slice, data: NDArray[np.uint8]) -> None:
        self._bytes[span] = data
        stale = self._stale or span
        self._stale = slice(min(stale.start, span.start), max(stale.stop, span.stop))

    def _span_of(self, change: BufferChange) -> slice:
        """In bytes."""
        if change.unit == "bytes":
            start, length = change.byte_offset, change.byte_length
        else:
            start, length = change.offset * self._source.itemsize, change.length * self._source.itemsize
        if not 0 <= start < start + length <= self._source.nbytes:
            raise ValueError(f"bytes {start} to {start + length} are not a part of {self._source.nbytes}")
        return slice(start, start + length)


def _round_up(size: int) -> int:
    return -(-size // _WORD) * _WORD
