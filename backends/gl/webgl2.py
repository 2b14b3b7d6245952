"""WebGL2's upload calls on a moderngl context."""

from collections.abc import Callable
from functools import wraps
from numbers import Integral
from operator import index
from typing import Any

from backends.gl import driver
from backends.gl.arguments import block_source, buffer_source, integers, pixel_source, split
from backends.gl.buffers import Buffers
from backends.gl.errors import RefusedError
from backends.gl.objects import WebGLBuffer, WebGLTexture
from backends.gl.textures import Place, Textures
from backends.gl.unpack import Unpacker


def _records_refusal(method: Callable[..., None]) -> Callable[..., None]:
    @wraps(method)
    def call(self: "WebGL2", *args: object) -> None:
        try:
            method(self, *args)
        except RefusedError as refusal:
            self._errors[refusal.code] = None

    return call


class WebGL2:
    """Takes WebGL's positional arguments. The context must be current whenever it is called.

    A typed array is a numpy array, a DataView a memoryview, an ArrayBuffer a bytearray, and null is None.
    """

    def __init__(self, ctx: Any) -> None:
        self._errors: dict[int, None] = {}  # As in GL, each code is a flag.
        self._buffers = Buffers()
        self._unpacker = Unpacker(self._buffers)
        self._textures = Textures(ctx, self._unpacker)

    def get_error(self) -> int:
        if not self._errors:
            return int(driver.get_error())
        oldest = next(iter(self._errors))
        del self._errors[oldest]
        return oldest

    def create_buffer(self) -> WebGLBuffer:
        return self._buffers.create()

    def create_texture(self) -> WebGLTexture:
        return self._textures.create()

    def delete_buffer(self, buffer: WebGLBuffer | None) -> None:
        self._buffers.delete(buffer)

    def delete_texture(self, texture: WebGLTexture | None) -> None:
        self._textures.delete(texture)

    @_records_refusal
    def bind_buffer(self, target: int, buffer: WebGLBuffer | None) -> None:
        self._buffers.bind(index(target), buffer)

    @_records_refusal
    def bind_texture(self, target: int, texture: WebGLTexture | None) -> None:
        self._textures.bind(index(target), texture)

    @_records_refusal
    def pixel_storei(self, name: int, value: int) -> None:
        self._unpacker.set(*integers(name, value))

    @_records_refusal
    def copy_buffer_sub_data(self, *args: int) -> None:
        self._buffers.copy(*integers(*args))

    @_records_refusal
    def tex_storage_2d(self, target: int, levels: int, internal_format: int, width: int, height: int) -> None:
        size = (index(width), index(height))
        self._textures.allocate(index(target), index(levels), index(internal_format), size)

    @_records_refusal
    def tex_storage_3d(
        self, target: int, levels: int, internal_format: int, width: int, height: int, depth: int
    ) -> None:
        size = (index(width), index(height), index(depth))
        self._textures.allocate(index(target), index(levels), index(internal_format), size)

    @_records_refusal
    def generate_mipmap(self, target: int) -> None:
        self._textures.generate_mipmap(index(target))

    @_records_refusal
    def buffer_data(self, target: int, source: Any, usage: int, *window: int) -> None:
        if len(window) > 2:
            raise TypeError(f"expected 3 to 5 arguments, got {3 + len(window)}")
        if window or not (source is None or isinstance(source, Integral)):
            source = buffer_source(source, *window)
        self._buffers.define(index(target), source, index(usage))

    @_records_refusal
    def buffer_sub_data(self, *args: Any) -> None:
        (target, offset), source = split(args, 2, 5)
        self._buffers.write(target, offset, buffer_source(*source))

    @_records_refusal
    def tex_image_2d(self, *args: Any) -> None:
        self._define(*split(args, 8, 10))

    @_records_refusal
    def tex_image_3d(self, *args: Any) -> None:
        self._define(*split(args, 9, 11))

    @_records_refusal
    def tex_sub_image_2d(self, *args: Any) -> None:
        self._write(*split(args, 8, 10))

    @_records_refusal
    def tex_sub_image_3d(self, *args: Any) -> None:
        self._write(*split(args, 10, 12))

    @_records_refusal
    def compressed_tex_image_2d(self, *args: Any) -> None:
        self._define_blocks(*split(args, 6, 9))

    @_records_refusal
    def compressed_tex_image_3d(self, *args: Any) -> None:
        self._define_blocks(*split(args, 7, 10))

    @_records_refusal
    def compressed_tex_sub_image_2d(self, *args: Any) -> None:
        self._write_blocks(*split(args, 7, 10))

    @_records_refusal
    def compressed_tex_sub_image_3d(self, *args: Any) -> None:
        self._write_blocks(*split(args, 9, 12))

    def _define(self, numbers: list[int], source: tuple[Any, ...]) -> None:
        target, level, internal_format, *size, border, pixel_format, pixel_type = numbers
        place = Place(target, level, tuple(size))
        self._textures.define(place, internal_format, border, pixel_format, pixel_type, pixel_source(*source))

    def _write(self, numbers: list[int], source: tuple[Any, ...]) -> None:
        *place, pixel_format, pixel_type = numbers
        self._textures.write(_region(*place), pixel_format, pixel_type, pixel_source(*source))

    def _define_blocks(self, numbers: list[int], source: tuple[Any, ...]) -> None:
        target, level, internal_format, *size, border = numbers
        place = Place(target, level, tuple(size))
        self._textures.define_blocks(place, internal_format, border, block_source(*source))

    def _write_blocks(self, numbers: list[int], source: tuple[Any, ...]) -> None:
        *place, block_format = numbers
        self._textures.write_blocks(_region(*place), block_format, block_source(*source))


def _region(target: int, level: int, *origin_and_size: int) -> Place:
    dimensions = len(origin_and_size) // 2
    return Place(target, level, origin=origin_and_size[:dimensions], size=origin_and_size[dimensions:])
