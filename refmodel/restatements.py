"""A condition that failed, restated so simply that a few lines in any language can apply it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, prod

from refmodel.conditions import resources, texels, values
from refmodel.expectations import Condition, Mismatch
from refmodel.mip_levels import CHANNELS, ranges_beneath
from refmodel.observations import Observation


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


@dataclass(frozen=True)
class HasBuffer:
    start: bytes


@dataclass(frozen=True)
class StopsAfter:
    cycles: int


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
            return HasBuffer(condition.content)
        case resources.StopsGrowing():
            return StopsAfter(condition.warm_up)
        case resources.Fetches():
            lows = [-inf if value is None else value for value in condition.values]
            highs = [inf if value is None else value for value in condition.values]
            return _widened(condition.level, condition.scalar, lows, highs, condition.tolerances)
        case resources.FollowsLevelZero():
            return _first_stray_level(condition, seen)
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


def _first_stray_level(condition: resources.FollowsLevelZero, seen: Observation) -> HasTexels | None:
    sizes = condition.sizes
    base, *smaller = (
        resources.numbers_of(seen[condition.field], *each, "float") for each in enumerate(sizes)
    )
    for level, found in enumerate(smaller, 1):
        ranges = ranges_beneath(base, sizes[0], sizes[level], is_volume=condition.is_volume)
        wide = _widened(level, "float", *ranges, condition.tolerances)
        if not all(
            wide.lows[at] <= found[at] <= wide.highs[at] for at in range(CHANNELS * prod(sizes[level]))
        ):
            return wide
    return None


def _as_pictured(condition: Condition, seen: Observation, mismatch: Mismatch) -> HasTexels | None:
    images = seen[condition.field]
    if not (mismatch.images and isinstance(images, list) and mismatch.images.actual in images):
        return None
    image, tolerance = images.index(mismatch.images.actual), texels.MIP_TOLERANCE
    if isinstance(condition, texels.ShowsColumns):
        image, tolerance = condition.position, texels.PICTURE_TOLERANCE
    elif isinstance(condition, texels.LevelZeroFrom):
        tolerance = 0
    expected = list(mismatch.images.expected)
    return _widened(image, "byte", expected, expected, [tolerance] * CHANNELS)
