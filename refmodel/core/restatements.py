"""A condition that failed, restated so simply that a few lines in any language can apply it again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import inf, prod

from refmodel.core.conditions import frames, resources, texels, values
from refmodel.core.expectations import Condition, Mismatch
from refmodel.core.mip_levels import CHANNELS, Ranges, Size
from refmodel.core.observations import Observation
from refmodel.core.rows import map_rows

# Of more, a restatement has only the part where the first difference is.
MOST_TEXELS, MOST_BYTES = 1024, 4096
MOST_TEXELS_PICTURED = 1 << 14


@dataclass(frozen=True)
class IsOneOf:
    values: Sequence[object]
    first: int | None = None
    """Only so many items of the field count."""


@dataclass(frozen=True)
class IsBetween:
    least: float
    most: float


@dataclass(frozen=True)
class HasText:
    text: str


@dataclass(frozen=True)
class IsSameAs:
    step: int
    """Counted from the start, or -1 for the step itself."""
    field: str


@dataclass(frozen=True)
class HasTexels:
    """Each channel of one image of the field lies in its range."""

    image: int
    scalar: str
    lows: Sequence[float]
    highs: Sequence[float]
    first: int | None = None
    """The texel where the ranges begin, unless they are of all the image."""


@dataclass(frozen=True)
class HasBuffer:
    start: bytes
    first: int = 0
    """The byte at which those lie."""


@dataclass(frozen=True)
class StopsAfter:
    cycles: int
    slack: int


Restatement = IsOneOf | IsBetween | HasText | IsSameAs | HasTexels | HasBuffer | StopsAfter


def restated(condition: Condition, seen: Observation, mismatch: Mismatch) -> Restatement | None:
    """None where that would take much of the model, as for the traffic of a frame."""
    match condition:
        case values.Equals():
            return IsOneOf([condition.value])
        case values.OneOf():
            return IsOneOf(condition.values)
        case values.StartsWith():
            return IsOneOf([condition.items], len(condition.items))
        case values.AtLeast():
            return IsBetween(condition.least, inf)
        case values.AtMost():
            return IsBetween(0, condition.most)
        case values.Contains():
            return HasText(condition.text)
        case values.SameAsStep():
            return IsSameAs(condition.step, condition.field.name)
        case values.SameAsField():
            return IsSameAs(-1, condition.other.name)
        case resources.OneStartsWith():
            return _wrong_bytes(condition, seen)
        case resources.StopsGrowing():
            return StopsAfter(condition.warm_up, condition.slack)
        case resources.SettlesInAThird():
            return StopsAfter(2, condition.slack)
        case resources.Fetches():
            rows = resources.numbers_of(
                seen[condition.field], condition.level, condition.size, condition.scalar
            )
            ranges = map_rows(_as_ranges, condition.values)
            return _stray_texels(
                condition.level, condition.size, condition.scalar, rows, ranges, condition.tolerances
            )
        case resources.FollowsLevelZero():
            strays = (
                _stray_texels(level, condition.sizes[level], "float", rows, ranges, condition.tolerances)
                for level, rows, ranges in condition.smaller_levels(seen)
            )
            return next(filter(None, strays), None)
        case frames.ShowsFrame():
            pixels = map_rows(tuple, condition.actual_rows(seen))
            size = condition.places[0].width, len(condition.rows), 1
            ends = map_rows(lambda row: (list(row.lows), list(row.highs)), condition.rows)
            return _stray_texels(0, size, "byte", pixels, ends, [0] * CHANNELS)
        case (
            texels.LevelZeroFrom() | texels.ShowsColumns() | texels.LevelsAreColor() | texels.LevelsInRange()
        ):
            return _as_pictured(condition, seen, mismatch)
    return None


def _widened(
    image: int, scalar: str, lows: Sequence[float], highs: Sequence[float], tolerances: Sequence[float]
) -> HasTexels:
    slack = list(tolerances) * (len(lows) // CHANNELS)
    return HasTexels(
        image,
        scalar,
        [low - each for low, each in zip(lows, slack, strict=True)],
        [high + each for high, each in zip(highs, slack, strict=True)],
    )


def _as_ranges(values: Sequence[float | None]) -> Ranges:
    return [-inf if each is None else each for each in values], [
        inf if each is None else each for each in values
    ]


def _stray_texels(
    level: int,
    size: Size,
    scalar: str,
    rows: Sequence[Sequence[float]],
    ranges: Sequence[Ranges],
    tolerances: Sequence[float],
) -> HasTexels | None:
    def first_stray(row: Sequence[float], own: Ranges) -> int | None:
        wide = _widened(level, scalar, *own, tolerances)
        strays = (at for at, found in enumerate(row) if not wide.lows[at] <= found <= wide.highs[at])
        return next((at // CHANNELS for at in strays), None)

    strays = [(y, x) for y, x in enumerate(map_rows(first_stray, rows, ranges)) if x is not None]
    if not strays:
        return None
    if prod(size) <= MOST_TEXELS:
        lows, highs = (list(chain.from_iterable(ends)) for ends in zip(*ranges, strict=True))
        return _widened(level, scalar, lows, highs, tolerances)
    y, x = strays[0]
    lows, highs = (list(ends[CHANNELS * x :][: CHANNELS * MOST_TEXELS]) for ends in ranges[y])
    return replace(_widened(level, scalar, lows, highs, tolerances), first=y * size[0] + x)


def _wrong_bytes(condition: resources.OneStartsWith, seen: Observation) -> HasBuffer:
    buffers = condition.buffers(seen)
    first = condition.nearest(buffers)[1] if buffers and len(condition.content) > MOST_BYTES else 0
    return HasBuffer(condition.content[first : first + MOST_BYTES], first)


def _as_pictured(condition: Condition, seen: Observation, mismatch: Mismatch) -> HasTexels | None:
    images = seen[condition.field]
    if not (mismatch.images and isinstance(images, list) and mismatch.images.actual in images):
        return None
    if len(mismatch.images.expected) > CHANNELS * MOST_TEXELS_PICTURED:
        return None
    image, tolerance = images.index(mismatch.images.actual), texels.MIP_TOLERANCE
    if isinstance(condition, texels.ShowsColumns):
        image, tolerance = condition.position, texels.PICTURE_TOLERANCE
    elif isinstance(condition, texels.LevelZeroFrom):
        tolerance = 0
    expected = list(mismatch.images.expected)
    return _widened(image, "byte", expected, expected, [tolerance] * CHANNELS)
