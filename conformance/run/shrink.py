"""Shrinks a program as data, with no strategy behind it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from conformance.files.programs import Program
from conformance.files.spec import ENGINE_PROFILES
from conformance.run.rungs import complete
from refmodel import count_call

# Dropping one of these changes which call is made, or leaves a value that means nothing.
ESSENTIAL_KEYS = frozenset({"op", "call", "args", "texture", "name", "$", "length", "items", "brief"})
LONGEST_SPELT_RUN = 3
MOST_BYTES_ALLOCATED = 1 << 24

Lower = Callable[[int], Iterable[int]]


class OutOfBudget(Exception):
    """Raised by `attempt` to end the search."""


def shrink(program: Program, attempt: Callable[[Program], Program | None]) -> Program:
    """`attempt` gives None for a candidate that no longer fails, and otherwise the part of it that does."""
    tried = {repr(program)}

    def improve(candidates: Callable[[list[Any]], Iterator[list[Any]]]) -> bool:
        nonlocal program
        for steps in candidates(program["steps"]):
            if program["profile"] in ENGINE_PROFILES:
                steps = complete(steps)
            candidate = program | {"steps": steps}
            if steps and repr(candidate) not in tried:
                tried.add(repr(candidate))
                if smaller := attempt(candidate):
                    program = smaller
                    return True
        return False

    with suppress(OutOfBudget):
        simpler, a_little_simpler = partial(_simpler_items, _leaps), partial(_simpler_items, _paces)
        while (
            improve(_fewer_steps) or improve(_merged_sources) or improve(simpler) or improve(a_little_simpler)
        ):
            pass
    return program


def _fewer_steps(steps: list[Any]) -> Iterator[list[Any]]:
    """The last step is the one that fails, so it stays."""
    *before, last = steps
    yield [last]
    for key in {"texture", "name"} & last.keys():
        yield [step for step in steps if step.get(key, last[key]) == last[key]]
    yield [*(step for step in before if step.get("op") != last.get("op")), last]
    yield from _runs_as_repeats(steps)
    yield from ([*fewer, last] for fewer in _without_a_run(before))
    # A loss goes with its restore, an edit with its announcement.
    for start in range(len(before) - 1):
        yield [*before[:start], *before[start + 2 :], last]


def _without_a_run(items: list[Any]) -> Iterator[list[Any]]:
    """The longest runs first."""
    size = len(items)
    while size:
        for end in range(len(items), 0, -size):
            yield [*items[: max(end - size, 0)], *items[end:]]
        size //= 2


def _runs_as_repeats(steps: list[Any]) -> Iterator[list[Any]]:
    """Often only the number of announcements matters, and at most the first one's region."""
    start = 0
    for operation, group in groupby(steps, lambda step: step.get("op")):
        run = list(group)
        if operation in ("mark", "edit") and len(run) > LONGEST_SPELT_RUN:
            repeated = run[-1] | {"times": sum(step.get("times", 1) for step in run[1:])}
            yield [*steps[:start], run[0], repeated, *steps[start + len(run) :]]
        start += len(run)


def _merged_sources(steps: list[Any]) -> Iterator[list[Any]]:
    """A texture may as well be made with the source that it gets later."""
    for index, step in enumerate(steps):
        for first, made in enumerate(steps[:index]):
            if made.get("op") == "create" and "source" in made and made["texture"] == step.get("sourceOf"):
                own = {key: value for key, value in step.items() if key != "sourceOf"} | {
                    "source": made["source"]
                }
                yield [*steps[:index], own, *steps[index + 1 :]]
            if (
                made.get("op") == "create"
                and step.get("op") == "assign"
                and made["texture"] == step["texture"]
            ):
                yield [*steps[:first], step | {"op": "create"}, *steps[index + 1 :]]


def _leaps(number: int) -> Iterable[int]:
    return 0, 1, number // 2


def _paces(number: int) -> Iterable[int]:
    """They come last, since one number that creeps down would use up the attempts of all the others."""
    return (
        (number - (number >> shift) for shift in range(2, number.bit_length()))
        if number > 3
        else [number - 1]
    )


def _simpler_items(lower: Lower, items: list[Any]) -> Iterator[list[Any]]:
    for index, item in enumerate(items):
        for simpler in _simpler(lower, item):
            yield [*items[:index], simpler, *items[index + 1 :]]


def _simpler(lower: Lower, value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        for key in value:
            if not _is_essential(key, value):
                yield {other: member for other, member in value.items() if other != key}
        for key, member in value.items():
            if key in ("passes", "dynamic", "sample", "steps", "layers") and isinstance(member, list):
                yield from (value | {key: fewer} for fewer in _without_one(member))
            if key == "sprites":
                yield from (value | {key: fewer} for fewer in _without_a_run(member))
            yield from (value | {key: simpler} for simpler in _simpler(lower, member))
    elif isinstance(value, list):
        yield from _simpler_items(lower, value)
    elif type(value) is int and value > 0:
        yield from (smaller for smaller in dict.fromkeys(lower(value)) if smaller < value)


def _is_essential(key: str, owner: dict[str, Any]) -> bool:
    if key == "unbound" and "call" in owner:
        # With a destination, the driver would really allocate what a huge call counts.
        return count_call(owner).bytes > MOST_BYTES_ALLOCATED
    return key in ESSENTIAL_KEYS or (key in ("format", "source") and "name" not in owner)


def _without_one(items: list[Any]) -> Iterator[list[Any]]:
    for index, item in enumerate(items):
        yield [*items[:index], *items[index + 1 :]]
        if isinstance(item, list):
            yield from ([*items[:index], fewer, *items[index + 1 :]] for fewer in _without_one(item))
