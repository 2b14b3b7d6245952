"""Faults in the sizes that the Python counters give to WebGL2's calls."""

import math
from operator import index

import numpy as np

from backends.counters.totals import BUFFERS, count_methods
from backends.counters.webgl import (
    _TEXTURE_MEASURES,
    _blocks,
    _buffer_data,
    _buffer_sub_data,
    _is_view,
    _pixels,
    _view_bytes,
)
from backends.pixel_sizes import _COMPONENTS, bytes_per_pixel
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement, instead_of

catalogue = Catalogue(__name__)
UNIFORM_BUFFER, STREAM_DRAW = 0x8A11, 0x88E0
RGBA, LUMINANCE_ALPHA = 0x1908, 0x190A
UNSIGNED_INT_5_9_9_9_REV, HALF_FLOAT_OES = 0x8C3E, 0x8D61
TEX_IMAGE_3D_SOURCE_AT = 9


def sizing_regions(region_bytes):
    """Has `region_bytes(size, pixel_bytes, available)` count each view with a known pixel size."""

    @instead_of(_pixels)
    def pixels(extent, source_at, *args):
        pixel_format, pixel_type, source, *offset = args[source_at - 2 :]
        if _is_view(source) and (pixel_bytes := bytes_per_pixel(pixel_format, pixel_type)):
            return region_bytes(list(map(index, args[extent])), pixel_bytes, _view_bytes(source, *offset))
        return _pixels(extent, source_at, *args)

    return pixels


def measuring(entry_point):
    """Decorates the measure of one texture call."""
    return lambda measure: Replacement(_TEXTURE_MEASURES, _TEXTURE_MEASURES | {entry_point: measure})


@catalogue.fault("CNT-3", "One compressed entry point adds to the buffer bytes", "moderngl")
@instead_of(count_methods)
def _(owner, totals, measures):
    for name, measure in measures.items():
        count_methods(owner, BUFFERS if name == "compressed_tex_sub_image_3d" else totals, {name: measure})


@catalogue.fault("BYTE-1", "A length is in bytes for arrays of 8-byte elements", "moderngl")
@instead_of(_view_bytes)
def _(source, offset=None, length=None):
    if length and isinstance(source, np.ndarray) and source.itemsize >= 8:
        return min(index(length), _view_bytes(source, offset))
    return _view_bytes(source, offset, length)


@catalogue.fault("BYTE-1", "A view counts the buffer that it is a part of", "moderngl")
@instead_of(_view_bytes)
def _(source, offset=None, length=None):
    if not isinstance(source, np.ndarray) or source.base is None:
        return _view_bytes(source, offset, length)
    rest = source.base.nbytes - index(offset or 0) * source.itemsize
    return min(index(length) * source.itemsize, rest) if length else rest


@catalogue.fault("BYTE-1", "Uniform buffer uploads are rounded up to 16 bytes", "moderngl")
@instead_of(_buffer_sub_data)
def _(target, *args):
    size = _buffer_sub_data(target, *args)
    return size + -size % 16 if target == UNIFORM_BUFFER else size


@catalogue.fault("BYTE-2", "A WebGL length of 0 reads nothing", "moderngl")
@instead_of(_view_bytes)
def _(source, offset=None, length=None):
    return 0 if length == 0 else _view_bytes(source, offset, length)


@catalogue.fault("BYTE-3", "An allocation for streaming counts nothing", "moderngl")
@instead_of(_buffer_data)
def _(target, source, usage, *window):
    return (
        0 if usage == STREAM_DRAW and not _is_view(source) else _buffer_data(target, source, usage, *window)
    )


@catalogue.fault(
    "BYTE-4", "The whole view is counted, not the region", "moderngl", report="WebKit/WebKit#2318"
)
@sizing_regions
def _(size, pixel_bytes, available):
    return available


