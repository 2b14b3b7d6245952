"""Every kind of resource through its changes, a redefinition and a loss, and after every other."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise, product
from typing import Any, get_args

from conformance.generate.enumerated import resources, targets, transfers
from conformance.generate.enumerated.resources import CHAINS, LAYERED, PER_AXIS, PLAIN, changes, texture
from conformance.generate.resources import fits
from refmodel.core.encodings import ENCODINGS
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.buffers import ELEMENTS
from refmodel.resources.steps import (
    RGBA8,
    DefineTexture,
    DisposeResource,
    DrawResource,
    ImageSource,
    ResourceStep,
    Sampling,
    SetSampling,
    Update,
    UpdateArea,
)
from refmodel.textures.source import FILTERS, WORDS

DRAW, LOSS = DrawResource("a"), (Lose(), Restore())
# Each remainder that an alignment of 2, 4 or 8 can leave, and rows on both sides of 256 bytes.
WIDTHS = (1, 2, 3, 4, 6, 8, 50, 65)
RENDERABLE = [format for format, encoding in ENCODINGS.items() if encoding.has_generated_mips]


def scripts() -> Iterator[list[Step]]:
    for definition in dict.fromkeys([*resources.of_each_kind(with_formats=True), *_crossed()]):
        yield [step for each in (False, True) for step in _life(replace(definition, in_place=each))]
    for definition in resources.of_each_kind(with_formats=True):
        yield _drawn([definition, *resources.redefinitions(definition)])
        yield [*_drawn([PLAIN]), *_after(definition), *_drawn([replace(PLAIN, name="c")]), DRAW]
    for definition in (*resources.of_each_kind(), *map(texture, ("r32float", "rgb8unorm", "bc1-rgba-unorm"))):
        yield _losses(definition)
    for script in (
        _widths,
        _layers_after_an_image,
        _storage_changes,
        _one_property,
        _several_layers,
        _generated_levels,
        _sampling,
        _shared_sources,
        _while_lost,
        targets.content_scripts,
        transfers.content_scripts,
    ):
        yield from script()


def _drawn(steps: Iterable[ResourceStep]) -> list[Step]:
    return [each for step in steps for each in (step, DrawResource(step.name))]


def _crossed() -> Iterator[resources.Definition]:
    for format, dimension in product(ENCODINGS, LAYERED):
        yield from [texture(format, dimension)] if format != RGBA8 and fits(format, dimension) else []
    yield from (texture(RGBA8, dimension, mipmaps) for dimension, mipmaps in product(LAYERED, CHAINS))
    yield from (replace(each, mipmaps="supplied") for each in resources.of_each_format())
    yield from (texture(format, mipmaps="generated") for format in RENDERABLE[1:])
    yield from (replace(each, mipmaps="generated") for each in resources.of_each_source())
    yield from (
        replace(texture(format), source="view") for format in ("r32float", "rg16uint", "bc1-rgba-unorm")
    )
    yield from (replace(each, source="view") for each in resources.buffers())
    yield from resources.buffers(every_element=True)
    unusual = (
        PLAIN,
        replace(PLAIN, data=None),
        replace(PLAIN, source="view"),
        replace(PLAIN, source="image"),
    )
    for each, flip_y, premultiply in product(unusual, (False, True), (False, True)):
        yield replace(each, flip_y=flip_y, premultiply=premultiply)


def _life(definition: resources.Definition) -> list[Step]:
    """Each change is drawn by itself. Then several come before the first draw, and between two draws."""
    gone, early = DisposeResource("a"), list(changes(definition))[:3]
    together = [definition, *early, DRAW, *resources.disjoint_changes(definition), DRAW]
    return [*_drawn([definition, *changes(definition)]), gone, *together, gone]


def _after(definition: resources.Definition) -> list[Step]:
    """State that is left behind shows only in an upload of another size."""
    other = replace(definition, name="b")
    return _drawn(
        [other, replace(PLAIN, name="d", width=3), next(changes(other)), replace(PLAIN, name="e", width=2)]
    )


def _losses(definition: resources.Definition) -> list[Step]:
    """Before the first draw, and after an update of either style."""
    first, second = definition, replace(definition, name="b", in_place=True)
    both, updates = [DRAW, DrawResource("b")], [next(changes(each)) for each in (first, second)]
    return [first, second, DRAW, *LOSS, *both, *updates, *both, *LOSS, *both]


def _widths() -> Iterator[list[Step]]:
    for format in (name for name, encoding in ENCODINGS.items() if encoding.block.width == 1):
        sized = (DefineTexture(f"t{width}", width, 3, format=format) for width in WIDTHS)
        yield _drawn(sized)
    for format, dimension in product(("r8unorm", "rgb8unorm", "r32float"), LAYERED[::2]):
        layered = texture(format, dimension)
        yield _drawn(replace(layered, name=f"t{width}", width=width, height=2) for width in (*WIDTHS, 255))
    yield _drawn([DefineTexture("a", 525, 2, format="r32float")])


def _layers_after_an_image() -> Iterator[list[Step]]:
    """WebGL refuses an upload of layers while flipY or premultiplying is still set."""
    canvas = replace(PLAIN, name="b", source="canvas")
    images = replace(canvas, flip_y=True), replace(canvas, premultiply=True)
    yield from (_drawn([image, texture(dimension=each)]) for image, each in product(images, LAYERED))


def _storage_changes() -> Iterator[list[Step]]:
    """One thing changes, and the size or at least the number of bytes stays."""
    others = [replace(PLAIN, width=3, height=5), *(texture(mipmaps=each) for each in CHAINS)]
    others += [texture(format) for format in ("rgba8unorm-srgb", "r32float", "r32uint", "r8unorm")]
    others += [replace(PLAIN, source="canvas"), replace(PLAIN, flip_y=True)]
    yield from (_drawn([PLAIN, replace(other, data=2), PLAIN]) for other in others)
    for layered in (texture(dimension="array"), texture(dimension="3d")):
        yield _drawn([layered, replace(layered, layers=5, data=2), replace(layered, layers=2, data=3)])


def _one_property() -> Iterator[list[Step]]:
    """Each changes alone, and then changes back, for each source."""
    alone: list[dict[str, Any]] = [
        *({side: length} for side in ("width", "height") for length in (2, 8)),
        *({"flip_y": True}, {"premultiply": True}, {"format": "rgba8unorm-srgb"}, {"mipmaps": "generated"}),
        {"sampling": Sampling("linear", "linear", ("repeat",) * 3)},
    ]
    for source, change in product(("array", "view", *get_args(ImageSource)), alone):
        first = replace(PLAIN, source=source)
        # The data stays the same where it can, so that nothing else tells of the change.
        if source != "bitmap" or not change.keys() & {"flip_y", "premultiply"}:
            yield _drawn([first, replace(first, **change), replace(first, data=2)])
    for one, other in combinations(
        [PLAIN, *(replace(PLAIN, source=each) for each in get_args(ImageSource))], 2
    ):
        yield _drawn([one, replace(other, data=2), replace(one, data=3)])
    for buffer in resources.buffers():
        yield _drawn([buffer, *(replace(buffer, element=each) for each in ELEMENTS[buffer.role][1:]), buffer])


def _several_layers() -> Iterator[list[Step]]:
    """Two layers change between one draw and the next, in either order."""
    for dimension, in_place in product(LAYERED, (False, True)):
        layered = replace(texture(dimension=dimension), in_place=in_place)
        first, last = (
            Update("a", UpdateArea(0, 0, layered.width, layered.height, z), data=3 + z) for z in (0, 2)
        )
        yield [layered, DRAW, first, last, DRAW, replace(last, data=6), replace(first, data=7), DRAW]


def _generated_levels() -> Iterator[list[Step]]:
    """The region is wide enough to hold all that lies beneath some texels of level 1."""
    for in_place in (False, True):
        large = DefineTexture("a", 12, 10, mipmaps="generated", in_place=in_place)
        yield _drawn(
            [large, Update("a", UpdateArea(0, 0, 6, 6)), Update("a", UpdateArea(6, 4, 6, 6), data=3)]
        )


def _sampling() -> Iterator[list[Step]]:
    wraps = [(wrap, wrap, wrap) for wrap in WORDS["wrap"]]
    for definition in (PLAIN, *(texture(mipmaps=each) for each in CHAINS)):
        pairs = product(FILTERS, FILTERS if definition is PLAIN else WORDS["min_filter"])
        states = [Sampling(*pair, wraps[index % 3]) for index, pair in enumerate(pairs)]
        yield _drawn(replace(definition, name=f"t{n}", sampling=state) for n, state in enumerate(states))
        yield _drawn([definition, *(SetSampling("a", state) for state in reversed(states))])
    for definition in (PLAIN, texture(dimension="array"), texture(dimension="3d")):
        turned = [(first, second, first) for first, second in pairwise(WORDS["wrap"])]
        turned += [(first, first, second) for first, second in pairwise(WORDS["wrap"])]
        yield _drawn(
            [
                replace(definition, sampling=PER_AXIS),
                *(SetSampling("a", Sampling(wrap=each)) for each in turned),
            ]
        )
    yield [PLAIN, DRAW, SetSampling("a", Sampling("linear", "linear", wraps[1])), *LOSS, DRAW]


def _shared_sources() -> Iterator[list[Step]]:
    for source, in_place in product((PLAIN, *resources.of_each_source()), (False, True)):
        if source.data is not None and not source.premultiply:
            first = replace(source, in_place=in_place)
            second = replace(first, name="b", source_of="a", flip_y=False, sampling=Sampling("linear"))
            updates = [Update("a"), Update("b", data=3)]
            yield [*_drawn([first, second]), DRAW, *_drawn(updates), DisposeResource("a"), DrawResource("b")]
    yield [
        *_drawn([PLAIN, replace(PLAIN, name="b", source_of="a"), replace(PLAIN, width=2, data=2)]),
        DrawResource("b"),
    ]
    yield [
        PLAIN,
        DRAW,
        Update("a", announced=False),
        *_drawn([Update("a", UpdateArea(1, 1, 2, 1), data=3), Update("a", data=4)]),
    ]


def _while_lost() -> Iterator[list[Step]]:
    definitions: list[resources.Definition] = [
        PLAIN,
        replace(PLAIN, in_place=True),
        texture(mipmaps="generated"),
    ]
    for definition in (*definitions, *resources.buffers()):
        others = replace(definition, name="b"), replace(definition, name="c")
        meanwhile = next(changes(definition)), DisposeResource("b"), others[1]
        yield [*_drawn([definition, others[0]]), Lose(), *meanwhile, Restore(), DRAW, DrawResource("c")]
        yield [
            definition,
            others[0],
            DRAW,
            Lose(),
            DRAW,
            DrawResource("b"),
            Restore(),
            DRAW,
            DrawResource("b"),
        ]
        yield [definition, DRAW, Lose(), meanwhile[0], DRAW, Restore(), DRAW]
    yield [PLAIN, DRAW, Lose(), replace(PLAIN, width=2, data=2), Restore(), DRAW]
    yield [PLAIN, DRAW, *LOSS, *LOSS, DRAW, *LOSS, DisposeResource("a"), *_drawn([PLAIN])]
