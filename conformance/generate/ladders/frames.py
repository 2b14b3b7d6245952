"""Frames with many sprites, and large meshes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isqrt
from typing import get_args

from conformance.generate.ladders.climber import Climber
from conformance.generate.ladders.counts import CROWD, MOST_CHANGES
from conformance.generate.sprites import shelved
from refmodel.core.steps import Step
from refmodel.picture.stage import MAX_STYLES, POSITION_BYTES
from refmodel.resources.meshes import CORNERS, EngineMesh
from refmodel.resources.steps import (
    ChangeMesh,
    DefineMesh,
    DefineTexture,
    DisposeResource,
    MeshAttribute,
    Show,
    Sprite,
)

SPRITES = (17, 129, 1100)
# On both sides of what a batch can bind.
TEXTURES = (9, 17, 33, CROWD)
# Sides and counts of textures that fill more than an atlas of 64, 512, 1,024 and 2,048 texels a side.
CROWDS = ((11, 60), (60, 80), (120, 80), (250, 70))
# The last has an index past 70,000.
GRIDS = ((16, 17), (128, 127), (134, 131))
INSTANCES = (65, 257, 1100)
MESHES = 40


def many_sprites(climber: Climber) -> Iterator[list[Step]]:
    for count in (climber.offer.up_to("sprites", each) for each in SPRITES):
        texture, last = climber.texture(2, 2), climber.texture(3, 2, name="b")
        side = 2 * (isqrt(count) + 1)
        frame = Show(side, side, (Sprite("a", times=max(count - 1, 1)), Sprite("b", 1, 1))[:count])
        # One that is too long for an atlas comes before them and among them.
        long = replace(last, width=climber.offer.up_to("side", 300), height=1, name="c")
        runs = (Sprite("a", times=max(share * (count - 2) // 5, 1)) for share in (3, 2))
        led = replace(frame, sprites=tuple(each for run in runs for each in (Sprite("c"), run))[:count])
        alone = Show(side, side, (Sprite("b"),))
        yield [texture, last, long, frame, climber.some_part(texture), frame, led, alone]
    for count in TEXTURES:
        yield _many_textures(climber, climber.offer.up_to("resources", climber.offer.up_to("sprites", count)))
    for side, count in CROWDS:
        yield _many_texels(
            climber, side, climber.offer.up_to("resources", climber.offer.up_to("sprites", count))
        )


def _many_texels(climber: Climber, side: int, count: int) -> list[Step]:
    """Then neighbours are textures that were made far apart. Then new ones must fill the holes of others."""
    textures = [climber.texture(side, side - index % 3, name=f"r{index}") for index in range(count)]
    apart = [each for start in range(7) for each in textures[start::7]]
    gone, kept = textures[::2], textures[1::2]
    new = [replace(each, width=each.height, height=each.width, data=(each.data or 0) + 1) for each in gone]

    def strips(shown: Sequence[DefineTexture]) -> Show:
        sprites = (Sprite(each.name, 2 * at, 8 - each.height) for at, each in enumerate(shown))
        return Show(2 * count, 8, tuple(sprites))

    return [
        *(*textures, strips(textures), strips(apart)),
        *(*(DisposeResource(each.name) for each in gone), *new, strips([*kept, *new])),
        *(DisposeResource(each.name) for each in textures),
    ]


def _many_textures(climber: Climber, count: int) -> list[Step]:
    """Each covers a part of the last, so their order shows. Then other textures take the same places."""
    choices, has_glass = climber.choices, climber.offer.has("translucent-sprites")
    textures = [
        replace(climber.texture(3, 2, name=f"r{index}"), translucent=has_glass and choices.chance(15))
        for index in range(count)
    ]
    across, styles = isqrt(count) + 1, [choices.below(MAX_STYLES) if count < CROWD else 0 for _ in textures]

    def frame(names: Sequence[str]) -> Show:
        sprites = (
            Sprite(name, at % across * 2, at // across * 2, style=styles[at]) for at, name in enumerate(names)
        )
        return Show(2 * across + 1, 2 * across, tuple(sprites))

    names = [each.name for each in textures]
    changed = map(climber.some_part, choices.shuffled(textures)[: count // 4])
    gone, kept = names[: count // 2], names[count // 2 :]
    return [
        *(*textures, frame(names), frame([*names[1:], *names[:1]]), *changed, frame(choices.shuffled(names))),
        *(*map(DisposeResource, gone), frame([*kept, *kept][:count]), *map(DisposeResource, kept)),
    ]


def meshes(climber: Climber) -> Iterator[list[Step]]:
    offer, choices = climber.offer, climber.choices
    if not offer.has("meshes"):
        return
    most_items = offer.up_to("buffer-bytes", 1 << 30) // POSITION_BYTES
    most_quads = min(offer.up_to("index", 1 << 30) + 1, most_items) // len(CORNERS)
    for columns, rows in (each for each in GRIDS if each[0] * each[1] <= most_quads):
        mesh = DefineMesh("a", columns, rows, data=climber.seed())
        yield _changed(climber, replace(mesh, indices="uint32") if (columns, rows) == GRIDS[-1] else mesh)
    for count in INSTANCES if offer.has("instances") else ():
        yield _changed(climber, DefineMesh("a", 2, instances=min(count, most_items), data=climber.seed()))
    mesh = DefineMesh("a", min(2 * MOST_CHANGES, most_quads) or 1, data=climber.seed())
    quads = choices.shuffled(range(0, mesh.columns, 2))[: offer.up_to("changes", MOST_CHANGES)]
    yield [
        mesh,
        *_shown([mesh]),
        *(ChangeMesh("a", first=each, data=climber.seed()) for each in quads),
        *_shown([mesh]),
    ]
    count = offer.up_to("resources", offer.up_to("sprites", MESHES))
    crowd = [DefineMesh(f"m{index}", 2, data=climber.seed()) for index in range(count)]
    yield [
        *crowd,
        *_shown(crowd),
        *(ChangeMesh(each.name, data=climber.seed()) for each in crowd[::3]),
        *_shown(crowd),
    ]


def _changed(climber: Climber, mesh: DefineMesh) -> list[Step]:
    """Each attribute changes somewhere, and at its far end."""
    steps: list[Step] = [mesh, *_shown([mesh])]
    for attribute in get_args(MeshAttribute):
        if count := mesh.instances if attribute == "offsets" else mesh.columns * mesh.rows:
            first = climber.choices.below(count)
            steps.append(
                ChangeMesh("a", attribute, first, min(count - first, count // 9 + 1), climber.seed())
            )
            if attribute != "indices":
                steps.append(ChangeMesh("a", attribute, count - 1, data=climber.seed()))
    return [*steps, *_shown([mesh]), DisposeResource("a")]


def _shown(definitions: Sequence[DefineMesh]) -> Iterator[Show]:
    models = map(EngineMesh, definitions)
    sizes = {each.step.name: (each.width, each.height) for each in models}
    return shelved(map(Sprite, sizes), sizes)
