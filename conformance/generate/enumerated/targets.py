"""Every kind of render target, through its life."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import get_args

from conformance.generate.enumerated.resources import PLAIN
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import (
    RGBA8,
    Close,
    Collect,
    DefineTarget,
    DisposeResource,
    DrawResource,
    Repeat,
    TargetFormat,
    Update,
)

DRAW, THROUGH, DISPOSE = DrawResource("a"), DrawResource("a", through="t"), DisposeResource("t")
TARGETS = [
    DefineTarget("t", PLAIN.width, PLAIN.height, format, depth, 4 if is_multisampled else 1)
    for format, depth, is_multisampled in product(get_args(TargetFormat), (False, True), (False, True))
]
# A row of the last is longer than WebGPU's 256 bytes.
RESIZES = (7, 3), (2, 3), (2, 5), (65, 2)


def content_scripts() -> Iterator[list[Step]]:
    for target in TARGETS:
        start: list[Step] = [PLAIN, DRAW, target, THROUGH]
        yield [*start, Update("a"), THROUGH, DRAW, DISPOSE, target, THROUGH]
        yield [*start, Lose(), Restore(), DRAW, THROUGH]
        yield [*start, Lose(), DISPOSE, target, Restore(), DRAW, THROUGH]
        yield [*start, Lose(), THROUGH, Restore(), DRAW, THROUGH]
        yield [*start, *(step for size in RESIZES for step in (*resized(target, *size), THROUGH))]
        yield [PLAIN, DRAW, replace(target, width=2), target, THROUGH]
        if target.format != RGBA8:
            yield [replace(PLAIN, format=target.format), DRAW, target, THROUGH]


def resized(target: DefineTarget, width: int, height: int) -> list[Step]:
    """With a texture to match."""
    return [replace(PLAIN, width=width, height=height), DRAW, replace(target, width=width, height=height)]


def lifetime_scripts() -> Iterator[list[Step]]:
    """A target has framebuffers, so its cycles run to their end, where those are counted."""
    wider = replace(PLAIN, name="b", width=7)
    for target in TARGETS:
        is_brief = target.format != RGBA8
        resizes = [replace(target, width=wider.width), DrawResource("b", through="t"), target, THROUGH]
        yield [PLAIN, Repeat([target, THROUGH, DISPOSE], is_brief), Collect(), target, THROUGH, Close()]
        yield [PLAIN, wider, target, Repeat(resizes, is_brief), Close()]
        yield [Repeat([target, DISPOSE], brief=True), Close()]
        yield [PLAIN, target, Repeat([THROUGH], brief=True), Close()]
    plain = TARGETS[0]
    yield [
        PLAIN,
        replace(PLAIN, name="b"),
        plain,
        THROUGH,
        DisposeResource("a"),
        DrawResource("b", "t"),
        Close(),
    ]
    yield [PLAIN, plain, DRAW, THROUGH, DISPOSE, DRAW, Close()]
    yield [PLAIN, plain, Repeat([THROUGH, Lose(), Restore()]), THROUGH, Close()]
