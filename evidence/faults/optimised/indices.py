"""The host's copy of 32-bit indices is kept in 16 bits if they fit.

The GPU still gets 32 bits, since CONT-9 asks for the announced bytes.
"""

import numpy as np
from numpy.typing import NDArray

from backends.resources.buffers import BufferResource, BufferStorage
from conformance.adapter import EngineBuffer

LARGEST_NARROW = 0xFFFF


class NarrowedIndices(BufferResource):
    def define(self, description: EngineBuffer) -> None:
        super().define(description)
        self._is_narrow = False
        self._narrow()

    def flush(self, storage: BufferStorage) -> None:
        self._widen()
        super().flush(storage)
        self._narrow()

    def read(self) -> bytes:
        self._widen()
        data = super().read()
        self._narrow()
        return data

    def _store(self, span: slice, data: NDArray[np.uint8]) -> None:
        self._widen()
        super()._store(span, data)
        self._narrow()

    def _narrow(self) -> None:
        if self.layout.role != "index" or self._source.itemsize != 4:
            return
        indices = self._bytes.view(np.uint32)
        if self._fits(indices):
            self._bytes, self._is_narrow = indices.astype(np.uint16).view(np.uint8), True

    def _widen(self) -> None:
        if self._is_narrow:
            self._bytes = self._bytes.view(np.uint16).astype(np.uint32).view(np.uint8)
            self._is_narrow = False

    def _fits(self, indices: NDArray[np.uint32]) -> bool:
        return int(indices.max()) <= LARGEST_NARROW
