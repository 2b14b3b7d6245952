"""Conditions on numbers, words and regions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from refmodel.core import observations as fields
from refmodel.core.expectations import Condition, Mismatch, show
from refmodel.core.observations import AnyField, Field, Observation, Seen
from refmodel.core.region import Box, Region, bounding_box, is_inside


@dataclass(frozen=True)
class Equals(Condition, Generic[Seen]):
    field: Field[Seen]
    value: Seen

    def holds(self, seen: Observation) -> bool:
        return seen[self.field] == self.value

    def expected(self) -> str:
        return show(self.value)


@dataclass(frozen=True)
class OneOf(Condition, Generic[Seen]):
    field: Field[Seen]
    values: Sequence[Seen]

    def holds(self, seen: Observation) -> bool:
        return seen[self.field] in self.values

    def expected(self) -> str:
        return " or ".join(map(show, self.values))


@dataclass(frozen=True)
class AtLeast(Condition):
    field: Field[int]
    least: int

    def holds(self, seen: Observation) -> bool:
        return seen[self.field] >= self.least

    def expected(self) -> str:
        return f"a whole number ≥ {self.least}"


@dataclass(frozen=True)
class AtMost(Condition):
    field: Field[int]
    most: int

    def holds(self, seen: Observation) -> bool:
        return 0 <= seen[self.field] <= self.most

    def expected(self) -> str:
        return f"at most {self.most}"


class NotNull(Condition):
    def holds(self, seen: Observation) -> bool:
        return seen[self.field] is not None

    def expected(self) -> str:
        return "not null"


@dataclass(frozen=True)
class Contains(Condition):
    text: str

    def holds(self, seen: Observation) -> bool:
        actual = seen[self.field]
        return isinstance(actual, str) and self.text in actual

    def expected(self) -> str:
        return f"text with {show(self.text)}" if self.text else "a refusal"


@dataclass(frozen=True)
class StartsWith(Condition):
    items: Sequence[object]

    def check(self, seen: Observation) -> Mismatch | None:
        return _unless_same(self.items, seen[self.field][: len(self.items)])


@dataclass(frozen=True)
class SameAsStep(Condition):
    step: int

    def check(self, seen: Observation) -> Mismatch | None:
        return _unless_same(seen.at(self.step)[self.field], seen[self.field])


@dataclass(frozen=True)
class SameAsField(Condition):
    other: AnyField

    def check(self, seen: Observation) -> Mismatch | None:
        return _unless_same(seen[self.other], seen[self.field])


@dataclass(frozen=True)
class Balanced(Condition):
    field: Field[tuple[int, int, int, int]]

    def check(self, seen: Observation) -> Mismatch | None:
        _, total, buffer, texture = counters = seen[self.field]
        added = (fields.CALLS, fields.BYTES, fields.BUFFER_BYTES, fields.TEXTURE_BYTES)
        fallen = [field.name for field in added if seen[field] < 0]
        if min(counters) < 0 or total != buffer + texture:
            adds_up = seen[fields.BYTES] == seen[fields.BUFFER_BYTES] + seen[fields.TEXTURE_BYTES]
            return Mismatch(self.expected(), show(counters), is_inherited=adds_up and not fallen)
        return Mismatch("no counter falls", f"{fallen[0]} fell") if fallen else None

    def expected(self) -> str:
        return "whole [calls, bytes, buffer, texture] with bytes = buffer + texture"


@dataclass(frozen=True)
class IdAfterStep(Condition):
    field: Field[str]
    step: int | None

    def check(self, seen: Observation) -> Mismatch | None:
        actual = seen[self.field]
        if (number := _number_in(actual)) is None:
            return Mismatch(self.expected(), show(actual))
        if self.step is None:
            return None
        earlier = seen.at(self.step)[self.field]
        is_later = (earlier_number := _number_in(earlier)) is not None and number > earlier_number
        return None if is_later else Mismatch(f"an id after {earlier}", show(actual))

    def expected(self) -> str:
        return '"texture-<n>"'


@dataclass(frozen=True)
class NullOrCovers(Condition):
    field: Field[Region | None]
    region: Region
    width: int
    height: int

    def holds(self, seen: Observation) -> bool:
        if (given := seen[self.field]) is None:
            return True
        if not is_inside(given, self.width, self.height, layers=1):
            return False
        if not self.region.width:
            return not (given.width and given.height)
        return bounding_box([given, self.region]) == given

    def expected(self) -> str:
        if not self.region.width:
            return "an empty region, or null"
        return f"null, or a region inside the texture that covers {show(self.region)}"


@dataclass(frozen=True)
class NullOrCoversLayers(Condition):
    field: Field[Box | None]
    first: int
    last: int
    layers: int

    def holds(self, seen: Observation) -> bool:
        given = seen[self.field]
        return given is None or (
            0 <= given.z <= self.first and self.last < given.z + given.layers <= self.layers
        )

    def expected(self) -> str:
        return f"null, or a region inside the texture that covers layers {self.first} to {self.last}"


@dataclass(frozen=True)
class WithinDirtyRegion(Condition):
    field: Field[int]
    bounding_box_bytes: int

    def check(self, seen: Observation) -> Mismatch | None:
        limit = seen[fields.DIRTY_BYTES] if seen.has(fields.DIRTY_BYTES) else self.bounding_box_bytes
        if limit is None:
            return None
        if seen[fields.REALLOCATED]:
            return Mismatch("the same storage", "new storage")
        if seen[self.field] <= limit:
            return None
        return Mismatch(f"at most {limit}, the bytes of the dirty region", show(seen[self.field]))


@dataclass(frozen=True)
class Grants(Condition):
    field: Field[float]
    requested: int
    may_be_dropped: bool

    def check(self, seen: Observation) -> Mismatch | None:
        actual, least = seen[self.field], min(self.requested, seen[fields.MAX_ANISOTROPY])
        if least <= actual <= self.requested or (self.may_be_dropped and actual == 1):
            return None
        return Mismatch(f"{least:g}{' or 1' * (self.may_be_dropped and least > 1)}", f"{actual:g}")


def _unless_same(expected: object, actual: object) -> Mismatch | None:
    return None if actual == expected else Mismatch(show(expected), show(actual))


def _number_in(id: str) -> int | None:
    found = re.fullmatch(r"texture-([0-9]{1,100})", id)
    return int(found[1]) if found else None
