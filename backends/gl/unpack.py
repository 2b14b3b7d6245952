"""Where a texture upload reads from. Every read is shown to lie inside its source before the driver runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from backends.gl import driver
from backends.gl.arguments import BufferOffset, View
from backends.gl.buffers import Buffers
from backends.gl.errors import INVALID_OPERATION, INVALID_VALUE, MAX_BYTES, OUT_OF_MEMORY, look_up, require
from backends.gl.formats import ELEMENT_TYPES, enums

ALIGNMENT, ROW_LENGTH, SKIP_PIXELS, SKIP_ROWS, IMAGE_HEIGHT, SKIP_IMAGES = enums(
    "UNPACK_ALIGNMENT UNPACK_ROW_LENGTH UNPACK_SKIP_PIXELS UNPACK_SKIP_ROWS "
    "UNPACK_IMAGE_HEIGHT UNPACK_SKIP_IMAGES"
)
_DEFAULTS = {ALIGNMENT: 4, ROW_LENGTH: 0, SKIP_PIXELS: 0, SKIP_ROWS: 0, IMAGE_HEIGHT: 0, SKIP_IMAGES: 0}


@dataclass(frozen=True)
class Transfer:
    """A checked source: client memory, or an offset in the pixel buffer named `buffer`."""

    source: NDArray[np.generic] | int
    store: Mapping[int, int]
    buffer: int = 0

    def run(self, entry_point: Callable[..., None], *numbers: int) -> None:
        """Sets the unpack state for this one call, so that none of it reaches moderngl's."""
        pointer = self.source if isinstance(self.source, int) else self.source.ctypes.data
        driver.bind_buffer(GL.GL_PIXEL_UNPACK_BUFFER, self.buffer)
        for name, value in self.store.items():
            driver.pixel_store(name, value)
        entry_point(*numbers, pointer)
        for name in self.store:
            driver.pixel_store(name, _DEFAULTS[name])
        driver.bind_buffer(GL.GL_PIXEL_UNPACK_BUFFER, 0)


def reset_unpack_state() -> None:
    """Undoes whatever an application has set for uploads of its own."""
    driver.bind_buffer(GL.GL_PIXEL_UNPACK_BUFFER, 0)
    for name, value in _DEFAULTS.items():
        driver.pixel_store(name, value)


def zeros(size: int) -> Transfer:
    """WebGL never shows uninitialized memory."""
    require(size <= MAX_BYTES, OUT_OF_MEMORY)
    return Transfer(np.zeros(size, np.uint8), {**_DEFAULTS, ALIGNMENT: 1})


class Unpacker:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._store = dict(_DEFAULTS)

    def set(self, name: int, value: int) -> None:
        look_up(self._store, name)
        require(value in (1, 2, 4, 8) if name == ALIGNMENT else 0 <= value <= MAX_BYTES, INVALID_VALUE)
        self._store[name] = value

    def require_no_pixel_buffer(self) -> None:
        require(self._buffers.bindings[GL.GL_PIXEL_UNPACK_BUFFER] is None, INVALID_OPERATION)

    def pixels(
        self, source: View | BufferOffset, size: Sequence[int], pixel_type: int, pixel_bytes: int
    ) -> Transfer:
        store = self._store if len(size) == 3 else {**self._store, IMAGE_HEIGHT: 0, SKIP_IMAGES: 0}
        needed = _bytes_needed(store, size, pixel_bytes)
        element = np.dtype(ELEMENT_TYPES[pixel_type])
        if isinstance(source, BufferOffset):
            transfer = self._from_pixel_buffer(source.offset, needed, store)
            require(source.offset % element.itemsize == 0, INVALID_OPERATION)
            return transfer
        self.require_no_pixel_buffer()
        require(source.typed and source.array.dtype == element, INVALID_OPERATION)
        data = source.window(INVALID_OPERATION)
        require(data.nbytes >= needed, INVALID_OPERATION)
        return Transfer(data, store)

    def blocks(self, source: View | BufferOffset, needed: int) -> Transfer:
        if isinstance(source, BufferOffset):
            transfer = self._from_pixel_buffer(source.offset, source.size, {})
            require(source.size == needed, INVALID_VALUE)
            return transfer
        self.require_no_pixel_buffer()
        data = source.window(INVALID_VALUE)
        require(data.nbytes == needed, INVALID_VALUE)
        return Transfer(data, {})

    def _from_pixel_buffer(self, offset: int, needed: int, store: Mapping[int, int]) -> Transfer:
        buffer = self._buffers.bound(GL.GL_PIXEL_UNPACK_BUFFER)
        require(offset >= 0, INVALID_VALUE)
        require(offset + needed <= buffer.size, INVALID_OPERATION)
        return Transfer(offset, store, buffer.glo)


def _bytes_needed(store: Mapping[int, int], size: Sequence[int], pixel_bytes: int) -> int:
    """Up to the end of the last pixel read: the last row is not padded."""
    width, height, depth = (*size, 1)[:3]
    row_length = store[ROW_LENGTH] or width
    image_height = store[IMAGE_HEIGHT] or height
    require(store[SKIP_PIXELS] + width <= row_length, INVALID_OPERATION)
    require(len(size) == 2 or store[SKIP_ROWS] + height <= image_height, INVALID_OPERATION)
    if 0 in size:
        return 0
    row_bytes = row_length * pixel_bytes
    stride = row_bytes + -row_bytes % store[ALIGNMENT]
    require(stride * image_height <= MAX_BYTES, INVALID_OPERATION)
    rows_before_last = (store[SKIP_IMAGES] + depth - 1) * image_height + store[SKIP_ROWS] + height - 1
    return rows_before_last * stride + (store[SKIP_PIXELS] + width) * pixel_bytes
