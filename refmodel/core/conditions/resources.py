"""Conditions on what an engine's draw could read, and on the storage that the engine holds."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import prod
from operator import eq
from typing import NamedTuple

from refmodel.core.encodings import Scalar
from refmodel.core.expectations import Condition, Images, Mismatch
from refmodel.core.mip_levels import CHANNELS, Ranges, Size, ranges_of_rows
from refmodel.core.observations import Field, Malformed, Observation
from refmodel.core.rows import MOST_SPELT_BYTES, Data, Rows, bytes_of, map_rows, rows_of

SCALAR_CODES = {"float": "f", "uint": "I", "sint": "i"}
BYTES_SHOWN = 8
MOST_TEXELS_PICTURED = 256 * 256

Numbers = Sequence[float]
"""Four for each texel of a row."""


@dataclass(frozen=True)
class Fetches(Condition):
    field: Field[list[Data]]
    level: int
    size: Size
    scalar: Scalar
    values: Sequence[Sequence[float | None]]
    """For each row."""
    tolerances: Sequence[float]

    def check(self, seen: Observation) -> Mismatch | None:
        tolerances = list(self.tolerances) * self.size[0]

        def compared(actual: Numbers, values: Sequence[float | None]) -> _Compared:
            nearest = [
                found if value is None or abs(found - value) <= tolerance else value
                for found, value, tolerance in zip(actual, values, tolerances, strict=True)
            ]
            return _compared(nearest, actual)

        rows = numbers_of(seen[self.field], self.level, self.size, self.scalar)
        return _difference(map_rows(compared, rows, self.values), self.level, self.size, self.scalar)


@dataclass(frozen=True)
class FollowsLevelZero(Condition):
    field: Field[list[Data]]
    sizes: Sequence[Size]
    is_volume: bool
    tolerances: Sequence[float]

    def check(self, seen: Observation) -> Mismatch | None:
        for level, rows, ranges in self.smaller_levels(seen):
            compared = map_rows(self._compared, rows, ranges)
            if mismatch := _difference(compared, level, self.sizes[level], "float"):
                return mismatch._replace(expected=f"about {mismatch.expected}")
        return None

    def smaller_levels(self, seen: Observation) -> Iterator[tuple[int, list[Numbers], list[Ranges]]]:
        """Each with its rows, and the ranges that they must lie in."""
        base, *smaller = (numbers_of(seen[self.field], *each, "float") for each in enumerate(self.sizes))
        _require_whole(base, self.sizes[0])
        for level, rows in enumerate(smaller, 1):
            yield (
                level,
                rows,
                ranges_of_rows(base, self.sizes[0], self.sizes[level], is_volume=self.is_volume),
            )

    def _compared(self, actual: Numbers, ranges: Ranges) -> "_Compared":
        tolerances = list(self.tolerances) * (len(actual) // CHANNELS)
        nearest = [
            found if low - tolerance <= found <= high + tolerance else low if found < low else high
            for found, low, high, tolerance in zip(actual, *ranges, tolerances, strict=True)
        ]
        return _compared(nearest, actual)


@dataclass(frozen=True)
class OneStartsWith(Condition):
    """A draw may bind buffers of the engine's own beside the one that was asked for."""

    field: Field[list[Data]]
    content: bytes

    def check(self, seen: Observation) -> Mismatch | None:
        buffers = self.buffers(seen)
        if any(buffer.startswith(self.content) for buffer in buffers):
            return None
        if not buffers:
            return Mismatch("a buffer", "the draw had none bound")
        nearest, first = self.nearest(buffers)
        expected, actual = (
            each[first : len(self.content)][:BYTES_SHOWN].hex(" ") for each in (self.content, nearest)
        )
        return Mismatch(f"{expected} from byte {first}", actual or "the buffer ends there")

    def buffers(self, seen: Observation) -> list[bytes]:
        return [bytes_of(_well_formed(each)) for each in seen[self.field]]

    def nearest(self, buffers: Sequence[bytes]) -> tuple[bytes, int]:
        """The one that is most like it, and the first byte in which that differs."""
        nearest = max(buffers, key=lambda buffer: sum(map(eq, buffer, self.content[:MOST_SPELT_BYTES])))
        alike, unlike = 0, len(self.content)
        while unlike - alike > 1:
            middle = (alike + unlike) // 2
            if nearest.startswith(self.content[alike:middle], alike):
                alike = middle
            else:
                unlike = middle
        return nearest, alike


