"""Conditions on what an engine's draw could read, and on the storage that the engine holds."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from refmodel.encodings import Scalar
from refmodel.expectations import Condition, Images, Mismatch
from refmodel.mip_levels import CHANNELS, Size, ranges_beneath
from refmodel.observations import Field, Malformed, Observation

SCALAR_CODES = {"float": "f", "uint": "I", "sint": "i"}
BYTES_SHOWN = 8


@dataclass(frozen=True)
class Fetches(Condition):
    field: Field[list[bytes]]
    level: int
    size: Size
    scalar: Scalar
    values: Sequence[float | None]
    tolerances: Sequence[float]

    def check(self, seen: Observation) -> Mismatch | None:
        actual = numbers_of(seen[self.field], self.level, self.size, self.scalar)
        tolerances = list(self.tolerances) * prod(self.size)
        nearest = [
            found if value is None or abs(found - value) <= tolerance else value
            for found, value, tolerance in zip(actual, self.values, tolerances, strict=True)
        ]
        return _difference(nearest, actual, self.level, self.size, self.scalar)


@dataclass(frozen=True)
class FollowsLevelZero(Condition):
    field: Field[list[bytes]]
    sizes: Sequence[Size]
    is_volume: bool
    tolerances: Sequence[float]

    def check(self, seen: Observation) -> Mismatch | None:
        base, *smaller = (numbers_of(seen[self.field], *each, "float") for each in enumerate(self.sizes))
        for level, (size, actual) in enumerate(zip(self.sizes[1:], smaller, strict=True), 1):
            lows, highs = ranges_beneath(base, self.sizes[0], size, is_volume=self.is_volume)
            tolerances = list(self.tolerances) * prod(size)
            nearest = [
                found if low - tolerance <= found <= high + tolerance else low if found < low else high
                for found, low, high, tolerance in zip(actual, lows, highs, tolerances, strict=True)
            ]
            if mismatch := _difference(nearest, actual, level, size, "float"):
                return mismatch._replace(expected=f"about {mismatch.expected}")
        return None


@dataclass(frozen=True)
class OneStartsWith(Condition):
    """A draw may bind buffers of the engine's own beside the one that was asked for."""

    field: Field[list[bytes]]
    content: bytes

    def check(self, seen: Observation) -> Mismatch | None:
        buffers = seen[self.field]
        if any(buffer.startswith(self.content) for buffer in buffers):
            return None
        if not buffers:
            return Mismatch("a buffer", "the draw had none bound")
        nearest = max(
            buffers, key=lambda buffer: sum(a == b for a, b in zip(buffer, self.content, strict=False))
        )
        first = next(at for at, byte in enumerate(self.content) if nearest[at : at + 1] != bytes([byte]))
        expected, actual = (
            each[first : len(self.content)][:BYTES_SHOWN].hex(" ") for each in (self.content, nearest)
        )
        return Mismatch(f"{expected} from byte {first}", actual or "the buffer ends there")


@dataclass(frozen=True)
class StopsGrowing(Condition):
    field: Field[list[int]]
    cycles: int
    warm_up: int

    def check(self, seen: Observation) -> Mismatch | None:
        amounts = seen[self.field]
        if len(amounts) != self.cycles:
            raise Malformed
        before, after = max(amounts[: self.warm_up]), max(amounts[self.warm_up :])
        if after <= before:
            return None
        return Mismatch(
            f"at most {before}, the peak of the first {self.warm_up} cycles",
            f"{after} within {self.cycles} cycles, from {amounts[0]} after the first",
        )


def numbers_of(levels: Sequence[bytes], level: int, size: Size, scalar: Scalar) -> Sequence[float]:
    layout = struct.Struct(f"<{CHANNELS * prod(size)}{SCALAR_CODES[scalar]}")
    if level >= len(levels) or len(levels[level]) != layout.size:
        raise Malformed
    return layout.unpack(levels[level])


def _difference(
    nearest: Sequence[float], actual: Sequence[float], level: int, size: Size, scalar: Scalar
) -> Mismatch | None:
    """Wherever `actual` is right, `nearest` holds the very same number."""
    wrong = sorted(
        {at // CHANNELS for at, (a, b) in enumerate(zip(nearest, actual, strict=True)) if a is not b}
    )
    if not wrong:
        return None
    (layer, y), x = divmod(wrong[0] // size[0], size[1]), wrong[0] % size[0]
    place = f"texel ({x}, {y})" + f" of layer {layer}" * (size[2] > 1) + f" of level {level}" * (level > 0)
    expected, found = (
        f"[{', '.join(f'{value:.4g}' if scalar == 'float' else str(value) for value in texel)}]"
        for texel in (numbers[wrong[0] * CHANNELS :][:CHANNELS] for numbers in (nearest, actual))
    )
    images = Images(size[0], _as_picture(nearest), _as_picture(actual)) if scalar == "float" else None
    return Mismatch(f"{expected} at {place}", f"{found} ({len(wrong)} of {prod(size)} differ)", images)


def _as_picture(values: Sequence[float]) -> bytes:
    return bytes(round(min(value, 1) * 255) if value > 0 else 0 for value in values)
