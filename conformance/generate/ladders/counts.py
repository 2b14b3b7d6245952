"""Many changes between two draws, and many resources at once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from math import isqrt

from conformance.generate.ladders.climber import Change, Climber, Definition
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import (
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Role,
    Update,
    UpdateArea,
)
from refmodel.resources.textures import CUBE_FACES

MOST_CHANGES = 130
RUNS = (5, 8, 9, 16, 17, 32, 33, 64, 65)
CROWD, CROWD_AT_A_LOSS = 300, 70
# How many resources of each size lie side by side, so that they fill several blocks of any likely heap.
HEAP = {3_000: 48, 50_000: 24, 220_000: 6}
# Changes lie on a line of this many cells. A texture's is folded into rows.
LINE, ROW = 400, 20
# In a large resource a cell has this many texels a side, or this many bytes.
CELL_SIDE, CELL_BYTES = 15, 1500
CELL_LAYERS = 5
STREAMED_FRAMES, FRAMES_BETWEEN_READS = 70, 17

Span = tuple[int, int]
LAYOUTS: dict[str, Callable[[int], Span]] = {
    "apart": lambda index: (3 * index, 1 + index % 2),
    "touching": lambda index: (2 * index, 2),
    "overlapping": lambda index: (2 * index, 3 + index % 3),
    "nested": lambda index: (index, 2 * (MOST_CHANGES - index)),
}


def changes(climber: Climber) -> Iterator[list[Step]]:
    """Each layout meets the top of the ladder, and the lower rungs are dealt out among them."""
    choices, roles = climber.choices, cycle(climber.roles)
    for has_rows in (True, False) if climber.roles else (True,):
        runs, styles = choices.shuffled(RUNS), cycle(choices.shuffled((False, True)))
        for number, layout in enumerate(["apart"] if climber.is_brief else ["apart", *LAYOUTS]):
            resource: Definition = climber.texture(ROW, LINE // ROW)
            if not has_rows:
                resource = climber.buffer(next(roles), 4 * LINE)
            resource = replace(resource, in_place=next(styles))
            steps: list[Step] = [resource, DrawResource("a")]
            # The first has the lower rungs alone, so that the other style meets its layout too.
            for count in (
                runs[::2]
                if number == 0 and not climber.is_brief
                else [*runs[2 * number - 1 :][:1], MOST_CHANGES]
            ):
                spans = list(map(LAYOUTS[layout], range(climber.offer.up_to("changes", count))))
                spans = choices.pick([spans, spans[::-1], choices.shuffled(spans), choices.shuffled(spans)])
                steps += [*(_change(climber, resource, *span, layout) for span in spans), DrawResource("a")]
            yield steps
    if not climber.is_brief:
        yield from _large_changes(climber)
        yield _spreading_changes(climber)


def _spreading_changes(climber: Climber) -> list[Step]:
    """Each lies outside the bounds of all before it, so none that is left out is made up for."""
    strip = climber.texture(LINE, 1)
    steps: list[Step] = [strip, DrawResource("a")]
    for count in RUNS[::2]:
        spans = map(LAYOUTS["apart"], range(climber.offer.up_to("changes", count)))
        steps += [*(_change(climber, strip, *span, "apart") for span in spans), DrawResource("a")]
    return steps


def _large_changes(climber: Climber) -> Iterator[list[Step]]:
    """Many changes that add up to much, and lie far apart: between two draws, then one in each frame."""
    choices, side = climber.choices, ROW * CELL_SIDE
    resources: list[Definition] = [climber.texture(side, side)]
    resources += [climber.buffer(role, LINE * CELL_BYTES) for role in climber.roles]
    resources += [climber.texture(45, 40, CELL_LAYERS, each) for each in climber.layered_dimensions]
    for resource in resources:
        cells = choices.shuffled(range(LINE))
        many = [
            _cell(climber, resource, cells.pop()) for _ in range(climber.offer.up_to("changes", MOST_CHANGES))
        ]
        steps: list[Step] = [resource, DrawResource("a", read=False), *many, DrawResource("a")]
        for frame in range(STREAMED_FRAMES):
            # Two frames in a row, since an engine may take turns between two copies.
            is_read = frame % FRAMES_BETWEEN_READS < 2 and frame > 1
            steps += [_cell(climber, resource, cells.pop()), DrawResource("a", read=is_read)]
        yield [*steps, DisposeResource("a")]


def _cell(climber: Climber, resource: Definition, index: int) -> Change:
    if isinstance(resource, DefineBuffer):
        return climber.part(resource, index / LINE, (index + 1) / LINE)
    row, column = divmod(index, ROW)
    x, y = column * resource.width // ROW, row * resource.height // ROW
    layer = climber.choices.below(CUBE_FACES if resource.dimension == "cube" else resource.layers)
    box = UpdateArea(x, y, max(resource.width // ROW, 1), max(resource.height // ROW, 1), layer, 1)
    return Update(resource.name, box, data=climber.seed())


def crowd(climber: Climber) -> Iterator[list[Step]]:
    yield _crowd(climber, CROWD)
    if not climber.is_brief:
        yield from (_heap(climber, role) for role in (None, *climber.roles))
    if climber.offer.has("loss"):
        resources = [
            climber.small(f"r{index}") for index in range(climber.offer.up_to("resources", CROWD_AT_A_LOSS))
        ]
        first = [step for each in resources for step in (each, DrawResource(each.name, read=False))]
        # The storage of those that go just before the loss must not come back from a pool.
        leaving, staying = resources[: len(resources) // 8], resources[len(resources) // 8 :]
        yield [
            *first,
            *(DisposeResource(each.name) for each in leaving),
            Lose(),
            Restore(),
            *(DrawResource(each.name) for each in staying),
            *(
                step
                for each in leaving
                for step in (replace(each, data=climber.seed()), DrawResource(each.name))
            ),
        ]


def _heap(climber: Climber, role: Role | None) -> list[Step]:
    """Buffers of the role, or else textures. Each is read once all have their places."""
    choices, resources = climber.choices, list[Definition]()
    sizes = [most for most, count in HEAP.items() for _ in range(count if role else count // 4)]
    for index, most in enumerate(sizes[: climber.offer.up_to("resources", len(sizes))]):
        size, name = choices.number(most // 2, most), f"r{index}"
        side = isqrt(size // BYTES_PER_TEXEL)
        resources.append(climber.buffer(role, size, name) if role else climber.texture(side, side, name=name))
    return [
        *(step for each in resources for step in (each, DrawResource(each.name, read=False))),
        *(DrawResource(each.name) for each in resources[::-1]),
        *(DisposeResource(each.name) for each in resources),
    ]


def _crowd(climber: Climber, size: int) -> list[Step]:
    choices, size = climber.choices, climber.offer.up_to("resources", size)
    steps: list[Step] = []
    waiting = [climber.small(f"r{index}") for index in range(size)]
    resources = list(waiting)
    while waiting:
        count = choices.pick((1, 1, 3, 40))
        group, waiting = waiting[:count], waiting[count:]
        steps += [*group, *(DrawResource(each.name, read=False) for each in group)]
    # Some leave a gap for a newcomer, and some change while the others push them aside.
    for index in choices.shuffled(range(size))[: size // 4]:
        if choices.chance(40):
            steps.append(DisposeResource(resources[index].name))
            resources[index] = climber.small(resources[index].name)
            steps.append(resources[index])
        else:
            steps.append(climber.some_part(resources[index]))
    steps += [DrawResource(each.name) for each in resources]
    if climber.offer.has("render-targets") and climber.offer.allows({"resources": size + 1}):
        for texture in [each for each in resources if isinstance(each, DefineTexture)][:1]:
            steps += [DefineTarget("t", texture.width, texture.height), DrawResource(texture.name, "t")]
    return [*steps, *(DisposeResource(each.name) for each in choices.shuffled(resources)[: size // 2])]


def _change(climber: Climber, resource: Definition, start: int, length: int, layout: str) -> Change:
    if isinstance(resource, DefineBuffer):
        start %= resource.length
        return climber.write(resource, start, min(length, resource.length - start))
    width, height = resource.width, resource.height
    y, x = divmod(start % (width * height), width)
    box = UpdateArea(x, y, min(length, width - x), 1)
    if layout == "overlapping":
        box = replace(box, height=min(2, height - y))
    elif layout == "nested":
        inset = start % max(min(width, height) // 2, 1)
        box = UpdateArea(inset, inset, width - 2 * inset, height - 2 * inset)
    return Update(resource.name, box, data=climber.seed())