@dataclass(frozen=True)
class StopsGrowing(Condition):
    field: Field[list[int]]
    cycles: int
    warm_up: int
    slack: int = 0
    steady: int = 0
    """If it is not 0, the amounts may end early, after so many cycles with no new peak."""
    may_grow_once: bool = False
    """Growth counts only if there was some in the second half of the warm-up too."""

    def check(self, seen: Observation) -> Mismatch | None:
        amounts = seen[self.field]
        if 0 < self.steady < len(amounts) < self.cycles and max(amounts) == max(amounts[: -self.steady]):
            return None
        if len(amounts) != self.cycles:
            raise Malformed
        before, after = max(amounts[: self.warm_up]), max(amounts[self.warm_up :])
        if after <= before + self.slack:
            return None
        if self.may_grow_once and before == max(amounts[: self.warm_up // 2]):
            return None
        return Mismatch(
            f"at most {before}, the peak of the first {self.warm_up} cycles",
            f"{after} within {self.cycles} cycles, from {amounts[0]} after the first",
        )


@dataclass(frozen=True)
class SettlesInAThird(Condition):
    """The field has an amount after each third of a cycle. One leap is no leak."""

    field: Field[list[int]]
    slack: int

    def check(self, seen: Observation) -> Mismatch | None:
        if len(amounts := seen[self.field]) != 3:
            raise Malformed
        second, last = (after - before for before, after in pairwise(amounts))
        if min(second, last) <= self.slack:
            return None
        return Mismatch(
            f"at most {self.slack} more in the second or the last third of the cycles",
            f"{second} more, and then {last} more",
        )


def numbers_of(levels: Sequence[Data], level: int, size: Size, scalar: Scalar) -> list[Numbers]:
    """For each row. A level that is in rows may lack its last ones, if too many were distinct to send."""
    layout = struct.Struct(f"<{CHANNELS * size[0]}{SCALAR_CODES[scalar]}")
    if level >= len(levels):
        raise Malformed
    rows = rows_of(_well_formed(levels[level]), layout.size)
    if not isinstance(levels[level], Rows):
        _require_whole(rows, size)
    if len(rows) > size[1] * size[2] or any(len(row) != layout.size for row in rows):
        raise Malformed
    return map_rows(layout.unpack, rows)


def _well_formed(data: Data) -> Data:
    if isinstance(data, Rows) and not all(0 <= place < len(data.rows) for place in data.order):
        raise Malformed
    return data


def _require_whole(rows: Sequence[object], size: Size) -> None:
    if len(rows) != size[1] * size[2]:
        raise Malformed


class _Compared(NamedTuple):
    nearest: Numbers
    """The right row that is most like the actual one."""
    actual: Numbers
    wrong: Sequence[int]
    """Its texels that differ."""


def _compared(nearest: list[float], actual: Numbers) -> _Compared:
    """Wherever `actual` is right, `nearest` holds the very same number."""
    if nearest == list(actual):
        return _Compared(nearest, actual, ())
    pairs = enumerate(zip(nearest, actual, strict=True))
    return _Compared(nearest, actual, sorted({at // CHANNELS for at, (a, b) in pairs if a is not b}))


def _difference(rows: Sequence[_Compared], level: int, size: Size, scalar: Scalar) -> Mismatch | None:
    first = next((index for index, row in enumerate(rows) if row.wrong), None)
    if first is None:
        _require_whole(rows, size)
        return None
    (layer, y), x = divmod(first, size[1]), rows[first].wrong[0]
    place = f"texel ({x}, {y}) of layer {layer}" if size[2] > 1 else f"texel ({x}, {y})"
    if level:
        place += f" of level {level}"
    expected, found = (
        f"[{', '.join(f'{value:.4g}' if scalar == 'float' else str(value) for value in texel)}]"
        for texel in (numbers[x * CHANNELS :][:CHANNELS] for numbers in rows[first][:2])
    )
    images = None
    if scalar == "float" and prod(size) <= MOST_TEXELS_PICTURED:
        nearest, actual = [row.nearest for row in rows], [row.actual for row in rows]
        images = Images(size[0], _as_picture(nearest), _as_picture(actual))
    count = sum(len(row.wrong) for row in rows)
    return Mismatch(f"{expected} at {place}", f"{found} ({count} of {prod(size)} differ)", images)


def _as_picture(rows: Sequence[Numbers]) -> bytes:
    def as_bytes(row: Numbers) -> bytes:
        return bytes(round(min(value, 1) * 255) if value > 0 else 0 for value in row)

    return bytes(chain.from_iterable(map_rows(as_bytes, rows)))
