"""Faults in the Python counters' wrappers, and in the sizes of moderngl's and wgpu-py's calls."""

import math
from collections.abc import Mapping
from types import SimpleNamespace

from backends.counters.moderngl import _buffer, _data, _region, _wrap_products, _wrap_texture
from backends.counters.totals import _MARK, TEXTURES, _counted, claim, count_methods, read_counters
from backends.counters.wgpu import (
    _block_height,
    _height_and_layers,
    _member,
    _write_buffer,
    _write_texture,
    wrap_wgpu,
)
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


def accounting(account, guarded=Exception):
    """Has `account(totals, size)` add each call's bytes. A measure that raises `guarded` gives 0."""

    @instead_of(_counted)
    def wrap(original, totals, measure):
        def counted(*args, **kwargs):
            totals.calls += 1
            try:
                size = measure(*args, **kwargs)
            except guarded:
                size = 0
            account(totals, size)
            return original(*args, **kwargs)

        return counted

    return wrap


@catalogue.fault("CNT-1", "The total leaves out texture bytes", "moderngl")
@instead_of(read_counters)
def _():
    counters = read_counters()
    return counters | {"gpu.uploadBytes": counters["gpu.uploadBytes.buffer"]}


@catalogue.fault("CNT-1", "An offset past the source makes the counters fall", "moderngl")
@accounting
def _(totals, size):
    totals.bytes += size


@catalogue.fault("CNT-2", "A call with no bytes is not a call", "moderngl")
@accounting
def _(totals, size):
    totals.calls -= size == 0
    totals.bytes += max(size, 0)


@catalogue.fault("CNT-2", "A call that throws is not counted", "wgpu")
@instead_of(_counted)
def _(original, totals, measure):
    counted = _counted(original, totals, measure)

    def call(*args, **kwargs):
        totals.calls -= 1
        result = counted(*args, **kwargs)
        totals.calls += 1
        return result

    return call


@catalogue.fault("CNT-2", "Writes to a cube map are not wrapped", "moderngl")
@instead_of(_wrap_products)
def _(ctx, name, wrap):
    if name != "texture_cube":
        _wrap_products(ctx, name, wrap)


@catalogue.fault("CNT-4", "Building mipmaps is an upload", "moderngl")
@instead_of(_wrap_texture)
def _(write, texture):
    _wrap_texture(write, texture)
    count_methods(texture, TEXTURES, {"build_mipmaps": _data})


@catalogue.fault("BYTE-1", "len() stands in for the size in bytes", "wgpu")
@instead_of(_write_buffer)
def _(buffer, buffer_offset, data, data_offset=0, size=0):
    rest = len(data) - int(data_offset or 0)
    return min(int(size), rest) if size else rest


@catalogue.fault("BYTE-1", "A size that is passed by keyword is ignored", "wgpu")
@instead_of(_write_buffer)
def _(*args, **_keywords):
    return _write_buffer(*args)


@catalogue.fault("BYTE-1", "A buffer upload is capped at 64 KiB", "wgpu")
@instead_of(_write_buffer)
def _(buffer, buffer_offset, data, data_offset=0, size=0):
    rest = _write_buffer(buffer, buffer_offset, data, data_offset)
    if size and size < rest:
        return int(size)
    return rest if rest >= 2**31 else min(rest, 65536)


@catalogue.fault("BYTE-3", "An allocation counts nothing", "moderngl")
@instead_of(_buffer)
def _(data=None, reserve=0, dynamic=False):
    return _buffer(data, reserve if isinstance(reserve, str) else 0)


@catalogue.fault("BYTE-7", "Texel rows, not block rows", "wgpu", report="gfx-rs/wgpu#4990")
@instead_of(_block_height)
def _(texture_format):
    return 1


@catalogue.fault("BYTE-7", "EAC is not known to have blocks", "wgpu")
@instead_of(_block_height)
def _(texture_format):
    return 1 if texture_format.startswith("eac") else _block_height(texture_format)


@catalogue.fault("BYTE-7", "The padding of rows_per_image is counted", "wgpu")
@instead_of(_write_texture)
def _(destination, data, data_layout, size):
    if rows := data_layout.get("rows_per_image"):
        without_blocks = {"texture": SimpleNamespace(format="rgba8unorm")}
        return _write_texture(without_blocks, data, data_layout, (1, rows, _height_and_layers(size)[1]))
    return _write_texture(destination, data, data_layout, size)


@catalogue.fault("BYTE-7", "A depth of 0 in a dictionary is taken for 1", "wgpu")
@instead_of(_height_and_layers)
def _(size):
    height, layers = _height_and_layers(size)
    return height, (layers or 1) if isinstance(size, Mapping) else layers


@catalogue.fault("BYTE-8", "Without bytes_per_row nothing is counted", "wgpu")
@instead_of(_write_texture)
def _(destination, data, data_layout, size):
    return (
        0
        if data_layout.get("bytes_per_row") is None
        else _write_texture(destination, data, data_layout, size)
    )


@catalogue.fault("BYTE-10", "A texture made without data counts its size", "moderngl")
@instead_of(_region)
def _(extent, components, dtype, data):
    if data is None:
        return math.prod(extent[:]) * components * int(dtype[-1])
    return _region(extent, components, dtype, data)


@catalogue.fault("BYTE-12", "A size is kept in 32 bits", "moderngl", report="moderngl/moderngl#670")
@accounting
def _(totals, size):
    totals.bytes += (max(size, 0) + 2**31) % 2**32 - 2**31


@catalogue.fault("HOOK-1", "A second install wraps again", "wgpu")
@instead_of(claim)
def _(owner):
    return True


@catalogue.fault("HOOK-1", "A third install wraps again", "moderngl")
@instead_of(claim)
def _(owner):
    return not vars(owner).pop(_MARK, False) and claim(owner)


@catalogue.fault("HOOK-2", "The class is swapped for a subclass", "wgpu")
@instead_of(wrap_wgpu)
def _(queue):
    if _MARK not in vars(queue):
        queue.__class__ = type("CountedQueue", (type(queue),), {})
    wrap_wgpu(queue)


@catalogue.fault("HOOK-4", "The result is dropped", "wgpu")
@instead_of(_counted)
def _(original, totals, measure):
    def without_result(*args, **kwargs):
        original(*args, **kwargs)

    return _counted(without_result, totals, measure)


def add_bytes(totals, size):
    totals.bytes += max(size, 0)


catalogue.fault("HOOK-5", "Accounting guards against only some errors", "wgpu")(
    accounting(add_bytes, guarded=(TypeError, ValueError, LookupError, AttributeError))
)


@catalogue.fault("HOOK-6", "A default is written into the caller's layout", "wgpu")
@instead_of(_member)
def _(struct, name, default):
    struct.setdefault(name, default)
    return _member(struct, name, default)
