"""Texture sources and regions. Most faults hide unless sizes are odd and regions are off the origin."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from conformance.generate.choices import Choices
from refmodel import Region, TextureSource
from refmodel.core.observations import PROPERTIES
from refmodel.core.steps import Area, Source, Special, Texels, Value
from refmodel.textures.source import CUBE_FACES, FILTERS, LAYERED_DIMENSIONS, MIP_FILTERS, WORDS

Record = TypeVar("Record", Source, Area)

UNDEFINED, NAN = Special("undefined"), Special("NaN")
OPTIONS: dict[str, tuple[bool | int | str, ...]] = {
    "mipmaps": (True, True, False),
    **{field: WORDS[field] for field in ("filter", "wrap", "color_space", "role", "dimension")},
    "anisotropy": (1, 2, 4, 16, 17, 1000),
}
BAD_NUMBERS: tuple[Value, ...] = (0, -1, 1.5, 0.5, "2", NAN, Special("Infinity"))
BAD_OFFSETS: tuple[Value, ...] = (-1, 0.5, NAN)
# For each field: a right word to misspell, then words of other fields and other APIs.
NEAR_WORDS = {
    "filter": ("linear", "cubic", "linear-mipmap-linear"),
    "min_filter": ("linear-mipmap-linear", "cubic", "linear-mipmap-cubic", "mipmap"),
    "wrap": ("repeat", "clamp", "mirror-repeat"),
    "color_space": ("srgb", "display-p3", "srgb-linear"),
    "role": ("color", "normal", "colour"),
}
BAD_FIELDS: list[Mapping[str, object]] = [
    *({field: number} for field in ("width", "height", "anisotropy") for number in BAD_NUMBERS),
    *({field: UNDEFINED} for field in ("width", "height")),
    *({"min_filter": word, "mipmaps": off} for word in MIP_FILTERS for off in (False, UNDEFINED)),
    *({"dimension": word} for word in (*LAYERED_DIMENSIONS, "1d", "2D", "")),
    *(
        {field: word, "mipmaps": True}
        for field, (right, *foreign) in NEAR_WORDS.items()
        for word in (right.upper(), right.title(), f"{right} ", right[:-1], "", "toString", *foreign)
    ),
]


def changed(record: Record, fields: Mapping[str, Any]) -> Record:
    return replace(record, **fields)


def size(choices: Choices) -> tuple[int, int]:
    """Now and then past the 64 texels that fill a 256-byte row."""
    across, down = choices.weighted({(9, 9): 16, (20, 20): 2, (90, 4): 1, (4, 90): 1, (140, 70): 1})
    return choices.number(1, across), choices.number(1, down)


def size_like(choices: Choices, width: int, height: int) -> tuple[int, int] | None:
    others = [(height, width), (width + 1, height), (width, height + 1)]
    others += [(max(width - 1, 1), height), (width, max(height - 1, 1))]
    return choices.pick([(width, height)] * 4 + others) if max(width, height) < 1000 else None


def texels(choices: Choices, solid_percent: int = 0) -> Texels:
    if choices.chance(solid_percent):
        return choices.below(256), choices.below(256), choices.below(256), choices.pick((255, 128))
    return choices.number(1, 999)


def valid_source(choices: Choices, sides: tuple[int, int] | None = None, *, with_data: bool = True) -> Source:
    source, fields = Source(*sides or size(choices)), dict[str, object]()
    for field, options in OPTIONS.items():
        if choices.chance(20 if field in ("anisotropy", "dimension") else 45):
            fields[field] = choices.pick(options)
        elif choices.chance(5):
            fields[field] = UNDEFINED
    has_mipmaps = fields.get("mipmaps") is True
    if choices.chance(35):
        fields["min_filter"] = _min_filter(choices, has_mipmaps)
    if with_data and choices.chance(88):
        fields["data"] = texels(choices, 40 if has_mipmaps else 0)
    return changed(source, fields)


def invalid_source(choices: Choices) -> Source:
    width, height = choices.number(1, 5), choices.number(1, 5)
    source, right = valid_source(choices, (width, height), with_data=False), 4 * width * height
    if choices.chance(20):
        return replace(source, data_length=choices.pick((right - 1, right + 4, right // 4, right * 2, 0)))
    return changed(source, choices.pick(BAD_FIELDS))


def layered_source(choices: Choices, dimension: str) -> Source:
    """The layers are often the longest side, which then decides the length of a 3D texture's chain."""
    width, height, layers = choices.number(1, 9), choices.number(1, 9), choices.number(1, 20)
    if dimension == "cube":
        height, layers = width, CUBE_FACES
    return replace(valid_source(choices, (width, height)), dimension=dimension, layers=layers)


def invalid_layered_sources(dimension: str) -> list[Source]:
    usual, layer_bytes = Source(3, 3, dimension=dimension, layers=CUBE_FACES), 36
    right = CUBE_FACES * layer_bytes
    changes: list[Mapping[str, object]] = [
        *({"layers": number} for number in (*BAD_NUMBERS, "6")),
        *({"data_length": length} for length in (layer_bytes, right - 1, right + layer_bytes)),
        *({"width": 0, "height": 0}, {"wrap": "clamp"}, {"min_filter": MIP_FILTERS[0]}),
    ]
    if dimension == "cube":
        changes += [{"layers": 1}, {"layers": 5}, {"layers": 12}, {"width": 2}, {"width": 4}]
    return [changed(usual, fields) for fields in changes]


def field_change(choices: Choices, source: TextureSource) -> dict[str, bool | int | str | None]:
    """One that leaves the source valid."""
    field = choices.pick(("filter", "min_filter", "wrap", "anisotropy", "mipmaps", "color_space", "role"))
    if field == "mipmaps":
        return {
            "mipmaps": not source.mipmaps,
            **({"minFilter": None} if source.min_filter in MIP_FILTERS else {}),
        }
    if field == "min_filter":
        return {"minFilter": _min_filter(choices, bool(source.mipmaps))}
    return {PROPERTIES[field].name: choices.pick((*OPTIONS[field], None))}


def region(choices: Choices, width: int, height: int) -> Region:
    x, y = choices.below(width), choices.below(height)
    across, down = choices.number(1, width - x), choices.number(1, height - y)
    shape = choices.weighted({"any": 10, "texel": 4, "rows": 2, "columns": 1, "all": 1})
    if shape == "texel":
        across = down = 1
    if shape in ("rows", "all"):
        x, across = 0, width
    if shape in ("columns", "all"):
        y, down = 0, height
    return Region(x, y, across, down)


def bad_regions(width: int, height: int, layers: int | None = None) -> list[Area]:
    if layers:
        spans = [(layers, 1), (0, layers + 1), (1, layers)]
        spans_of_any_type = [*spans, *((bad, 1) for bad in BAD_OFFSETS), *((0, bad) for bad in BAD_OFFSETS)]
        flat = [replace(area, z=0, layers=1) for area in bad_regions(width, height)]
        return [*(Area(0, 0, 1, 1, *span) for span in spans_of_any_type), *flat]
    inside = Area(0, 0, 1, 1)
    return [
        *(changed(inside, {key: value}) for key in ("x", "y", "width", "height") for value in BAD_OFFSETS),
        *(Area(width, 0, 1, 1), Area(0, height, 1, 1), Area(0, 0, width + 1, 1), Area(0, 0, 1, height + 1)),
        *(Area(1, 0, width, 1), Area(0, 1, 1, height)),
    ]


def _min_filter(choices: Choices, has_mipmaps: bool) -> str:
    return choices.pick(FILTERS + MIP_FILTERS if has_mipmaps else FILTERS)
