"""Counters on moderngl's own API. Each measure has the parameter names of the method that it counts."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from operator import index
from typing import Any

from backends.counters.totals import BUFFERS, TEXTURES, Measure, claim, count_methods

Size = Sequence[int]
_CUBE_FACES = 6
_SIZE_UNITS = {"": 1, "B": 1, "KB": 2**10, "MB": 2**20, "GB": 2**30}


def wrap_moderngl(ctx: object) -> None:
    """Counts uploads through `ctx`, and through the buffers and textures that it makes from now on."""
    if not claim(ctx):
        return
    count_methods(ctx, BUFFERS, {"buffer": _buffer})
    _wrap_products(ctx, "buffer", _wrap_buffer)
    for name, (create, write) in _TEXTURE_MEASURES.items():
        count_methods(ctx, TEXTURES, {name: create})
        _wrap_products(ctx, name, partial(_wrap_texture, write))


def _wrap_products(ctx: object, name: str, wrap: Callable[[object], None]) -> None:
    if not hasattr(ctx, name):
        return
    original = getattr(ctx, name)

    def create(*args: object, **kwargs: object) -> object:
        product = original(*args, **kwargs)
        if hasattr(product, "write"):
            wrap(product)
        return product

    setattr(ctx, name, create)


def _wrap_buffer(buffer: object) -> None:
    count_methods(buffer, BUFFERS, {"write": _data, "write_chunks": _data})
    count_methods(buffer, BUFFERS, {"orphan": partial(_orphan, buffer)})


def _wrap_texture(write: Measure, texture: object) -> None:
    count_methods(texture, TEXTURES, {"write": partial(write, texture)})


def _data(data: Any, *_args: object, **_kwargs: object) -> int:
    """Raises for None and for a moderngl.Buffer, which therefore count no bytes."""
    return memoryview(data).nbytes


def _buffer(data: Any = None, reserve: int | str = 0, dynamic: bool = False) -> int:
    if data is not None:
        return _data(data)
    if isinstance(reserve, str):
        digits = reserve.rstrip("KMGB")
        return int(digits) * _SIZE_UNITS[reserve.removeprefix(digits)]
    return index(reserve)


def _orphan(buffer: Any, size: int = -1) -> int:
    # moderngl keeps the present size for anything but a positive number.
    return index(size if size > 0 else buffer.size)


def _region(extent: Size, components: int, dtype: str, data: Any) -> int:
    texels = math.prod(map(index, extent[:]))  # The slice refuses a one-shot iterable.
    return min(texels * index(components) * int(dtype[-1]), _data(data))


def _texture(
    size: Size,
    components: int,
    data: Any = None,
    samples: int = 0,
    alignment: int = 1,
    dtype: str = "f1",
    *_args: object,
    **_kwargs: object,
) -> int:
    return _region(size, components, dtype, data)


def _volume(size: Size, components: int, data: Any = None, alignment: int = 1, dtype: str = "f1") -> int:
    return _region(size, components, dtype, data)


def _cube(
    size: Size,
    components: int,
    data: Any = None,
    alignment: int = 1,
    dtype: str = "f1",
    internal_format: int | None = None,
) -> int:
    return _region((*size[:], _CUBE_FACES), components, dtype, data)


def _depth_texture(size: Size, data: Any = None, *_args: object, **_kwargs: object) -> int:
    return _region(size, 1, "f4", data)


def _depth_cube(size: Size, data: Any = None, alignment: int = 4) -> int:
    return _cube(size, 1, data, dtype="f4")


def _write(texture: Any, data: Any, viewport: Size | None = None, level: int = 0, alignment: int = 1) -> int:
    if viewport is None:
        extent: Size = [max(1, side >> level) for side in texture.size]
    else:
        extent = viewport[-len(texture.size) :]  # A viewport may start with an origin.
    return _region(extent, texture.components, texture.dtype, data)


def _write_volume(texture: Any, data: Any, viewport: Size | None = None, alignment: int = 1) -> int:
    return _write(texture, data, viewport)


def _write_face(texture: Any, face: int, data: Any, viewport: Size | None = None, alignment: int = 1) -> int:
    return _write(texture, data, viewport)


_TEXTURE_MEASURES: dict[str, tuple[Measure, Measure]] = {
    "texture": (_texture, _write),
    "texture3d": (_volume, _write_volume),
    "texture_array": (_volume, _write_volume),
    "texture_cube": (_cube, _write_face),
    "depth_texture": (_depth_texture, _write),
    "depth_texture_cube": (_depth_cube, _write_face),
}
