"""Counters on an object with WebGL2's methods in snake_case, such as `backends.gl.WebGL2`."""

import math
from functools import partial
from numbers import Integral
from operator import index
from typing import Any

import numpy as np

from backends.counters.totals import BUFFERS, TEXTURES, Measure, claim, count_methods
from backends.pixel_sizes import bytes_per_pixel


def wrap_webgl(gl: object) -> None:
    if claim(gl):
        count_methods(gl, BUFFERS, _BUFFER_MEASURES)
        count_methods(gl, TEXTURES, _TEXTURE_MEASURES)


def _view_bytes(source: Any, offset: int | None = None, length: int | None = None) -> int:
    """Offset and length are in elements of a typed array, else in bytes. A length of 0 is the rest."""
    if isinstance(source, np.ndarray):
        unit, total = source.itemsize, source.nbytes
    else:
        unit, total = 1, memoryview(source).nbytes
    rest = total - index(offset or 0) * unit
    return min(index(length) * unit, rest) if length else rest


def _is_view(source: object) -> bool:
    return source is not None and not isinstance(source, Integral)


def _buffer_data(target: int, source: Any, usage: int, *window: int) -> int:
    return _view_bytes(source, *window) if _is_view(source) else index(source)


def _buffer_sub_data(target: int, destination: int, source: Any, *window: int) -> int:
    return _view_bytes(source, *window)


def _pixels(extent: slice, source_at: int, *args: Any) -> int:
    pixel_format, pixel_type, source, *offset = args[source_at - 2 :]
    if not _is_view(source):
        return 0
    available = _view_bytes(source, *offset)
    pixel_bytes = bytes_per_pixel(pixel_format, pixel_type)
    if not pixel_bytes:
        return available
    return min(math.prod(map(index, args[extent])) * pixel_bytes, available)


def _blocks(source_at: int, *args: Any) -> int:
    return _view_bytes(*args[source_at:]) if _is_view(args[source_at]) else 0


_BUFFER_MEASURES: dict[str, Measure] = {"buffer_data": _buffer_data, "buffer_sub_data": _buffer_sub_data}
_TEXTURE_MEASURES: dict[str, Measure] = {
    "tex_image_2d": partial(_pixels, slice(3, 5), 8),
    "tex_sub_image_2d": partial(_pixels, slice(4, 6), 8),
    "tex_image_3d": partial(_pixels, slice(3, 6), 9),
    "tex_sub_image_3d": partial(_pixels, slice(5, 8), 10),
    "compressed_tex_image_2d": partial(_blocks, 6),
    "compressed_tex_sub_image_2d": partial(_blocks, 7),
    "compressed_tex_image_3d": partial(_blocks, 7),
    "compressed_tex_sub_image_3d": partial(_blocks, 9),
}
