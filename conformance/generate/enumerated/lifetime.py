"""Every kind of resource, through each way to replace its storage or give it up."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate.enumerated import resources, targets, transfers
from conformance.generate.enumerated.resources import PLAIN, changes, redefinitions, texture
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import (
    Close,
    Collect,
    DisposeResource,
    DrawResource,
    Repeat,
    Sampling,
    SetSampling,
)

DRAW, DISPOSE = DrawResource("a"), DisposeResource("a")


def scripts() -> Iterator[list[Step]]:
    """A slow leak lies in what all kinds share, so only these few cycles always run to their end."""
    for definition in (PLAIN, resources.buffers()[0]):
        larger, smaller, _ = redefinitions(definition)
        yield [Repeat([definition, DRAW, DISPOSE]), Close()]
        yield [definition, DRAW, Repeat([next(changes(definition)), DRAW]), Close()]
        yield [definition, DRAW, Repeat([larger, DRAW, smaller, DRAW]), Close()]
    for definition in resources.buffers()[1:]:
        yield [Repeat([definition, DRAW, DISPOSE]), Close()]
    for definition in (PLAIN, replace(PLAIN, source="canvas"), resources.buffers()[0]):
        yield [definition, DRAW, Close(collect=True)]
    yield from targets.lifetime_scripts()
    yield from transfers.lifetime_scripts()
    for steps in _scripts():
        yield [
            replace(step, brief=True) if isinstance(step, Repeat) and Lose() not in step.steps else step
            for step in steps
        ]


def _scripts() -> Iterator[list[Step]]:
    sources = [each for each in resources.of_each_source() if not (each.flip_y or each.premultiply)]
    common: list[resources.Definition] = [*resources.of_each_shape()[:-1], *sources, *resources.buffers()]
    for definition in resources.of_each_kind(with_formats=True):
        collection = [Collect()] if definition in common else []
        yield [Repeat([definition, DRAW, DISPOSE]), *collection, definition, DRAW, Close()]
    for definition in common:
        larger, smaller, _ = redefinitions(definition)
        yield [definition, DRAW, Repeat([next(changes(definition)), DRAW]), Close()]
        yield [definition, DRAW, Repeat([larger, DRAW, smaller, DRAW]), DISPOSE, Collect(), Close()]
        other, both = replace(definition, name="b"), [DRAW, DrawResource("b")]
        yield [definition, other, *both, DISPOSE, DrawResource("b"), DisposeResource("b"), Close()]
    for script in _textures(), _shared_sources(), _losses():
        yield from ([*steps, Close()] for steps in script)


def _textures() -> Iterator[list[Step]]:
    in_place = replace(PLAIN, in_place=True)
    yield [Repeat([PLAIN, DISPOSE]), Collect(), PLAIN]
    yield [in_place, DRAW, Repeat([next(changes(PLAIN)), DRAW]), DISPOSE, Collect()]
    yield [Repeat([PLAIN, DRAW, next(changes(PLAIN)), DISPOSE]), Collect()]
    for other in (
        texture("rgba8unorm-srgb"),
        texture("r8unorm"),
        texture(mipmaps="generated"),
        replace(PLAIN, data=2),
    ):
        yield [PLAIN, Repeat([other, DRAW, PLAIN, DRAW])]
    yield [PLAIN, Repeat([SetSampling("a", Sampling("linear")), DRAW, SetSampling("a", Sampling()), DRAW])]
    yield [
        PLAIN,
        replace(PLAIN, name="b", data=2),
        DRAW,
        DrawResource("b"),
        DISPOSE,
        Collect(),
        DrawResource("b"),
    ]


def _shared_sources() -> Iterator[list[Step]]:
    for first in (PLAIN, replace(PLAIN, source="canvas"), replace(PLAIN, source="image")):
        second = replace(first, name="b", source_of="a")
        for gone, kept in ("ab", "ba"):
            yield [
                first,
                second,
                DRAW,
                DrawResource("b"),
                DisposeResource(gone),
                DrawResource(kept),
                Collect(),
                DrawResource(kept),
            ]
        yield [Repeat([first, second, DRAW, DrawResource("b"), DISPOSE, DisposeResource("b")]), Collect()]


def _losses() -> Iterator[list[Step]]:
    for definition in (PLAIN, resources.buffers()[0]):
        yield [definition, DRAW, Repeat([Lose(), Restore(), DRAW]), DISPOSE, Collect()]
        yield [definition, DRAW, Lose(), Restore(), DRAW, Repeat([DISPOSE, definition, DRAW])]
        yield [Repeat([definition, DRAW, Lose(), DISPOSE, Restore()]), Collect()]
        yield [definition, Lose(), DRAW, Restore(), DRAW, DISPOSE, Collect()]
