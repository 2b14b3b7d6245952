"""Texture sources and regions. Most faults hide unless sizes are odd and regions are off the origin."""

from typing import Any

from conformance.generate.choices import Choices
from conformance.generate.sources import UNDEFINED
from refmodel.source import DEFERRED_DIMENSIONS, FILTERS, MIP_FILTERS, WORDS

Fields = dict[str, Any]

OPTIONS: dict[str, tuple[Any, ...]] = {
    "mipmaps": (True, True, False),
    "filter": FILTERS,
    "wrap": WORDS["wrap"],
    "colorSpace": WORDS["color_space"],
    "role": WORDS["role"],
    "anisotropy": (1, 2, 4, 16, 17, 1000),
    "dimension": ("2d",),
}
BAD_NUMBERS: tuple[Any, ...] = (0, -1, 1.5, 0.5, "2", {"$": "NaN"}, {"$": "Infinity"})
# For each field: a right word to misspell, then words of other fields and other APIs.
NEAR_WORDS = {
    "filter": ("linear", "cubic", "linear-mipmap-linear"),
    "minFilter": ("linear-mipmap-linear", "cubic", "linear-mipmap-cubic", "mipmap"),
    "wrap": ("repeat", "clamp", "mirror-repeat"),
    "colorSpace": ("srgb", "display-p3", "srgb-linear"),
    "role": ("color", "normal", "colour"),
}
BAD_FIELDS: list[Fields] = [
    *({field: number} for field in ("width", "height", "anisotropy") for number in BAD_NUMBERS),
    *({field: UNDEFINED} for field in ("width", "height")),
    *(
        {"minFilter": word, **off}
        for word in MIP_FILTERS
        for off in ({"mipmaps": False}, {"mipmaps": UNDEFINED})
    ),
    *({"dimension": word} for word in (*DEFERRED_DIMENSIONS, "1d", "2D", "")),
    *(
        {field: word, "mipmaps": True}
        for field, (right, *foreign) in NEAR_WORDS.items()
        for word in (right.upper(), right.title(), f"{right} ", right[:-1], "", "toString", *foreign)
    ),
]


def size(choices: Choices) -> tuple[int, int]:
    """Now and then past the 64 texels that fill a 256-byte row."""
    across, down = choices.weighted({(9, 9): 16, (20, 20): 2, (90, 4): 1, (4, 90): 1, (140, 70): 1})
    return choices.number(1, across), choices.number(1, down)


def texels(choices: Choices, solid_percent: int = 0) -> int | list[int]:
    if choices.chance(solid_percent):
        return [choices.below(256), choices.below(256), choices.below(256), choices.pick((255, 128))]
    return choices.number(1, 999)


def valid_source(choices: Choices, sides: tuple[int, int] | None = None, *, with_data: bool = True) -> Fields:
    width, height = sides or size(choices)
    source: Fields = {"width": width, "height": height}
    for field, options in OPTIONS.items():
        if choices.chance(20 if field in ("anisotropy", "dimension") else 45):
            source[field] = choices.pick(options)
        elif choices.chance(5):
            source[field] = UNDEFINED
    if choices.chance(35):
        source["minFilter"] = min_filter(choices, source.get("mipmaps") is True)
    if with_data and choices.chance(88):
        source["data"] = texels(choices, 40 if source.get("mipmaps") is True else 0)
    return source


def min_filter(choices: Choices, mipmaps: bool) -> str:
    return choices.pick(FILTERS + MIP_FILTERS if mipmaps else FILTERS)


def invalid_source(choices: Choices) -> Fields:
    source = valid_source(choices, (choices.number(1, 5), choices.number(1, 5)), with_data=False)
    if choices.chance(20):
        right = 4 * source["width"] * source["height"]
        return source | {"dataLength": choices.pick((right - 1, right + 4, right // 4, right * 2, 0))}
    return source | choices.pick(BAD_FIELDS)


def region(choices: Choices, width: int, height: int) -> Fields:
    x, y = choices.below(width), choices.below(height)
    across, down = choices.number(1, width - x), choices.number(1, height - y)
    shape = choices.weighted({"any": 10, "texel": 4, "rows": 2, "columns": 1, "all": 1})
    if shape == "texel":
        across = down = 1
    if shape in ("rows", "all"):
        x, across = 0, width
    if shape in ("columns", "all"):
        y, down = 0, height
    return {"x": x, "y": y, "width": across, "height": down}


def bad_regions(width: int, height: int) -> list[Fields]:
    inside = {"x": 0, "y": 0, "width": 1, "height": 1}
    changes: list[Fields] = [
        *({key: value} for key in inside for value in (-1, 0.5, {"$": "NaN"})),
        *({"x": width}, {"y": height}, {"width": width + 1}, {"height": height + 1}),
        *({"x": 1, "width": width}, {"y": 1, "height": height}),
    ]
    return [inside | change for change in changes]
