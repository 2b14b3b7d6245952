"""The arrays that an engine is given, and the edits that are made to them in place."""

import numpy as np

from conformance.adapter import Array, TextureChange
from conformance.harness.python.values import DTYPES
from refmodel.core.formats import Block
from refmodel.resources.requests import TextureRequest

VIEW_MARGIN = b"\xab" * 16


class HostBytes(bytearray):
    """The memory beneath an array. Unlike a bytearray it can have a weak reference."""


def new_array(data: bytes, array_class: str, source: str) -> Array:
    """Its `base` is a HostBytes, which every view of it keeps alive."""
    dtype, margin = np.dtype(DTYPES[array_class]), VIEW_MARGIN if source == "view" else b""
    return np.ndarray(
        len(data) // dtype.itemsize,
        dtype,
        HostBytes(b"".join((margin, data, margin)) if margin else data),
        len(margin),
    )


def blank_levels(texture: TextureRequest) -> list[Array]:
    sides = texture.width, texture.height, texture.layers if texture.dimension == "3d" else 1
    count = max(sides).bit_length() if texture.mipmaps == "supplied" else 1
    sizes = (Block(*texture.block).bytes_of(*_level_size(texture, level)) for level in range(count))
    return [new_array(bytes(size), texture.array, texture.source) for size in sizes]


def paint(level: Array, texture: TextureRequest, change: TextureChange, data: bytes) -> None:
    block, (width, height, layers) = Block(*texture.block), _level_size(texture, change.level)
    blocks = level.view(np.uint8).reshape(layers, block.rows(height), block.columns(width), block.size)
    region = blocks[change.z :, change.y // block.height :, change.x // block.width :]
    region = region[: change.layers, : block.rows(change.height), : block.columns(change.width)]
    region[...] = np.frombuffer(data, np.uint8).reshape(region.shape)


def _level_size(texture: TextureRequest, level: int) -> tuple[int, int, int]:
    layers = texture.layers >> level or 1 if texture.dimension == "3d" else texture.layers
    return texture.width >> level or 1, texture.height >> level or 1, layers