@catalogue.fault("BYTE-4", "Rows are padded to the unpack alignment", "moderngl")
@sizing_regions
def _(size, pixel_bytes, available):
    row_bytes = size[0] * pixel_bytes
    return min(math.prod(size[1:]) * (row_bytes + -row_bytes % 4), available)


@catalogue.fault("BYTE-4", "One packed type has the wrong size", "moderngl")
@instead_of(bytes_per_pixel)
def _(pixel_format, pixel_type):
    return 12 if pixel_type == UNSIGNED_INT_5_9_9_9_REV else bytes_per_pixel(pixel_format, pixel_type)


catalogue.fault("BYTE-4", "LUMINANCE_ALPHA has one component", "moderngl")(
    Replacement(_COMPONENTS, _COMPONENTS | {LUMINANCE_ALPHA: 1})
)


@catalogue.fault("BYTE-4", "texSubImage3D forgets the depth", "moderngl")
@measuring("tex_sub_image_3d")
def _(*args):
    return _pixels(slice(5, 7), 10, *args)


@catalogue.fault("BYTE-4", "A short view does not cap the region", "moderngl")
@sizing_regions
def _(size, pixel_bytes, available):
    return math.prod(size) * pixel_bytes


@catalogue.fault("BYTE-4", "The cap ignores srcOffset in texImage3D", "moderngl")
@instead_of(_pixels)
def _(extent, source_at, *args):
    if source_at == TEX_IMAGE_3D_SOURCE_AT and bytes_per_pixel(*args[source_at - 2 : source_at]):
        args = args[: source_at + 1]
    return _pixels(extent, source_at, *args)


@catalogue.fault("BYTE-4", "An empty region counts the view", "moderngl")
@sizing_regions
def _(size, pixel_bytes, available):
    return min(math.prod(size) * pixel_bytes or available, available)


@catalogue.fault("BYTE-4", "Mip levels past the second are not counted", "moderngl")
@instead_of(_pixels)
def _(extent, source_at, target, level, *rest):
    return 0 if level > 1 else _pixels(extent, source_at, target, level, *rest)


@catalogue.fault("BYTE-4", "A width is kept in one byte", "moderngl")
@sizing_regions
def _(size, pixel_bytes, available):
    return min(math.prod(side if side > 9999 else side % 256 for side in size) * pixel_bytes, available)


@catalogue.fault("BYTE-4.a", "HALF_FLOAT_OES is unknown", "moderngl")
@instead_of(bytes_per_pixel)
def _(pixel_format, pixel_type):
    return 0 if pixel_type == HALF_FLOAT_OES else bytes_per_pixel(pixel_format, pixel_type)


@catalogue.fault("BYTE-5", "An unknown format is taken for RGBA", "moderngl")
@instead_of(bytes_per_pixel)
def _(pixel_format, pixel_type):
    return bytes_per_pixel(pixel_format if pixel_format in _COMPONENTS else RGBA, pixel_type)


@catalogue.fault("BYTE-5", "An unknown type ignores srcOffset", "moderngl")
@instead_of(_pixels)
def _(extent, source_at, *args):
    is_known = bytes_per_pixel(*args[source_at - 2 : source_at])
    return _pixels(extent, source_at, *(args if is_known else args[: source_at + 1]))


@catalogue.fault("BYTE-6", "compressedTexImage3D ignores srcLengthOverride", "moderngl")
@measuring("compressed_tex_image_3d")
def _(*args):
    return _blocks(7, *args[:9])


@catalogue.fault("BYTE-10", "A compressed pixel-buffer upload counts its imageSize", "moderngl")
@instead_of(_blocks)
def _(source_at, *args):
    return _blocks(source_at, *args) if _is_view(args[source_at]) else index(args[source_at])


@catalogue.fault("BYTE-12", "A 3D region overflows past 2^31", "moderngl")
@sizing_regions
def _(size, pixel_bytes, available):
    needed = math.prod(size) * pixel_bytes
    return min(needed % 2**31 if len(size) == 3 else needed, available)
