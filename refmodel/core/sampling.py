"""What a shader reads from a texture at an explicit level of detail: CACHE-8 and CACHE-10."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from refmodel.core.region import BYTES_PER_TEXEL

Color = list[float]

# Closer than this to a texel's edge, nearest filtering depends on the driver's rounding.
EDGE_MARGIN = 0.03


class Level(NamedTuple):
    width: int
    height: int
    texels: bytes


class Sampler(NamedTuple):
    filter: str
    min_filter: str
    wrap: str
    color_space: str


class OnTexelEdge(Exception):
    """The probe has no single right answer."""


def sample(levels: Sequence[Level], sampler: Sampler, u: float, v: float, lod: float) -> Color:
    """Four channels from 0 to 255. A `lod` of 0 magnifies."""
    if lod <= 0:
        return _sample_level(levels[0], sampler, sampler.filter, u, v)
    within, _, between = sampler.min_filter.partition("-mipmap-")
    lod = min(lod, len(levels) - 1) if between else 0
    if between != "linear":
        lod = round(lod)
    finer, coarser = (
        _sample_level(levels[pick(lod)], sampler, within, u, v) for pick in (math.floor, math.ceil)
    )
    return _mix(finer, coarser, lod % 1)


def decode_srgb(value: int) -> float:
    unit = value / 255
    return 255 * float(unit / 12.92 if unit <= 0.04045 else ((unit + 0.055) / 1.055) ** 2.4)


def _sample_level(level: Level, sampler: Sampler, filter: str, u: float, v: float) -> Color:
    x, y = u * level.width, v * level.height
    if filter == "nearest":
        if min(abs(x - round(x)), abs(y - round(y))) < EDGE_MARGIN:
            raise OnTexelEdge
        return _texel(level, sampler, math.floor(x), math.floor(y))
    (left, across), (top, down) = divmod(x - 0.5, 1), divmod(y - 0.5, 1)
    upper, lower = (
        _mix(_texel(level, sampler, int(left), row), _texel(level, sampler, int(left) + 1, row), across)
        for row in (int(top), int(top) + 1)
    )
    return _mix(upper, lower, down)


def _texel(level: Level, sampler: Sampler, x: int, y: int) -> Color:
    index = _wrapped(y, level.height, sampler.wrap) * level.width + _wrapped(x, level.width, sampler.wrap)
    *color, alpha = level.texels[index * BYTES_PER_TEXEL : (index + 1) * BYTES_PER_TEXEL]
    return [*map(decode_srgb if sampler.color_space == "srgb" else float, color), alpha]


def _wrapped(index: int, size: int, wrap: str) -> int:
    if wrap == "repeat":
        return index % size
    if wrap == "mirrored-repeat":
        return min(index % (2 * size), (-1 - index) % (2 * size))
    return min(max(index, 0), size - 1)


def _mix(first: Color, second: Color, share: float) -> Color:
    return [a + (b - a) * share for a, b in zip(first, second, strict=True)]
