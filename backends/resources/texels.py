"""Conversions of texels on the host. Texels are bytes, by layer, row, column and byte."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from backends.resources.formats import FORMATS
from backends.resources.layouts import TexelBox, TextureLayout

Texels = NDArray[np.uint8]
Values = NDArray[np.float64]

# The formats that can be premultiplied, with the value that stands for an alpha of 1.
OPAQUE = {"rgba8unorm": 255, "rgba8unorm-srgb": 255, "rgba8snorm": 127, "rgba16float": 1, "rgba32float": 1}


def premultiplied(texels: Texels, format: str) -> Texels:
    values = _values(texels, format)
    values[..., :3] *= values[..., 3:] / OPAQUE[format]
    return _texels(values, format)


def smaller_levels(base: Texels, layout: TextureLayout) -> Iterator[Texels]:
    """Makes levels 1 and up. No API can render them for every format and dimension, so the host does."""
    boxes = [layout.whole(level) for level in range(1, layout.levels)]
    if FORMATS[layout.format].channel is None:
        # Packed texels are picked, since their bits cannot be averaged as they are.
        yield from (base[np.ix_(*_starts(base.shape, box))] for box in boxes)
        return
    values, is_srgb = _values(base, layout.format), layout.format.endswith("-srgb")
    if is_srgb:
        values = _decode_srgb(values)
    for box in boxes:
        values = _averaged(values, box)
        yield _texels(_encode_srgb(values) if is_srgb else values, layout.format)


def _starts(shape: tuple[int, ...], box: TexelBox) -> list[NDArray[np.intp]]:
    """On each axis, where the run of texels that is beneath each texel of `box` starts."""
    sides = box.layers, box.height, box.width
    return [np.arange(side) * larger // side for side, larger in zip(sides, shape[:3], strict=True)]


def _averaged(values: Values, box: TexelBox) -> Values:
    counts = np.ones((*values.shape[:3], 1))
    for axis, starts in enumerate(_starts(values.shape, box)):
        values, counts = np.add.reduceat(values, starts, axis), np.add.reduceat(counts, starts, axis)
    return values / counts


def _values(texels: Texels, format: str) -> Values:
    return np.ascontiguousarray(texels).view(np.dtype(FORMATS[format].channel)).astype(np.float64)


def _texels(values: Values, format: str) -> Texels:
    channel = np.dtype(FORMATS[format].channel)
    return (values if channel.kind == "f" else np.rint(values)).astype(channel, order="C").view(np.uint8)


def _decode_srgb(values: Values) -> Values:
    color = values[..., :3] / 255
    light = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
    return np.concatenate([light, values[..., 3:]], axis=-1)


def _encode_srgb(values: Values) -> Values:
    light = values[..., :3]
    color = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.concatenate([255 * color, values[..., 3:]], axis=-1)
