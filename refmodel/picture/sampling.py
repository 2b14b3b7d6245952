"""The pixels of a textured sprite, as ranges that hold whatever a right sampler can give.

Filtering the stored bytes gives the darkest result, and filtering in linear light the brightest.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, floor

from refmodel.core.pixels import LIGHT, OPAQUE, RowRange, clamped, encoded
from refmodel.core.rows import map_rows
from refmodel.resources.pictures import Row
from refmodel.resources.steps import Sprite
from refmodel.resources.textures import EngineTexture

# How far off a sampler's coordinates and its level of detail may be, in texels and in levels.
COORDINATE_SLACK, LEVEL_SLACK = 1 / 64, 1 / 16
FILTERED_STEPS = 2
OPEN_LOW, OPEN_HIGH = bytes([0, 0, 0, OPAQUE]), bytes([OPAQUE] * 4)

Taps = list[tuple[int, float]]
"""Texels along one axis, with their weights."""


def is_texel_for_pixel(texture: EngineTexture, sprite: Sprite) -> bool:
    is_unscaled = sprite.magnify == sprite.minify == sprite.tiles == 1
    return is_unscaled and texture.sampling.filter == texture.sampling.min_filter == "nearest"


def size_on_screen(texture: EngineTexture, sprite: Sprite) -> tuple[int, int]:
    width, height = (side * sprite.tiles * sprite.magnify // sprite.minify for side in texture.sizes[0][:2])
    return width, height


def sprite_rows(texture: EngineTexture, sprite: Sprite) -> list[RowRange]:
    width, height = size_on_screen(texture, sprite)
    if not texture.levels:
        return [RowRange(OPEN_LOW * width, OPEN_HIGH * width)] * height
    if is_texel_for_pixel(texture, sprite):
        return _level_rows(texture, 0)
    results = [_filtered(texture, sprite, *each) for each in _readings(texture, sprite)]
    return [_hull(rows).widened(FILTERED_STEPS) for rows in zip(*results, strict=True)]


def _readings(texture: EngineTexture, sprite: Sprite) -> Iterator[tuple[str, dict[int, float]]]:
    """Each filter that may be used, with the weight of each level."""
    within, _, between = texture.sampling.min_filter.partition("-mipmap-")
    level, last = sprite.minify.bit_length() - 1, len(texture.sizes) - 1
    if sprite.minify == 1:
        yield texture.sampling.filter, {0: 1}
    if sprite.magnify > 1:
        return
    # Texel for pixel lies on the border between the two filters.
    yield within, {level if between else 0: 1}
    for other in (level - 1, level + 1) if between == "linear" else ():
        if 0 <= other <= last:
            yield within, {level: 1 - LEVEL_SLACK, other: LEVEL_SLACK}


def _filtered(
    texture: EngineTexture, sprite: Sprite, filter: str, levels: dict[int, float]
) -> list[RowRange]:
    size, wraps = size_on_screen(texture, sprite), texture.sampling.wrap
    texels = {level: _level_rows(texture, level) for level in levels}

    def taps(axis: int, pixel: int) -> list[dict[int, Taps]]:
        """By level, at the pixel's centre and at each end of the slack."""
        place = (pixel + 0.5) / size[axis] * sprite.tiles
        before, centre, after = (
            {level: _taps(place, slack, texture.sizes[level][axis], filter, wraps[axis]) for level in levels}
            for slack in (-COORDINATE_SLACK, 0, COORDINATE_SLACK)
        )
        if before == after:
            return [centre]
        # Between the same two texels, the ends are the extremes.
        has_a_bend = any(dict(before[level]).keys() != dict(after[level]).keys() for level in levels)
        return [before, centre, after] if has_a_bend or texture.sizes[0][axis] <= 2 else [before, after]

    def pixel(across: dict[int, Taps], down: dict[int, Taps]) -> RowRange:
        return _mixed(
            [
                (texels[level][y], 4 * x, share * x_weight * y_weight)
                for level, share in levels.items()
                for (x, x_weight), (y, y_weight) in product(across[level], down[level])
            ]
        )

    columns, rows = ([taps(axis, each) for each in range(size[axis])] for axis in (0, 1))
    pixels = ([_hull([pixel(*each) for each in product(column, row)]) for column in columns] for row in rows)
    return [RowRange(*map(b"".join, zip(*row, strict=True))) for row in pixels]


def _taps(place: float, slack: float, side: int, filter: str, wrap: str) -> Taps:
    texel = place * side + slack
    if filter == "nearest":
        return [(_wrapped(floor(texel), side, wrap), 1)]
    left = floor(texel - 0.5)
    share = texel - 0.5 - left
    return [(_wrapped(left, side, wrap), 1 - share), (_wrapped(left + 1, side, wrap), share)]


def _wrapped(texel: int, side: int, wrap: str) -> int:
    if wrap == "repeat":
        return texel % side
    if wrap == "mirrored-repeat":
        return min(texel % (2 * side), -(texel + 1) % (2 * side))
    return min(max(texel, 0), side - 1)


def _mixed(texels: Sequence[tuple[RowRange, int, float]]) -> RowRange:
    """Each is a row, the byte at which the texel starts, and its weight."""
    lows = [sum(row.lows[at + channel] * weight for row, at, weight in texels) for channel in range(3)]
    lights = [
        sum(LIGHT[row.highs[at + channel]] * weight for row, at, weight in texels) for channel in range(3)
    ]
    return RowRange(
        bytes([*map(clamped, lows), OPAQUE]), bytes([*map(clamped, map(encoded, lights)), OPAQUE])
    )


def _hull(rows: Sequence[RowRange]) -> RowRange:
    if len(rows) == 1:
        return rows[0]
    lows, highs = zip(*rows, strict=True)
    return RowRange(bytes(map(min, *lows)), bytes(map(max, *highs)))


def _level_rows(texture: EngineTexture, level: int) -> list[RowRange]:
    """From the top of a sprite down."""
    if level < len(texture.levels):
        rows = map_rows(_as_range, texture.levels[level])
        return rows[::-1] if texture.step.flip_y else rows
    base, (width, height, _) = _level_rows(texture, 0), texture.sizes[level]
    strips = (_hull(base[slice(*_beneath(y, height, len(base)))]) for y in range(height))
    return [_narrowed(strip, width) for strip in strips]


def _narrowed(row: RowRange, width: int) -> RowRange:
    spans = (range(*_beneath(x, width, len(row.lows) // 4)) for x in range(width))
    texels = (_hull([row.part(x, x + 1) for x in span]) for span in spans)
    return RowRange(*map(b"".join, zip(*texels, strict=True)))


def _beneath(texel: int, side: int, base_side: int) -> tuple[int, int]:
    """As in CONT-7, a generated texel lies within what is beneath it and beneath its neighbours."""
    return max(floor((texel - 1) * base_side / side), 0), min(ceil((texel + 2) * base_side / side), base_side)


def _as_range(row: Row) -> RowRange:
    return RowRange(*(b"".join([cell or open_end for cell in row]) for open_end in (OPEN_LOW, OPEN_HIGH)))
