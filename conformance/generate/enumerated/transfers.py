"""Copies and read-back, of each resource that has them, before and after it is drawn and changed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from conformance.generate.enumerated import resources
from conformance.generate.enumerated.resources import PLAIN, changes, redefinitions
from conformance.generate.enumerated.targets import DRAW, RESIZES, TARGETS, THROUGH, resized
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import (
    RGBA8,
    Close,
    Collect,
    Copy,
    DefineTexture,
    DisposeResource,
    DrawResource,
    ReadBack,
    Repeat,
    Update,
    UpdateArea,
)

LARGER = DefineTexture("b", 8, 6, data=2)
WHOLE, PART = Copy("b", "a"), Copy("b", "a", UpdateArea(1, 2, 3, 1), 4, 3)
INTO_TARGET = Copy("u", "t")
DRAW_COPY, READ = DrawResource("b"), ReadBack("a")
READABLE: list[resources.Definition] = [PLAIN, *resources.buffers()]


def content_scripts() -> Iterator[list[Step]]:
    for copy, one, other in product((WHOLE, PART), ([], [DRAW]), ([], [DRAW_COPY])):
        yield [PLAIN, LARGER, *one, *other, copy, DRAW_COPY, DRAW]
    drawn: list[Step] = [PLAIN, LARGER, DRAW, DRAW_COPY]
    for between in (Update("a", data=5), Update("b", data=5), DisposeResource("a")):
        yield [*drawn, WHOLE, between, DRAW_COPY]
    for name in "ab":
        yield [*drawn, Update(name, data=5), PART, DRAW_COPY]
    yield [*drawn, WHOLE, PART, DRAW_COPY, Copy("a", "b", UpdateArea(3, 2, 4, 2), 1), DRAW]
    yield [*drawn, PART, ReadBack("b")]
    for definition, in_place in product(READABLE, (False, True)):
        first = replace(definition, in_place=in_place)
        yield [first, DRAW, READ, *(step for each in changes(first) for step in (each, READ)), DRAW]
        yield [first, READ, DRAW]
        yield [first, DRAW, *(step for each in redefinitions(first) for step in (each, READ))]
        yield [first, DRAW, READ, Lose(), Restore(), DRAW, READ]
    yield [replace(PLAIN, width=65), DRAW, READ]
    yield from _of_targets()


def _of_targets() -> Iterator[list[Step]]:
    for target in TARGETS:
        start: list[Step] = [PLAIN, DRAW, target, THROUGH]
        other, shown = replace(target, name="u", samples=1), DrawResource("u")
        yield [*start, other, INTO_TARGET, shown, Update("a"), THROUGH, shown, INTO_TARGET, shown]
        if target.format == RGBA8:
            read = ReadBack("t")
            yield [*start, read, Update("a"), THROUGH, read]
            yield [*start, *(step for size in RESIZES for step in (*resized(target, *size), THROUGH, read))]
            yield [replace(PLAIN, width=65), DRAW, replace(target, width=65), THROUGH, read]


def lifetime_scripts() -> Iterator[list[Step]]:
    target = TARGETS[0]
    start: list[Step] = [PLAIN, target, THROUGH]
    scripts: list[list[Step]] = [
        [PLAIN, LARGER, DRAW, Repeat([PART, DRAW_COPY]), DisposeResource("a"), Collect(), DRAW_COPY],
        [*start, replace(target, name="u"), Repeat([INTO_TARGET, DrawResource("u")])],
        [*start, Repeat([ReadBack("t")]), DisposeResource("t"), Collect()],
    ]
    for each in READABLE:
        scripts.append([each, DRAW, Repeat([READ]), DisposeResource("a"), Collect()])
    return ([*steps, Close()] for steps in scripts)
