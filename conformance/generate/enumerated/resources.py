"""A resource of each kind, each of which needs as few other kinds as it can."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from refmodel.core.encodings import ENCODINGS
from refmodel.resources.buffers import ELEMENTS
from refmodel.resources.steps import (
    RGBA8,
    DefineBuffer,
    DefineTexture,
    Dimension,
    ImageSource,
    Mipmaps,
    Sampling,
    Update,
    UpdateArea,
    Write,
)

Definition = DefineTexture | DefineBuffer

PLAIN = DefineTexture("a", 5, 3)
LAYERED: tuple[Dimension, ...] = ("array", "cube", "3d")
CHAINS: tuple[Mipmaps, ...] = ("supplied", "generated")
PER_AXIS = Sampling("linear", "linear", ("repeat", "mirrored-repeat", "clamp-to-edge"))


def texture(format: str = RGBA8, dimension: Dimension = "2d", mipmaps: Mipmaps = "none") -> DefineTexture:
    """Its rows are an odd number of texels or blocks."""
    block = ENCODINGS[format].block
    columns, rows = (5, 3) if block.width == 1 else (3, 2)
    width, height = columns * block.width, (columns if dimension == "cube" else rows) * block.height
    return DefineTexture(
        "a", width, height, {"array": 3, "3d": 4}.get(dimension, 1), dimension, format, mipmaps
    )


def of_each_kind(*, with_formats: bool = False) -> list[Definition]:
    return [*of_each_shape(), *of_each_source(), *buffers(), *(of_each_format() if with_formats else ())]


def of_each_format() -> list[DefineTexture]:
    return [texture(format) for format in ENCODINGS if format != RGBA8]


def of_each_source() -> list[DefineTexture]:
    images = [replace(PLAIN, source=source) for source in get_args(ImageSource)]
    convertible = [PLAIN, *(each for each in images if each.source != "bitmap")]
    return [
        *(replace(PLAIN, source="view"), replace(PLAIN, data=None), *images),
        *(replace(each, flip_y=True) for each in convertible),
        *(replace(each, premultiply=True) for each in convertible),
    ]


def of_each_shape() -> list[DefineTexture]:
    layered = [texture(dimension=dimension) for dimension in LAYERED]
    return [
        PLAIN,
        *layered,
        *(texture(mipmaps=mipmaps) for mipmaps in CHAINS),
        replace(PLAIN, sampling=PER_AXIS),
    ]


def buffers(*, every_element: bool = False) -> list[DefineBuffer]:
    return [
        DefineBuffer("a", role, element, 12 if role == "uniform" else 9)
        for role, elements in ELEMENTS.items()
        for element in elements[: None if every_element else 1]
    ]


def changes(definition: Definition) -> Iterator[Update | Write]:
    """The first is a small one that is off the origin, if the resource takes any such."""
    name = definition.name
    if isinstance(definition, DefineBuffer):
        last = definition.length - 1
        yield from (Write(name, 3, 2), Write(name, 1, 1, "bytes", 3), Write(name, last, 1, data=4))
        return
    if definition.source in get_args(ImageSource) or definition.flip_y or definition.data is None:
        yield from (Update(name), Update(name, data=3))
        return
    block, layers = (
        ENCODINGS[definition.format].block,
        6 if definition.dimension == "cube" else definition.layers,
    )
    yield Update(name, UpdateArea(block.width, block.height, block.width, block.height, layers - 1))
    if layers > 1:
        yield Update(name, UpdateArea(0, 0, definition.width, definition.height, 1, 2), data=3)
    yield Update(name, UpdateArea(0, 0, definition.width - 2 * block.width, definition.height), data=4)
    if definition.mipmaps == "supplied":
        yield from (Update(name, level=level, data=level + 4) for level in (1, 2))
    yield Update(name, data=9)


def disjoint_changes(definition: Definition) -> list[Update | Write]:
    """At its two ends, so that neither covers the other."""
    name = definition.name
    if isinstance(definition, DefineBuffer):
        return [Write(name, definition.length - 2, 2, data=11), Write(name, 0, 1, data=12)]
    if not any(isinstance(each, Update) and each.region for each in changes(definition)):
        return [Update(name, data=11), Update(name, data=12)]
    width, height, _ = ENCODINGS[definition.format].block
    far = UpdateArea(definition.width - width, definition.height - height, width, height)
    return [Update(name, far, data=11), Update(name, UpdateArea(0, 0, width, height), data=12)]


def redefinitions(definition: Definition) -> Iterator[Definition]:
    """Larger, then smaller, then of the same size again."""
    if isinstance(definition, DefineBuffer):
        yield from (replace(definition, length=length, data=length) for length in (20, 4))
    else:
        width, height = definition.width, definition.height
        yield from (
            replace(definition, width=2 * width, height=2 * height, data=5),
            replace(definition, data=6),
        )
    yield replace(definition, data=7)
