"""What a texture source may hold, and how much storage it needs."""

from numbers import Real
from typing import Any

from typing_extensions import Buffer

from conformance.adapter import TextureSource

BYTES_PER_TEXEL = 4

_FILTERS = ("nearest", "linear")
_MIPMAP_FILTERS = tuple(f"{within}-mipmap-{between}" for within in _FILTERS for between in _FILTERS)
_UNIMPLEMENTED_DIMENSIONS = ("cube", "array", "3d")
_WORDS = {
    "dimension": ("2d",),
    "filter": _FILTERS,
    "min_filter": _FILTERS + _MIPMAP_FILTERS,
    "wrap": ("clamp-to-edge", "repeat", "mirrored-repeat"),
    "color_space": ("srgb", "linear"),
    "role": ("color", "data"),
}


class TextureError(ValueError):
    """A refused source, region or call. Nothing was changed."""

    code = "INVALID"


class DimensionNotImplementedError(TextureError):
    code = "NOT_IMPLEMENTED"


def field(source: object, name: str, default: object = None) -> Any:
    """A field is omitted when it is absent or None."""
    value = getattr(source, name, None)
    return default if value is None else value


def whole_number(name: str, value: object, minimum: int) -> int:
    number: Any = value
    if isinstance(value, bool) or not isinstance(value, Real) or number % 1 != 0 or number < minimum:
        raise TextureError(f"{name} must be a whole number of at least {minimum}, not {value!r}")
    return int(number)


def validate_source(source: TextureSource) -> None:
    _validate_words(source)
    width = whole_number("width", field(source, "width"), 1)
    height = whole_number("height", field(source, "height"), 1)
    whole_number("anisotropy", field(source, "anisotropy", 1), 1)
    if field(source, "min_filter") in _MIPMAP_FILTERS and not field(source, "mipmaps"):
        raise TextureError(f"min_filter {source.min_filter!r} needs mipmaps")
    if (data := field(source, "data")) is not None:
        _validate_data(data, width, height)


def _validate_words(source: TextureSource) -> None:
    if field(source, "dimension") in _UNIMPLEMENTED_DIMENSIONS:
        raise DimensionNotImplementedError(f"NOT_IMPLEMENTED: dimension {source.dimension!r}; use '2d'")
    for name, words in _WORDS.items():
        word = field(source, name)
        if word is not None and word not in words:
            raise TextureError(f"{name} must be one of {', '.join(words)}, not {word!r}")


def _validate_data(data: Buffer, width: int, height: int) -> None:
    try:
        length = memoryview(data).nbytes
    except TypeError:
        raise TextureError(f"data must be a buffer of bytes, not {type(data).__name__}") from None
    needed = BYTES_PER_TEXEL * width * height
    if length != needed:
        raise TextureError(f"data has {length} bytes, but {width}×{height} RGBA8 texels take {needed}")


def level_count(width: int, height: int, mipmaps: bool) -> int:
    return max(width, height).bit_length() if mipmaps else 1


def storage_bytes(width: int, height: int, levels: int) -> int:
    texels = sum(max(1, width >> level) * max(1, height >> level) for level in range(levels))
    return BYTES_PER_TEXEL * texels
