"""A texture's source: its defaults (TEX-2 to TEX-4), size (TEX-5, TEX-6, TEX-19) and validity."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from refmodel.core.arguments import is_whole
from refmodel.core.region import BYTES_PER_TEXEL

FILTERS = ("nearest", "linear")
MIP_FILTERS = tuple(f"{within}-mipmap-{between}" for within in FILTERS for between in FILTERS)
WORDS = {
    "filter": FILTERS,
    "min_filter": FILTERS + MIP_FILTERS,
    "wrap": ("clamp-to-edge", "repeat", "mirrored-repeat"),
    "color_space": ("srgb", "linear"),
    "role": ("color", "data"),
    "dimension": ("2d",),
}
LAYERED_DIMENSIONS = ("cube", "array", "3d")
CUBE_FACES = 6


class InvalidSource(ValueError):
    code = "INVALID_SOURCE"

    def __init__(self, field: str, value: object, wanted: str) -> None:
        super().__init__(f"{self.code}: {field} must be {wanted}, not {value!r}")
        self.field = field
        self.value = value


class DimensionNotImplemented(InvalidSource):
    code = "NOT_IMPLEMENTED"


@dataclass
class TextureSource:
    """Mutable, and held by reference. None means omitted; `data` is any buffer."""

    width: int
    height: int
    data: Any = None
    dimension: str | None = None
    color_space: str | None = None
    role: str | None = None
    filter: str | None = None
    min_filter: str | None = None
    wrap: str | None = None
    mipmaps: bool | None = None
    anisotropy: int | None = None
    layers: int | None = None


class Description(NamedTuple):
    """A source with every default filled in."""

    width: int
    height: int
    dimension: str
    color_space: str
    role: str | None
    filter: str
    min_filter: str
    wrap: str
    mipmaps: bool
    anisotropy: int
    layers: int


def describe(source: TextureSource) -> Description:
    filter = source.filter or "linear"
    return Description(
        width=int(source.width),
        height=int(source.height),
        dimension=source.dimension or "2d",
        color_space=source.color_space or ("srgb" if source.role == "color" else "linear"),
        role=source.role,
        filter=filter,
        min_filter=source.min_filter or (f"{filter}-mipmap-{filter}" if source.mipmaps else filter),
        wrap=source.wrap or "clamp-to-edge",
        mipmaps=bool(source.mipmaps),
        anisotropy=source.anisotropy or 1,
        layers=int(_layers(source)),
    )


def like_min_filters(min_filter: str) -> list[str]:
    """Those that sample a texture of one level as this one does."""
    within = min_filter.partition("-")[0]
    return [within, *(word for word in MIP_FILTERS if word.startswith(within))]


def level_sizes(width: int, height: int, mipmaps: bool) -> list[tuple[int, int]]:
    sizes = [(width, height)]
    while mipmaps and sizes[-1] != (1, 1):
        width, height = max(width // 2, 1), max(height // 2, 1)
        sizes.append((width, height))
    return sizes


@lru_cache(maxsize=1024)
def chain_bytes(width: int, height: int, mipmaps: bool) -> int:
    return sum(BYTES_PER_TEXEL * across * down for across, down in level_sizes(width, height, mipmaps))


def byte_length(source: Description) -> int:
    if source.dimension != "3d" or not source.mipmaps:
        return source.layers * chain_bytes(source.width, source.height, source.mipmaps)
    sides = source.width, source.height, source.layers
    levels = range(max(sides).bit_length())
    return sum(BYTES_PER_TEXEL * prod(max(side >> level, 1) for side in sides) for level in levels)


def validate(source: TextureSource, dimensions: Collection[str] = ()) -> None:
    """TEX-9, TEX-10 and TEX-20. `dimensions` are those that were opted in to."""
    if source.dimension in LAYERED_DIMENSIONS and source.dimension not in dimensions:
        raise DimensionNotImplemented("dimension", source.dimension, '"2d"')
    anisotropy, layers = 1 if source.anisotropy is None else source.anisotropy, _layers(source)
    numbers = {"width": source.width, "height": source.height, "anisotropy": anisotropy, "layers": layers}
    for field, number in numbers.items():
        if not is_whole(number) or number < 1:
            raise InvalidSource(field, number, "a whole number ≥ 1")
    if source.dimension == "cube" and (source.height, layers) != (source.width, CUBE_FACES):
        raise InvalidSource("a cube", (source.width, source.height, layers), "six square layers")
    for field, words in (WORDS | {"dimension": (*WORDS["dimension"], *dimensions)}).items():
        word = getattr(source, field)
        if word is not None and word not in words:
            raise InvalidSource(field, word, f"one of {', '.join(words)}")
    if source.min_filter in MIP_FILTERS and not source.mipmaps:
        raise InvalidSource("min_filter", source.min_filter, "nearest or linear without mipmaps")
    size = BYTES_PER_TEXEL * source.width * source.height * layers
    if source.data is not None and memoryview(source.data).nbytes != size:
        raise InvalidSource("the length of data", memoryview(source.data).nbytes, str(size))


def _layers(source: TextureSource) -> Any:
    """A 2D source need not have the field at all."""
    return getattr(source, "layers", None) if source.dimension in LAYERED_DIMENSIONS else 1
