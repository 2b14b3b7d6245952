"""Sorts a run's failures into symptoms: those of one clause and field that seem to have one trigger."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from conformance.causes.grouping import Group, Table, split
from conformance.causes.traits import CORNER_CASES, Traits, subject_of, traits_of
from conformance.files.programs import Program
from conformance.judge.compare import ERROR_FIELDS, Violation

# The few very long programs would otherwise outvote all the rest.
MOST_PASSING_STEPS = 60
MOST_VOTES_OF_A_PROGRAM = 3
MOST_VOTES_OF_CALLS = 8
MESSAGE_LENGTH = 40


class Sighting(NamedTuple):
    trial: int
    """Its place among the programs that were run."""
    violation: Violation


class Judged(NamedTuple):
    """A program, with what happened on all the bindings that ran it."""

    program: Program
    steps: int
    """How many were judged."""
    sightings: list[Sighting]


@dataclass(frozen=True, eq=False)
class Symptom:
    profile: str
    clause: str
    field: str
    group: Group
    sightings: dict[int, Sighting]
    """By row of the group's table."""
    aftermath: int
    """The rows from each of its failures to the end of that program."""
    field_aftermath: int
    """The same for all failures of its field."""

    @cached_property
    def best(self) -> Sighting:
        """The one to shrink: ordinary if possible, and then short."""
        rows = self.group.table.rows

        def drawback(row: int) -> tuple[int, int]:
            return len(rows[row] & CORNER_CASES), self.sightings[row].violation.step

        return self.sightings[min(self.sightings, key=drawback)]

    def where(self, is_kept: Callable[[Traits], bool]) -> "Symptom | None":
        """With only those of its failures."""
        own = {row: each for row, each in self.sightings.items() if is_kept(self.group.table.rows[row])}
        return replace(self, group=replace(self.group, failed=tuple(own)), sightings=own) if own else None


def manner_of(violation: Violation) -> Traits:
    """The traits that a failure has besides those of its step."""
    return manner(violation.field, *violation.mismatch[:2])


def manner(field: str, expected: str, actual: str) -> Traits:
    if field in ERROR_FIELDS and actual != "null":
        return frozenset({"says " + re.sub(r"0x\w+|\d+", "#", actual)[:MESSAGE_LENGTH]})
    numbers = [re.findall(r"-?\d+", text) for text in (expected, actual)]
    if all(len(each) == 1 for each in numbers):
        return frozenset({"too high" if int(numbers[0][0]) < int(numbers[1][0]) else "too low"})
    return frozenset()


def symptoms_of(programs: Sequence[Judged]) -> Iterator[Symptom]:
    """The programs are of one profile, and most have passed."""
    steps = _Steps(programs)
    for field, sightings in steps.sightings.items():
        table, votes = steps.table, steps.votes[field]
        actions = {trait for row in sightings for trait in table.rows[row] if trait.startswith("op=")} or {
            "call"
        }
        exposed = _union(table.having[action] for action in actions) & steps.judged & ~steps.unjudged[field]
        parts = split(Group(table, tuple(sorted(votes)), exposed | _union(1 << row for row in sightings)))
        owners = {row: part for part in parts for row in part.failed}
        by_clause: defaultdict[tuple[int, str], dict[int, Sighting]] = defaultdict(dict)
        for row, seen in sightings.items():
            part = owners.get(row) or min(parts, key=lambda part: len(part.common - table.rows[row]))
            for sighting in seen.values():
                by_clause[parts.index(part), sighting.violation.clause][row] = sighting
        field_aftermath = steps.after(sightings)
        for (number, clause), own in by_clause.items():
            group = replace(parts[number], failed=tuple(own))
            yield Symptom(
                programs[0].program["profile"], clause, field, group, own, steps.after(own), field_aftermath
            )


class _Steps:
    def __init__(self, programs: Sequence[Judged]) -> None:
        self.judged = 0
        self.unjudged: defaultdict[str, int] = defaultdict(int)
        """By field: once it has failed, it is not judged again for that subject."""
        self.sightings: defaultdict[str, defaultdict[int, dict[str, Sighting]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        """By field, row and clause."""
        self.votes: defaultdict[str, set[int]] = defaultdict(set)
        self.ends: dict[int, int] = {}
        rows: list[Traits] = []
        for each in programs:
            judged = min(each.steps, MOST_PASSING_STEPS)
            length = max([judged, *(sighting.violation.step + 1 for sighting in each.sightings)])
            self.judged |= (1 << judged) - 1 << len(rows)
            self._note(each, len(rows), judged, length)
            rows += islice(traits_of(each.program), length)
        self.table = Table(rows)

    def after(self, failed: Iterable[int]) -> int:
        return _union((1 << self.ends[row]) - (1 << row) for row in failed)

    def _note(self, judged: Judged, start: int, passing: int, length: int) -> None:
        steps, counts = judged.program["steps"], Counter[str]()
        for sighting in judged.sightings:
            clause, index, field, _ = sighting.violation
            row, is_call = start + index, "call" in steps[index]
            counts[field] += row not in self.sightings[field]
            self.sightings[field][row].setdefault(clause, sighting)
            self.ends[row] = start + length
            if counts[field] <= (MOST_VOTES_OF_CALLS if is_call else MOST_VOTES_OF_A_PROGRAM):
                self.votes[field].add(row)
            later = [] if is_call else range(index + 1, passing)
            alike = (each for each in later if subject_of(steps[each]) == subject_of(steps[index]))
            self.unjudged[field] |= _union(1 << each for each in alike) << start


def _union(sets: Iterator[int]) -> int:
    steps = 0
    for each in sets:
        steps |= each
    return steps
