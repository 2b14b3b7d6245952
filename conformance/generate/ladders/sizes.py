"""Large textures and buffers, with sizes on both sides of the powers of two."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from conformance.generate.ladders.climber import Climber, Definition
from conformance.generate.resources import fits
from refmodel.core.encodings import ENCODINGS
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import (
    RGBA8,
    DefineBuffer,
    DefineTarget,
    Dimension,
    DisposeResource,
    DrawResource,
    Update,
)
from refmodel.resources.textures import IMAGE_SOURCES

AREAS = (
    (16, 16),
    (33, 31),
    (64, 64),
    (129, 128),
    (256, 256),
    (257, 255),
    (512, 512),
    (1025, 1023),
)
LARGEST_AREA = 2048, 2048
LONG_SIDES = (1025, 2048, 4097, 8192)
LAYERS = (9, 16, 17, 33, 64, 65)
BUFFER_BYTES = (256, 1024, 4100, 16_384, 65_536, 65_540, 262_148, 1 << 20, (1 << 20) + 4, (4 << 20) + 4)
# The highest index of each is one less.
VERTICES = (65_535, 65_536, 65_537, 70_001)
# Over 64 KiB at one byte a texel, and over 1 MiB at four.
MEDIUM, LARGE = (301, 231), (523, 511)
SRGB = "rgba8unorm-srgb"
DRAW, DISPOSE = DrawResource("a"), DisposeResource("a")


def areas(climber: Climber) -> Iterator[list[Step]]:
    for size in AREAS[:: 4 if climber.is_brief else 1]:
        texture = climber.texture(*size)
        for each in climber.in_both_styles(texture) if size[0] in (129, 257) else [texture]:
            yield [*_changed(climber, each), climber.whole(each), DRAW, DISPOSE]
    yield [*_changed(climber, climber.texture(*LARGEST_AREA)), DISPOSE]


def sides_and_layers(climber: Climber) -> Iterator[list[Step]]:
    for side in LONG_SIDES[-1 if climber.is_brief else 0 :]:
        thin = climber.choices.number(2, 3)
        yield [*_changed(climber, climber.texture(side, thin)), DISPOSE]
        yield [*_changed(climber, climber.texture(thin, side)), DISPOSE]
    for dimension in filter(climber.offer.has, _LAYERED):
        for layers in LAYERS[-1 if climber.is_brief else 0 :]:
            yield [*_changed(climber, climber.texture(3, 2, layers, dimension)), DISPOSE]
        yield [*_changed(climber, climber.texture(67, 64, LAYERS[-1], dimension)), DISPOSE]
    for side in (128, 211) if climber.offer.has("cube") else ():
        yield [*_changed(climber, climber.texture(side, side, 1, "cube")), DISPOSE]


def areas_and_sides(climber: Climber) -> Iterator[list[Step]]:
    yield from areas(climber)
    yield from sides_and_layers(climber)


def buffers(climber: Climber) -> Iterator[list[Step]]:
    for role in climber.roles:
        sizes = BUFFER_BYTES[:4] if role == "uniform" else BUFFER_BYTES
        for size in sizes[-1 if climber.is_brief else 0 :]:
            buffer = climber.buffer(role, size)
            yield [*_changed(climber, buffer), climber.whole(buffer), DRAW, DISPOSE]
    for vertices in VERTICES if "index" in climber.roles else ():
        wide = DefineBuffer("a", "index", "uint32", 12, climber.seed(), in_place=climber.choices.chance(50))
        wide = replace(wide, vertices=climber.offer.up_to("index", vertices - 1) + 1)
        # The second has no high index until it is written to.
        yield [wide, DRAW, DISPOSE, replace(wide, fill="zeros"), DRAW, climber.write(wide, 3, 6), DRAW]


def each_kind(climber: Climber) -> Iterator[list[Step]]:
    """One large case of each, since an optimisation seldom depends on two kinds at once."""
    offer, choices = climber.offer, climber.choices
    formats = [format for format in ENCODINGS if format != RGBA8 and offer.has(format)]
    for format in formats[:: 6 if climber.is_brief else 1]:
        layered = [each for each in _LAYERED if offer.has(each, format) and fits(format, each)]
        texture = climber.texture(*(LARGE if choices.chance(12) else MEDIUM), format=format)
        if layered and choices.chance(25):
            texture = climber.texture(151, 151, 3, choices.pick(layered), format)
        yield [*_changed(climber, texture), DISPOSE]
    for kinds, fields in _SOURCES_AND_LEVELS:
        if offer.has(*kinds):
            texture = replace(climber.texture(*(MEDIUM if "source" in fields else LARGE)), **fields)
            yield [*_changed(climber, texture), DISPOSE]
    texture = climber.texture(*LARGE)
    if offer.has("generated-mips"):
        yield [*_changed(climber, replace(climber.texture(1024, 256), mipmaps="generated")), DISPOSE]
    if offer.has("late-data"):
        yield [replace(texture, data=None), DRAW, Update("a"), DRAW, DISPOSE]
    if offer.has("shared-sources"):
        yield [
            texture,
            replace(texture, name="b", source_of="a"),
            DRAW,
            DISPOSE,
            DrawResource("b"),
            DisposeResource("b"),
        ]
    if offer.has("render-targets"):
        target = DefineTarget("t", texture.width, texture.height)
        yield [texture, target, DrawResource("a", "t"), DISPOSE, DisposeResource("t")]
    yield from _events(climber)


def _events(climber: Climber) -> Iterator[list[Step]]:
    large: list[tuple[Definition, Definition, Definition]] = [
        (climber.texture(*LARGE), climber.texture(LARGE[0] - 9, LARGE[1]), climber.texture(5, 3))
    ]
    for role in climber.roles[:1]:
        large.append(
            (climber.buffer(role, 1_200_000), climber.buffer(role, 1_100_000), climber.buffer(role, 48))
        )
    for first, alike, small in large:
        if climber.offer.has("redefinition"):
            yield [
                *(
                    step
                    for each in (first, alike, replace(alike, data=1), small, first)
                    for step in (each, DRAW)
                ),
                DISPOSE,
            ]
        if climber.offer.has("loss"):
            yield [first, DRAW, climber.some_part(first), DRAW, Lose(), Restore(), DRAW, DISPOSE]
    if climber.offer.has("redefinition") and not climber.is_brief:
        texture = climber.texture(*LARGE)
        # Each differs from the one before it in one property.
        other_data = replace(texture, data=climber.seed())
        shorter = replace(other_data, height=max(texture.height - 9, 1))
        formats = [replace(shorter, format=SRGB)] if climber.offer.has("redefinition", SRGB) else []
        yield [*(step for each in (texture, other_data, shorter, *formats) for step in (each, DRAW)), DISPOSE]


def _changed(climber: Climber, resource: Definition) -> list[Step]:
    """Most of it, off the origin, and then its far end alone, which a merged range would not reach."""
    most, end = climber.part(resource, 0.02, 0.95), climber.part(resource, 1, 1)
    return [resource, DRAW, most, DrawResource("a", read=False), end, DRAW]


_LAYERED: tuple[Dimension, ...] = ("array", "3d")
_SOURCES_AND_LEVELS: list[tuple[list[str], dict[str, Any]]] = [
    *(([source], {"source": source}) for source in IMAGE_SOURCES),
    (["canvas", "flip-images"], {"source": "canvas", "flip_y": True}),
    (["image", "premultiply-images"], {"source": "image", "premultiply": True}),
    (["views"], {"source": "view", "in_place": False}),
    (["views"], {"source": "view", "in_place": True}),
    (["flip-arrays"], {"flip_y": True}),
    (["premultiply-arrays"], {"premultiply": True}),
    (["supplied-mips"], {"mipmaps": "supplied"}),
]
