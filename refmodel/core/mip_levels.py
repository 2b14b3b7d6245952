"""The sizes of mip levels, and the values that a generated level may hold: CONT-7 and CACHE-7."""

from collections.abc import Callable, Sequence
from itertools import product

Size = tuple[int, int, int]
"""Width, height and layers."""
Ranges = tuple[Sequence[float], Sequence[float]]
"""The lows and the highs of a row."""

CHANNELS = 4


def chain_sizes(size: Size, *, is_volume: bool) -> list[Size]:
    """Every level down to one texel. Only a volume has fewer layers in its smaller levels."""
    width, height, layers = size
    count = max(width, height, layers if is_volume else 1).bit_length()
    return [
        (width >> level or 1, height >> level or 1, layers >> level or 1 if is_volume else layers)
        for level in range(count)
    ]


def ranges_beneath(
    values: Sequence[float], size: Size, smaller: Size, *, is_volume: bool
) -> tuple[Sequence[float], Sequence[float]]:
    """`ranges_of_rows`, for values that are not in rows."""
    length = CHANNELS * size[0]
    distinct: dict[tuple[float, ...], tuple[float, ...]] = {}
    rows = (tuple(values[start : start + length]) for start in range(0, len(values), length))
    ranges = ranges_of_rows(
        [distinct.setdefault(row, row) for row in rows], size, smaller, is_volume=is_volume
    )
    return [low for lows, _ in ranges for low in lows], [high for _, highs in ranges for high in highs]


def ranges_of_rows(
    rows: Sequence[Sequence[float]], size: Size, smaller: Size, *, is_volume: bool
) -> list[Ranges]:
    """For each row of a smaller level, and each channel of its texels, the least and the greatest value of
    level 0 that lies beneath that texel or its neighbours. Rows over the same rows share one answer."""
    across, down, deep = (_spans(side, less) for side, less in zip(size, smaller, strict=True))
    if not is_volume:
        deep = [range(layer, layer + 1) for layer in range(size[2])]
    answers: dict[frozenset[int], Ranges] = {}
    ranges = []
    for layers, lines in product(deep, down):
        beneath = {
            id(row): row for z in layers for row in rows[z * size[1] + lines.start : z * size[1] + lines.stop]
        }
        if (key := frozenset(beneath)) not in answers:
            columns = list(zip(*beneath.values(), strict=True))
            answers[key] = _reduced(columns, across, min), _reduced(columns, across, max)
        ranges.append(answers[key])
    return ranges


def _spans(side: int, less: int) -> list[range]:
    return [
        range(max((at - 1) * side // less, 0), min(-(-(at + 2) * side // less), side)) for at in range(less)
    ]


def _reduced(
    columns: Sequence[Sequence[float]], spans: list[range], pick: Callable[[Sequence[float]], float]
) -> list[float]:
    row = list(map(pick, columns))
    return [
        pick(row[CHANNELS * span.start + channel : CHANNELS * span.stop : CHANNELS])
        for span in spans
        for channel in range(CHANNELS)
    ]
