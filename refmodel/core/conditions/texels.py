"""Conditions on what was read back from the GPU."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from refmodel.core.expectations import Condition, Images, Mismatch
from refmodel.core.mip_levels import ranges_beneath
from refmodel.core.observations import SIZES, TEXELS, Field, Malformed, Observation
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.sampling import Level, OnTexelEdge, Sampler, decode_srgb, sample
from refmodel.core.steps import Probe

MIP_TOLERANCE = 3
SAMPLE_TOLERANCE = 6
PICTURE_TOLERANCE = 1
# Hardware may sharpen the blend between two levels.
LOD_TOLERANCE = 0.2
# Most of a large image is right, so it is compared in runs before it is taken apart into texels.
RUN_BYTES = 1024


@dataclass(frozen=True)
class OnImages(Condition):
    field: Field[list[bytes]]

    def image(self, seen: Observation, index: int = 0) -> bytes:
        if index >= len(seen[self.field]):
            raise Malformed
        return seen[self.field][index]


@dataclass(frozen=True)
class LevelZeroFrom(OnImages):
    width: int
    images: Sequence[bytes]

    def check(self, seen: Observation) -> Mismatch | None:
        actual, nearest = self.image(seen), self.images[0]
        if actual in self.images:
            return None
        if len(actual) == len(nearest) and len(self.images) > 1:
            runs = zip(*(_split(image, RUN_BYTES) for image in (actual, *self.images)), strict=True)
            nearest = b"".join(_nearest(run, allowed) for run, *allowed in runs)
        return difference(nearest, actual, self.width, "texel")


@dataclass(frozen=True)
class NotDecodedFrom(OnImages):
    """Names the cause when texels are wrong because the CPU decoded them."""

    start: bytes

    def check(self, seen: Observation) -> Mismatch | None:
        actual = self.image(seen)[: len(self.start)]
        if actual == self.start or len(actual) != len(self.start):
            return None
        decoded = [
            value for *color, alpha in _split(self.start) for value in (*map(decode_srgb, color), alpha)
        ]
        if _distance(decoded, actual) > SAMPLE_TOLERANCE:
            return None
        return difference(self.start, actual, len(actual) // BYTES_PER_TEXEL, "texel")


@dataclass(frozen=True)
class LevelsAreColor(Condition):
    color: Sequence[int]

    def check(self, seen: Observation) -> Mismatch | None:
        for index, (width, height, texels) in enumerate(levels_of(seen)):
            expected = bytes(self.color) * (width * height)
            if mismatch := difference(expected, texels, width, f"level {index} texel", MIP_TOLERANCE):
                return mismatch
        return None


class LevelsInRange(Condition):
    since = "1.1"

    def check(self, seen: Observation) -> Mismatch | None:
        base, *smaller = levels_of(seen)
        for index, (width, height, texels) in enumerate(smaller, 1):
            sizes = (base.width, base.height, 1), (width, height, 1)
            lows, highs = ranges_beneath(base.texels, *sizes, is_volume=False)
            nearest = bytes(
                int(min(max(found, low), high)) for found, low, high in zip(texels, lows, highs, strict=True)
            )
            if mismatch := difference(nearest, texels, width, f"level {index} texel", MIP_TOLERANCE):
                return mismatch._replace(expected=f"about {mismatch.expected}")
        return None


@dataclass(frozen=True)
class ShowsColumns(OnImages):
    position: int
    picture: bytes
    columns: Sequence[int]

    def check(self, seen: Observation) -> Mismatch | None:
        actual, expected = self.image(seen, self.position), self.picture
        if actual != expected and len(actual) == len(expected):
            pixels, right = _split(actual), _split(expected)
            for column in self.columns:
                pixels[column] = right[column]
            expected = b"".join(pixels)
        width = len(expected) // BYTES_PER_TEXEL
        return difference(expected, actual, width, f"picture {self.position} pixel", PICTURE_TOLERANCE)


@dataclass(frozen=True)
class SampledWith(Condition):
    """Judged against the levels that were read back, since the down-sampling filter is open."""

    field: Field[bytes]
    filter: str
    min_filter: str
    wrap: str
    color_space: str
    probes: Sequence[Probe]

    def check(self, seen: Observation) -> Mismatch | None:
        levels, colors = levels_of(seen), seen[self.field]
        sampler = Sampler(self.filter, self.min_filter, self.wrap, self.color_space)
        if len(colors) < BYTES_PER_TEXEL * len(self.probes):
            raise Malformed
        for (u, v, lod), color in zip(self.probes, _split(colors), strict=False):
            lods = (lod - LOD_TOLERANCE, lod + LOD_TOLERANCE) if lod % 1 else (lod,)
            try:
                bounds = [sample(levels, sampler, u, v, each) for each in lods]
                expected = [round(channel) for channel in sample(levels, sampler, u, v, lod)]
            except OnTexelEdge:
                continue
            for actual, *ends in zip(color, *bounds, strict=True):
                if not min(ends) - SAMPLE_TOLERANCE <= actual <= max(ends) + SAMPLE_TOLERANCE:
                    return Mismatch(f"{expected} at u {u:.3g}, v {v:.3g}, lod {lod}", str(list(color)))
        return None


def levels_of(seen: Observation) -> list[Level]:
    sizes, images = seen[SIZES], seen[TEXELS]
    if not sizes or len(sizes) != len(images) or any(len(size) != 2 or min(size) < 1 for size in sizes):
        raise Malformed
    levels = [Level(width, height, texels) for (width, height), texels in zip(sizes, images, strict=True)]
    if any(len(level.texels) != BYTES_PER_TEXEL * level.width * level.height for level in levels):
        raise Malformed
    return levels


def difference(expected: bytes, actual: bytes, width: int, what: str, tolerance: int = 0) -> Mismatch | None:
    if expected == actual:
        return None
    if len(expected) != len(actual):
        return Mismatch(
            f"{len(expected) // BYTES_PER_TEXEL} texels", f"{len(actual) // BYTES_PER_TEXEL} texels"
        )
    runs = zip(_split(expected, RUN_BYTES), _split(actual, RUN_BYTES), strict=True)
    wrong: list[int] = []
    for index, (right, found) in enumerate(runs):
        if right != found:
            wrong += [index * RUN_BYTES + start for start in _wrong_starts(right, found, tolerance)]
    if not wrong:
        return None
    y, x = divmod(wrong[0] // BYTES_PER_TEXEL, width)
    right, found = (image[wrong[0] : wrong[0] + BYTES_PER_TEXEL] for image in (expected, actual))
    return Mismatch(
        f"{list(right)} at {what} ({x}, {y})",
        f"{list(found)} ({len(wrong)} of {len(expected) // BYTES_PER_TEXEL} differ)",
        Images(width, expected, actual),
    )


def _nearest(run: bytes, allowed: Sequence[bytes]) -> bytes:
    if run in allowed:
        return run
    choices = zip(*map(_split, (run, *allowed)), strict=True)
    return b"".join(texel if texel in own else own[0] for texel, *own in choices)


@lru_cache(maxsize=64)
def _wrong_starts(right: bytes, found: bytes, tolerance: int) -> Sequence[int]:
    pairs = enumerate(zip(_split(right), _split(found), strict=True))
    return [BYTES_PER_TEXEL * index for index, (a, b) in pairs if a != b and _distance(a, b) > tolerance]


def _split(image: bytes, size: int = BYTES_PER_TEXEL) -> list[bytes]:
    return [image[start : start + size] for start in range(0, len(image), size)]


def _distance(first: Sequence[float], second: Sequence[float]) -> float:
    return max(abs(a - b) for a, b in zip(first, second, strict=True))
