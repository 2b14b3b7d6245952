"""WebGL2's buffer calls: validated, then run through the copy targets, which moderngl binds afresh."""

import numpy as np
from OpenGL import GL

from backends.gl import driver
from backends.gl.arguments import View
from backends.gl.errors import INVALID_ENUM, INVALID_OPERATION, INVALID_VALUE, MAX_BYTES, require
from backends.gl.formats import enums
from backends.gl.objects import Objects, WebGLBuffer

_COPY_TARGETS = enums("COPY_READ_BUFFER COPY_WRITE_BUFFER")
_TARGETS = _COPY_TARGETS + enums(
    "ARRAY_BUFFER ELEMENT_ARRAY_BUFFER UNIFORM_BUFFER TRANSFORM_FEEDBACK_BUFFER "
    "PIXEL_PACK_BUFFER PIXEL_UNPACK_BUFFER"
)
_USAGES = enums(
    "STATIC_DRAW STATIC_READ STATIC_COPY DYNAMIC_DRAW DYNAMIC_READ DYNAMIC_COPY "
    "STREAM_DRAW STREAM_READ STREAM_COPY"
)


class Buffers(Objects[WebGLBuffer]):
    def __init__(self) -> None:
        super().__init__(WebGLBuffer, _TARGETS, driver.gen_buffers, driver.delete_buffers)

    def bind(self, target: int, buffer: WebGLBuffer | None) -> None:
        self.check_bindable(target, buffer)
        if buffer is not None:
            for_indices = target == GL.GL_ELEMENT_ARRAY_BUFFER
            if buffer.holds_indices is None:
                buffer.holds_indices = for_indices
            require(buffer.holds_indices == for_indices or target in _COPY_TARGETS, INVALID_OPERATION)
        self.bindings[target] = buffer

    def define(self, target: int, source: View | int | None, usage: int) -> None:
        buffer = self.bound(target)
        require(usage in _USAGES, INVALID_ENUM)
        if isinstance(source, View):
            data = source.window(INVALID_VALUE)
        else:
            require(source is not None and 0 <= source <= MAX_BYTES, INVALID_VALUE)
            data = np.zeros(source or 0, np.uint8)
        driver.bind_buffer(GL.GL_COPY_WRITE_BUFFER, buffer.glo)
        driver.buffer_data(GL.GL_COPY_WRITE_BUFFER, data.nbytes, data.ctypes.data, usage)
        buffer.size = data.nbytes

    def write(self, target: int, offset: int, source: View) -> None:
        buffer = self.bound(target)
        data = source.window(INVALID_VALUE)
        _require_inside(buffer, offset, data.nbytes)
        driver.bind_buffer(GL.GL_COPY_WRITE_BUFFER, buffer.glo)
        driver.buffer_sub_data(GL.GL_COPY_WRITE_BUFFER, offset, data.nbytes, data.ctypes.data)

    def copy(
        self, read_target: int, write_target: int, read_offset: int, write_offset: int, size: int
    ) -> None:
        source, destination = self.bound(read_target), self.bound(write_target)
        _require_inside(source, read_offset, size)
        _require_inside(destination, write_offset, size)
        require(source is not destination or abs(read_offset - write_offset) >= size, INVALID_VALUE)
        require(source.holds_indices == destination.holds_indices, INVALID_OPERATION)
        driver.bind_buffer(GL.GL_COPY_READ_BUFFER, source.glo)
        driver.bind_buffer(GL.GL_COPY_WRITE_BUFFER, destination.glo)
        driver.copy_buffer_sub_data(*_COPY_TARGETS, read_offset, write_offset, size)


def _require_inside(buffer: WebGLBuffer, offset: int, size: int) -> None:
    require(0 <= offset <= offset + size <= buffer.size, INVALID_VALUE)
