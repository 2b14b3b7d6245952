"""Counters on a wgpu-py queue. Each measure has the parameter names of the method that it counts."""

import re
from collections.abc import Mapping
from operator import index
from typing import Any

from typing_extensions import Buffer

from backends.counters.totals import BUFFERS, TEXTURES, claim, count_methods

_ASTC_BLOCK = re.compile(r"astc-\d+x(?P<height>\d+)")


def wrap_wgpu(queue: object) -> None:
    if claim(queue):
        count_methods(queue, BUFFERS, {"write_buffer": _write_buffer})
        count_methods(queue, TEXTURES, {"write_texture": _write_texture})


def _write_buffer(
    buffer: object, buffer_offset: int, data: Buffer, data_offset: int = 0, size: int = 0
) -> int:
    rest = memoryview(data).nbytes
    if data_offset:
        rest -= int(data_offset)
    return int(size) if size and size < rest else rest


def _write_texture(destination: Any, data: Buffer, data_layout: Any, size: Any) -> int:
    available = memoryview(data).nbytes - _member(data_layout, "offset", 0)
    if data_layout.get("bytes_per_row") is None:
        return available
    height, layers = _height_and_layers(size)
    block_rows = -(-height // _block_height(destination["texture"].format))
    return min(index(data_layout["bytes_per_row"]) * block_rows * layers, available)


def _member(struct: Mapping[str, Any], name: str, default: int) -> int:
    value = struct.get(name)
    return default if value is None else index(value)


def _height_and_layers(size: Any) -> tuple[int, int]:
    if isinstance(size, Mapping):
        return _member(size, "height", 1), _member(size, "depth_or_array_layers", 1)
    # Slicing, unlike iterating, cannot use up a one-shot iterable.
    height, layers = [*size[1:], 1, 1][:2]
    return index(height), index(layers)


def _block_height(texture_format: str) -> int:
    if astc := _ASTC_BLOCK.match(texture_format):
        return int(astc["height"])
    return 4 if texture_format.startswith(("bc", "etc2", "eac")) else 1
