"""The data that an engine may take a short cut for: zeros, one colour, and what it has seen before."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from conformance.generate.ladders.climber import Change, Climber, Definition
from conformance.generate.ladders.sizes import LARGE
from refmodel.core.steps import Step
from refmodel.resources.steps import DefineBuffer, DisposeResource, DrawResource, Idle, ResourceStep

DRAW = DrawResource("a")
FRAMES_IN_FLIGHT = 9
LARGE_BYTES = 1_200_000


def repeated_data(climber: Climber) -> Iterator[list[Step]]:
    resources: list[Definition] = [climber.texture(5, 3), climber.texture(45, 30), climber.texture(150, 115)]
    for role in climber.roles:
        resources += [climber.buffer(role, 96), climber.buffer(role, 70_000)]
    for resource in resources:
        for each, script in zip(
            climber.choices.shuffled(climber.in_both_styles(resource)), (_plain, _again), strict=True
        ):
            yield script(climber, each)
        yield _alike(climber, resource)
    large: list[Definition] = [
        climber.texture(*LARGE),
        *(climber.buffer(role, LARGE_BYTES) for role in climber.roles[:1]),
    ]
    for resource in large:
        whole = climber.whole(resource)
        nearly = replace(whole, spot=_somewhere(climber, resource))
        yield _drawn([resource, whole, nearly, replace(whole, fill="zeros"), replace(nearly, fill="zeros")])


def _plain(climber: Climber, resource: Definition) -> list[Step]:
    """Zeros follow noise, both in one resource and in one that may get its storage."""
    whole, part = climber.whole(resource), climber.part(resource, 0.3, 0.8)
    zeros, solid = replace(resource, fill="zeros"), replace(whole, fill="solid")
    changes = [
        *(replace(part, fill="zeros"), replace(whole, fill="zeros"), replace(part, fill="solid"), solid),
        *(replace(solid, spot=_somewhere(climber, resource)), replace(whole, fill="zeros", spot=-1), whole),
    ]
    # Storage may wait for the frames in flight before it is used again.
    in_flight = [Idle(FRAMES_IN_FLIGHT)] if climber.offer.allows({"idle-frames": FRAMES_IN_FLIGHT}) else []
    return [
        *_drawn([resource, *changes]),
        *(DisposeResource("a"), *in_flight, zeros, DRAW, part, DRAW, DisposeResource("a")),
        *_drawn([replace(zeros, spot=_somewhere(climber, resource))]),
    ]


def _again(climber: Climber, resource: Definition) -> list[Step]:
    """The same data comes again: at once, after other data, in another place, and but for one cell."""
    first, other = replace(climber.whole(resource), data=resource.data or 1), climber.whole(resource)
    near, far = (replace(climber.part(resource, start, start + 0.25), data=7) for start in (0, 0.5))
    changes: list[Change] = [first, other, first, near, first, near, far, other, near]
    for spot in (0, -1, _somewhere(climber, resource), _somewhere(climber, resource)):
        changes += [replace(other, spot=spot), other]
    # These two cancel out before any draw.
    return [*_drawn([resource, *changes]), first, other, DRAW, near, first, DRAW]


def _alike(climber: Climber, resource: Definition) -> list[Step]:
    """Twins may share storage, until one of them changes or goes."""
    twin, nearly = (
        replace(resource, name="b"),
        replace(resource, name="c", spot=_somewhere(climber, resource)),
    )
    steps = _drawn([resource, twin, nearly, climber.some_part(twin)])
    steps += [DRAW, *_drawn([replace(resource, name="d")]), DisposeResource("a"), DrawResource("d")]
    if not isinstance(resource, DefineBuffer):
        steps += _drawn([replace(resource, name="e", width=resource.height, height=resource.width)])
    return steps


def _somewhere(climber: Climber, resource: Definition) -> int:
    cells = resource.length if isinstance(resource, DefineBuffer) else resource.width * resource.height
    return climber.choices.below(cells)


def _drawn(steps: Iterable[ResourceStep]) -> list[Step]:
    return [each for step in steps for each in (step, DrawResource(step.name))]
