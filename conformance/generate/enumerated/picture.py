"""The plain textures of `content` as sprites, and each thing that only a frame has, in every style."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from typing import get_args

from conformance.generate.enumerated import content
from conformance.generate.enumerated.resources import CHAINS, PLAIN, changes
from conformance.generate.sprites import USUAL_FRAME, as_shows
from refmodel.core.steps import Lose, Restore, Step
from refmodel.picture.stage import MAX_STYLES
from refmodel.resources.meshes import EngineMesh
from refmodel.resources.steps import (
    RGBA8,
    ChangeMesh,
    Copy,
    DefineBuffer,
    DefineMesh,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    Layer,
    MeshAttribute,
    ReadBack,
    Sampling,
    SetSampling,
    Show,
    Sprite,
    Update,
)
from refmodel.textures.source import FILTERS, WORDS

TEXTURES = [PLAIN, DefineTexture("b", 5, 3, data=2), DefineTexture("c", 2, 4, data=3)]
MESH = DefineMesh("m", 3, 2)
LOSS = Lose(), Restore()


def scripts() -> Iterator[list[Step]]:
    plain = (steps for steps in content.scripts() if all(map(_can_be_shown, steps)))
    yield from (as_shows(steps, number) for number, steps in enumerate(plain))
    yield from _mixed_styles()
    for style, script in product(range(MAX_STYLES), (_places, _translucent, _filtered, _meshes, _layers)):
        for steps in script():
            yield [_in_style(step, style) if isinstance(step, Show) else step for step in steps]
    yield from _samplings()


def _can_be_shown(step: Step) -> bool:
    if isinstance(step, DefineTexture):
        return (step.dimension, step.format) == ("2d", RGBA8)
    return not isinstance(step, DefineBuffer | DefineTarget | Copy | ReadBack)


def _show(*sprites: Sprite, layers: Sequence[Layer] = ()) -> Show:
    return Show(*USUAL_FRAME, sprites, tuple(layers))


def _in_style(step: Show, style: int) -> Show:
    def styled(sprites: Sequence[Sprite]) -> tuple[Sprite, ...]:
        return tuple(replace(each, style=style) for each in sprites)

    layers = tuple(Layer(each.name, styled(each.sprites)) for each in step.layers)
    return replace(step, sprites=styled(step.sprites), layers=layers)


def _places() -> Iterator[list[Step]]:
    overlapping = Sprite("a", 1, 1), Sprite("b", 3, 2), Sprite("c", 4)
    yield [*TEXTURES, *(_show(*order) for order in permutations(overlapping)), _show()]
    width, height = USUAL_FRAME
    edges = Sprite("a", -2, -1), Sprite("b", width - 2, height - 1), Sprite("c", width, 3), Sprite("a", 9, 5)
    inside = _show(*edges[:2], Sprite("c", 7, 3))
    yield [*TEXTURES, _show(*edges), inside, Update("c"), _show(*edges), inside]
    yield [
        *TEXTURES,
        *(_show(Sprite(one, 1, 1), Sprite(other, 8, 1)) for one, other in ("ab", "ba", "bb", "ca")),
    ]
    # The window is resized around a scene that stands still.
    sizes = (7, 5), (7, 5), (9, 5), (9, 6), (6, 9), (1, 1), (7, 5)
    for scene in (overlapping[:1], (*overlapping, Sprite("a", 0, 3))):
        yield [*TEXTURES, *(Show(*size, scene) for size in sizes)]
    again = replace(PLAIN, data=4)
    yield [PLAIN, _show(Sprite("a", times=9)), DisposeResource("a"), again, _show(Sprite("a", times=4))]


def _mixed_styles() -> Iterator[list[Step]]:
    """One texture in all styles at once, and each place in one style after another."""
    frames = [
        _show(
            *(Sprite("aab"[at % 3], 3 * at, at, style=(at + turn) % MAX_STYLES) for at in range(MAX_STYLES))
        )
        for turn in range(MAX_STYLES)
    ]
    yield [*TEXTURES, *frames, Update("a"), frames[-1], frames[0]]
    yield [*TEXTURES, frames[0], replace(PLAIN, width=4, data=4), frames[0]]
    yield [*TEXTURES, frames[0], *LOSS, frames[0]]


def _translucent() -> Iterator[list[Step]]:
    glass = replace(PLAIN, name="g", translucent=True, data=7)
    alone, between = (
        _show(Sprite("g")),
        _show(Sprite("a"), Sprite("g", 2, 1), Sprite("b", 5, 2), Sprite("g", 4)),
    )
    straight = [glass, replace(glass, source="image")]
    premultiplied = [replace(each, premultiply=True) for each in straight]
    for own in (*straight, *premultiplied, replace(glass, source="bitmap")):
        yield [*TEXTURES, own, alone, between, next(changes(own)), between]
    yield [replace(glass, in_place=True), alone, next(changes(glass)), alone, *LOSS, alone]
    yield [glass, alone, replace(glass, translucent=False), alone, glass, alone]


def _filtered() -> Iterator[list[Step]]:
    for filter in FILTERS:
        texture = DefineTexture("a", 4, 2, sampling=Sampling(filter, filter))
        frame = _show(Sprite("a", 1, 1, magnify=2), Sprite("b", 11, 1), Sprite("a", 18, 1, minify=2))
        yield [texture, TEXTURES[1], frame, next(changes(texture)), frame]
    tiled = DefineTexture("a", 3, 2, sampling=Sampling(wrap=("repeat", "repeat", "repeat")))
    yield [tiled, _show(Sprite("a", tiles=2)), Update("a"), _show(Sprite("a", tiles=3)), _show(Sprite("a"))]
    yield [tiled, _show(Sprite("a", tiles=2)), *LOSS, _show(Sprite("a", tiles=2))]


def _samplings() -> Iterator[list[Step]]:
    magnified, minified = Sprite("a", magnify=3), (Sprite("a", 13, minify=2), Sprite("a", 20, minify=4))
    for filter, min_filter in product(FILTERS, repeat=2):
        small, own = DefineTexture("a", 2, 2), Sampling(filter, min_filter)
        frame = _show(magnified, minified[0])
        yield [replace(small, sampling=own), frame]
        yield [small, frame, SetSampling("a", own), frame]
    for mipmaps, min_filter in product(CHAINS, (each for each in WORDS["min_filter"] if "mipmap" in each)):
        texture, frame = DefineTexture("a", 8, 4, mipmaps=mipmaps), _show(*minified)
        texture = replace(texture, sampling=Sampling("nearest", min_filter))
        yield [texture, frame, Update("a", level=int(mipmaps == "supplied")), frame]
        if min_filter == "linear-mipmap-linear":
            yield [texture, frame, *LOSS, frame]
        one_level = Sampling("nearest", min_filter.partition("-")[0])
        unused, whole = replace(texture, sampling=one_level), _show(Sprite("a"))
        yield [unused, whole, Update("a"), whole, SetSampling("a", texture.sampling), frame]
    for u, v in product(WORDS["wrap"], repeat=2):
        own, frame = Sampling(wrap=(u, v, u)), _show(Sprite("a", tiles=3))
        yield [DefineTexture("a", 3, 2, sampling=own), frame]
        yield [DefineTexture("a", 3, 2), frame, SetSampling("a", own), frame]
        if u == v:
            linear = replace(own, filter="linear", min_filter="linear")
            yield [DefineTexture("a", 2, 2, sampling=linear), _show(Sprite("a", magnify=2, tiles=2))]


def _meshes() -> Iterator[list[Step]]:
    """Each of two meshes changes in turn, after some frames without a change."""
    frame = _show(Sprite("m", 1), Sprite("a", 9, 1), Sprite("n", 13))
    for mesh in (MESH, replace(MESH, colors="uint8", indices="uint32"), replace(MESH, instances=3)):
        steps: list[Step] = [PLAIN, mesh, replace(mesh, name="n", data=3), frame, frame]
        attributes = get_args(MeshAttribute)[: None if mesh.instances else -1]
        for attribute, name in product(attributes, "nm"):
            steps += [ChangeMesh(name, attribute, 1, 2, data=len(steps)), frame]
        yield [*steps, replace(frame, width=frame.width - 1)]
    # Only a change brings the mesh into view.
    for mesh, move, rows in (
        (MESH, ChangeMesh("m", "positions", 5), 1),
        (replace(MESH, instances=3), ChangeMesh("m", "offsets", 2), 2),
    ):
        edge = _show(Sprite("m", y=rows - EngineMesh(mesh).height))
        yield [mesh, edge, move, edge]
    other, change = replace(MESH, name="n", data=3), ChangeMesh("m", first=5)
    first: list[Step] = [PLAIN, MESH, other]
    yield [*first, change, frame, ChangeMesh("m", data=4), replace(change, data=5), frame]
    yield [*first, frame, DisposeResource("m"), _show(Sprite("n")), replace(MESH, data=4), frame]
    yield [*first, frame, replace(MESH, columns=5, data=4), frame, replace(MESH, columns=1), frame]
    yield [*first, frame, change, frame, *LOSS, frame]


def _layers() -> Iterator[list[Step]]:
    target, inner = DefineTarget("t", 8, 6), Layer("t", (Sprite("a", 1), Sprite("c", 4, 1)))
    frame = _show(Sprite("b"), Sprite("t", 2, 1), Sprite("a", 12), layers=[inner])
    emptier = replace(frame, layers=(Layer("t", (Sprite("c"),)),))
    yield [*TEXTURES, target, frame, Update("a"), frame, emptier]
    outer = Layer("u", (Sprite("t", 1, 2), Sprite("b", 5)))
    both = _show(Sprite("u", 1), Sprite("t", 14), layers=[inner, outer])
    yield [*TEXTURES, target, DefineTarget("u", 11, 9), both, Update("c"), both, Update("b"), both]
    yield [*TEXTURES, target, frame, replace(target, width=5), frame, replace(target, height=9), frame]
    yield [*TEXTURES, target, frame, *LOSS, frame]
