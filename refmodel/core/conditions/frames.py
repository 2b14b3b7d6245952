"""The condition on the pixels of a frame, which also says what is wrong with them in words."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from operator import le

from refmodel.core.expectations import Condition, Images, Mismatch
from refmodel.core.observations import STYLES, Field, Malformed, Observation
from refmodel.core.pixels import LIGHT, OPAQUE, RowRange, clamped, encoded, with_alphas
from refmodel.core.rows import Data, Rows, map_rows, rows_of

SIDE_PICTURED = 256
# A wrong conversion rounds in its own way.
LIKENESS_STEPS = 3


@dataclass(frozen=True)
class Place:
    """The part of a frame that a sprite covers."""

    x: int
    y: int
    width: int
    height: int
    label: str
    style: int = 0
    alphas: Sequence[bytes] = ()
    """For each row, if it is translucent."""

    def has(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


@dataclass(frozen=True)
class ShowsFrame(Condition):
    since = "1.2"

    field: Field[Data]
    rows: Sequence[RowRange]
    places: Sequence[Place]
    """The whole frame comes first. A pixel belongs to the last that has it."""
    judged: Sequence[int]
    """The places whose pixels count."""

    def check(self, seen: Observation) -> Mismatch | None:
        actual = self.actual_rows(seen)
        wrong = map_rows(_wrong_columns, self.rows, actual)
        if not any(wrong):
            if len(actual) < len(self.rows):
                raise Malformed
            return None
        if not (first := self.first_wrong(wrong)):
            return None
        x, y, place = first
        row = self.rows[y].part(x, x + 1)
        expected, found = _nearest(row, actual[y][4 * x : 4 * x + 4])[:3], actual[y][4 * x : 4 * x + 3]
        count, frame = sum(map(len, wrong)), self.places[0]
        return Mismatch(
            f"{list(expected)} at pixel ({x}, {y}), in {place.label}{_style_of(place, seen)}",
            f"{list(found)} ({count} of {frame.width * frame.height} differ){self._likeness(actual, place)}",
            self._images(actual, x, y),
        )

    def actual_rows(self, seen: Observation) -> list[bytes]:
        """A frame that is in rows may lack its last ones, if too many were distinct to send."""
        data, row_bytes = seen[self.field], len(self.rows[0].lows)
        if isinstance(data, Rows) and not all(0 <= place < len(data.rows) for place in data.order):
            raise Malformed
        rows = rows_of(data, row_bytes)
        if len(rows) > len(self.rows) or any(len(row) != row_bytes for row in rows):
            raise Malformed
        if len(rows) < len(self.rows) and not isinstance(data, Rows):
            raise Malformed
        return rows

    def first_wrong(self, wrong: Sequence[Sequence[int]]) -> tuple[int, int, Place] | None:
        owners, judged = [bytes(self.places[0].width)] * len(wrong), set(self.judged)
        for index, place in enumerate(self.places):
            mark, rows = bytes([index in judged]) * place.width, slice(place.y, place.y + place.height)
            owners[rows] = [row[: place.x] + mark + row[place.x + place.width :] for row in owners[rows]]
        for y, columns in enumerate(wrong):
            if any(owners[y]) and (x := next((x for x in columns if owners[y][x]), None)) is not None:
                return x, y, next(each for each in reversed(self.places) if each.has(x, y))
        return None

    def _likeness(self, actual: list[bytes], place: Place) -> str:
        for noun, own in (("the sprite", place), ("the frame", self.places[0])):
            rows, left, right = slice(own.y, own.y + own.height), own.x, own.x + own.width
            expected = map_rows(lambda row, span=(left, right): row.part(*span), self.rows[rows])
            found = map_rows(lambda row, span=slice(4 * left, 4 * right): row[span], actual[rows])
            if not any(map_rows(_wrong_columns, [row.widened(LIKENESS_STEPS) for row in expected], found)):
                return ": it is only a little off"
            for words, guess in _guesses(expected, own.alphas):
                if not any(map_rows(_wrong_columns, guess, found)):
                    return f": {'the frame' if own is self.places[0] else noun} {words}"
        return ""

    def _images(self, actual: list[bytes], x: int, y: int) -> Images:
        """Of a large frame, the part that has the pixel."""
        left, top = x // SIDE_PICTURED * SIDE_PICTURED, y // SIDE_PICTURED * SIDE_PICTURED
        rows = slice(top, top + SIDE_PICTURED)
        found = map_rows(lambda row: row[4 * left :][: 4 * SIDE_PICTURED], actual[rows])
        ranges = map_rows(lambda row: row.part(left, left + SIDE_PICTURED), self.rows[rows])
        expected = b"".join(map_rows(_nearest, ranges, found))
        return Images(len(found[0]) // 4, with_alphas(expected, OPAQUE), with_alphas(b"".join(found), OPAQUE))


@lru_cache(256)
def _wrong_columns(row: RowRange, actual: bytes) -> Sequence[int]:
    if all(map(le, row.lows, actual)) and all(map(le, actual, row.highs)):
        return ()
    channels = enumerate(zip(row.lows, actual, row.highs, strict=True))
    return list(dict.fromkeys(at // 4 for at, (low, found, high) in channels if not low <= found <= high))


def _nearest(row: RowRange, actual: bytes) -> bytes:
    """A right pixel as it is, and the middle of its range for a wrong one."""
    nearest = bytearray(actual)
    for x in _wrong_columns(row, actual):
        nearest[4 * x : 4 * x + 4] = map(_middle, *row.part(x, x + 1))
    return bytes(nearest)


def _middle(low: int, high: int) -> int:
    """A range that is cut off at black or white was about that."""
    if low == 0 and high <= LIKENESS_STEPS:
        return 0
    if high == OPAQUE and low >= OPAQUE - LIKENESS_STEPS:
        return OPAQUE
    return (low + high) // 2


def _style_of(place: Place, seen: Observation) -> str:
    with suppress(Malformed):
        if (styles := seen[STYLES]) and place.label.startswith("sprite"):
            return f", in the style {styles[place.style % len(styles)]:.40}"
    return ""


def _guesses(rows: list[RowRange], alphas: Sequence[bytes]) -> Iterator[tuple[str, list[RowRange]]]:
    """What the rows would be after each common mistake."""

    def changed(change: Callable[..., bytes], *others: Sequence[bytes]) -> list[RowRange]:
        def of_row(row: RowRange, *own: bytes) -> RowRange:
            lows, highs = (with_alphas(change(ends, *own), ends[3::4]) for ends in row)
            return RowRange(lows, highs).widened(LIKENESS_STEPS)

        return map_rows(of_row, rows, *others)

    yield "is black", changed(lambda row: bytes(len(row)))
    yield "is upside down", rows[::-1]
    yield "is mirrored", changed(lambda row: memoryview(row).cast("I")[::-1].tobytes())
    yield "has red and blue swapped", changed(_swizzled)
    yield "was decoded from sRGB, and not encoded again", changed(lambda row: row.translate(_DECODED))
    yield "was encoded to sRGB, but never decoded", changed(lambda row: row.translate(_ENCODED))
    if alphas:
        yield "is premultiplied twice", changed(lambda row, own: _times_alpha(row, own, 1), alphas)
        yield "is not premultiplied", changed(lambda row, own: _times_alpha(row, own, -1), alphas)


def _swizzled(row: bytes) -> bytes:
    swapped = bytearray(row)
    swapped[0::4], swapped[2::4] = row[2::4], row[0::4]
    return bytes(swapped)


def _times_alpha(row: bytes, alphas: bytes, power: int) -> bytes:
    return bytes(clamped(each * (max(alphas[at // 4], 1) / OPAQUE) ** power) for at, each in enumerate(row))


_DECODED = bytes(clamped(255 * each) for each in LIGHT)
_ENCODED = bytes(clamped(encoded(each / 255)) for each in range(256))
