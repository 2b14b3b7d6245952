"""Resources of an engine, and changes to them, that keep within a program's kinds."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from conformance.generate.choices import Choices
from refmodel.core.encodings import ENCODINGS
from refmodel.resources.buffers import ELEMENTS
from refmodel.resources.steps import (
    RGBA8,
    Copy,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    Dimension,
    Fill,
    ImageSource,
    Mipmaps,
    Role,
    Sampling,
    Unit,
    Update,
    UpdateArea,
    Write,
)
from refmodel.resources.textures import EngineTexture
from refmodel.textures.source import FILTERS, WORDS

Word = TypeVar("Word", bound=str)

# In blocks. Now and then a row is longer than WebGPU's 256 bytes.
LARGEST_GRIDS = {(7, 5): 16, (13, 11): 2, (70, 2): 1, (2, 40): 1, (34, 20): 1}
FILLS: dict[Fill, int] = {"noise": 18, "zeros": 1, "solid": 1}


def some_texture(
    choices: Choices,
    kinds: Collection[str],
    name: str,
    dimension: Dimension | None = None,
    format: str | None = None,
) -> DefineTexture:
    dimension = dimension or _usual_or(choices, kinds, get_args(Dimension))
    format = format or _usual_or(choices, kinds, [each for each in ENCODINGS if fits(each, dimension)])
    encoding = ENCODINGS[format]
    across, down = choices.weighted(LARGEST_GRIDS) if encoding.block.width == 1 else (3, 3)
    columns, rows = choices.number(1, across), choices.number(1, down)
    if dimension == "cube":
        columns = rows = min(columns, 9)
    chains: list[Mipmaps] = ["supplied", "generated"] if encoding.has_generated_mips else ["supplied"]
    mipmaps: Mipmaps = choices.pick(["none", *(each for each in chains if f"{each}-mips" in kinds)])
    texture = DefineTexture(
        name,
        columns * encoding.block.width,
        rows * encoding.block.height,
        choices.number(1, 4) if dimension in ("array", "3d") else 1,
        dimension,
        format,
        mipmaps,
        choices.number(1, 999),
        in_place=choices.chance(50),
        fill=choices.weighted(FILLS),
    )
    return _with_source(choices, kinds, replace(texture, sampling=some_sampling(choices, kinds, texture)))


def fits(format: str, dimension: str) -> bool:
    block = ENCODINGS[format].block
    return not (dimension == "3d" and block.width > 1) and not (
        dimension == "cube" and block.width != block.height
    )


def some_sampling(choices: Choices, kinds: Collection[str], texture: DefineTexture) -> Sampling:
    if not choices.chance(60):
        return Sampling()
    min_filters = FILTERS if texture.mipmaps == "none" else WORDS["min_filter"]
    filter, min_filter = (
        choices.pick(
            [word for word in words if ENCODINGS[texture.format].is_filterable or "linear" not in word]
        )
        for words in (FILTERS, min_filters)
    )
    u = choices.pick(WORDS["wrap"])
    v, w = (choices.pick(WORDS["wrap"]) if "wrap-per-axis" in kinds else u for _ in range(2))
    return Sampling(filter, min_filter, (u, v, w))


def some_update(choices: Choices, texture: EngineTexture) -> Update:
    level, region = choices.below(len(texture.levels) or 1), None
    if texture.takes_regions and choices.chance(80):
        (width, height, layers), block = texture.sizes[level], texture.encoding.block
        (x, across), (y, down) = _span(choices, width, block.width), _span(choices, height, block.height)
        region = UpdateArea(x, y, across, down, *_span(choices, layers, 1))
    return Update(texture.step.name, region, level, choices.number(2, 999), fill=choices.weighted(FILLS))


def some_buffer(choices: Choices, kinds: Collection[str], name: str, role: Role) -> DefineBuffer:
    length = choices.number(1, choices.weighted({12: 9, 300: 1})) * (4 if role == "uniform" else 1)
    buffer = DefineBuffer(name, role, choices.pick(ELEMENTS[role]), length, choices.number(1, 999))
    return replace(
        buffer,
        source="view" if "views" in kinds and choices.chance(50) else "array",
        in_place=choices.chance(50),
        fill=choices.weighted(FILLS),
    )


def some_write(choices: Choices, buffer: DefineBuffer) -> Write:
    offset, length = _span(choices, buffer.length, 1)
    unit: Unit = "bytes" if choices.chance(50) else "elements"
    return Write(buffer.name, offset, length, unit, choices.number(2, 999), choices.weighted(FILLS))


def some_target(choices: Choices, kinds: Collection[str], name: str, texture: DefineTexture) -> DefineTarget:
    """One that the texture can be drawn through."""

    def has(kind: str) -> bool:
        return kind in kinds and choices.chance(50)

    return DefineTarget(
        name,
        texture.width,
        texture.height,
        "rgba16float" if texture.format != RGBA8 or has("float-targets") else RGBA8,
        has("depth-targets"),
        4 if has("multisampled-targets") else 1,
    )


def some_copy(choices: Choices, source: DefineTexture, destination: DefineTexture) -> Copy:
    starts, lengths, places = [], [], []
    for side, room in ((source.width, destination.width), (source.height, destination.height)):
        start, length = _span(choices, side, 1)
        starts.append(start)
        lengths.append(min(length, room))
        places.append(choices.number(0, room - lengths[-1]))
    return Copy(destination.name, source.name, UpdateArea(*starts, *lengths), *places)


def _with_source(choices: Choices, kinds: Collection[str], texture: DefineTexture) -> DefineTexture:
    def has(kind: str, percent: int = 50) -> bool:
        return kind in kinds and choices.chance(percent)

    is_plain = texture.dimension == "2d" and texture.mipmaps != "supplied"
    images = [each for each in get_args(ImageSource) if each in kinds]
    if is_image := is_plain and texture.format.startswith(RGBA8) and images and choices.chance(70):
        texture = replace(texture, source=choices.pick(images))
    elif texture.mipmaps != "supplied" and has("late-data", 25):
        texture = replace(texture, data=None)
    elif has("views"):
        texture = replace(texture, source="view")
    if not is_plain or texture.source == "bitmap" or ENCODINGS[texture.format].block.width > 1:
        return texture
    sources = "images" if is_image else "arrays"
    return replace(
        texture,
        flip_y=has(f"flip-{sources}"),
        premultiply=texture.format == RGBA8 and has(f"premultiply-{sources}"),
    )


def _usual_or(choices: Choices, kinds: Collection[str], words: Sequence[Word]) -> Word:
    """The first word needs no kind."""
    others = [word for word in words if word in kinds]
    return choices.pick(others) if others and choices.chance(70) else words[0]


def _span(choices: Choices, side: int, unit: int) -> tuple[int, int]:
    """A start and a length in whole blocks, of which the last may be cut off by the edge."""
    if not choices.chance(75):
        return 0, side
    blocks = -(-side // unit)
    start = choices.below(blocks)
    return start * unit, min(choices.number(1, blocks - start) * unit, side - start * unit)
