"""Turns the JSON form of a call's arguments into values. docs/programs.md describes the form."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple, TypeGuard

from refmodel.core.enums import ENUMS
from refmodel.core.formats import GPU_FORMATS, Block


class MalformedCall(ValueError):
    """The JSON describes no call. A call that the API would refuse is not malformed."""


class Memory(NamedTuple):
    """A typed array, a DataView or a bare buffer. `length` is in units of `unit` bytes."""

    tag: str
    length: int
    unit: int

    @property
    def is_view(self) -> bool:
        return not self.tag.endswith("Buffer")

    def bytes_past(self, offset: int) -> int:
        return max(self.length - offset, 0) * self.unit


class Image(NamedTuple):
    """An image-like source, at its intrinsic size."""

    width: int
    height: int


class GpuTexture(NamedTuple):
    block: Block


class Opaque(NamedTuple):
    """A value that the rules do not look into."""

    tag: str


UNDEFINED = Opaque("undefined")
GPU_BUFFER = Opaque("GPUBuffer")

UNITS = {
    **dict.fromkeys(("Uint8Array", "Int8Array", "Uint8ClampedArray"), 1),
    **dict.fromkeys(("Uint16Array", "Int16Array", "Float16Array"), 2),
    **dict.fromkeys(("Uint32Array", "Int32Array", "Float32Array"), 4),
    **dict.fromkeys(("Float64Array", "BigInt64Array", "BigUint64Array"), 8),
    **dict.fromkeys(("DataView", "ArrayBuffer", "SharedArrayBuffer"), 1),
}

INTRINSIC_SIZES = {
    **dict.fromkeys(
        ("HTMLCanvasElement", "OffscreenCanvas", "ImageBitmap", "ImageData"), ("width", "height")
    ),
    "HTMLImageElement": ("naturalWidth", "naturalHeight"),
    "HTMLVideoElement": ("videoWidth", "videoHeight"),
    "VideoFrame": ("displayWidth", "displayHeight"),
}

TAGS = {*UNITS, *INTRINSIC_SIZES, "GPUTexture", "GPUBuffer", "undefined", "hostile", "iterable"}


def parse(value: object) -> object:
    if isinstance(value, list):
        return [parse(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "$" not in value:
        return {key: parse(member) for key, member in value.items()}
    tag = known_name(value["$"], TAGS, "tag")
    if value.get("detached"):
        return Opaque("detached")
    if tag in UNITS:
        return Memory(tag, _size_field(value, "length", required=True), UNITS[tag])
    if tag in INTRINSIC_SIZES:
        width, height = INTRINSIC_SIZES[tag]
        return Image(_size_field(value, width), _size_field(value, height))
    if tag == "GPUTexture":
        return GpuTexture(GPU_FORMATS[known_name(value.get("format"), GPU_FORMATS, "GPUTexture format")])
    return Opaque(tag)


def enum_number(name: str) -> int:
    return (
        ENUMS.get(name)
        or ENUMS[known_name(name.upper().removeprefix("GL_").removeprefix("GL."), ENUMS, "GL enum")]
    )


def known_name(name: object, known: Iterable[str], what: str) -> str:
    """The spelling in `known` of a name in any letter case."""
    if isinstance(name, str) and name in known:
        return name
    spellings = {spelling.lower(): spelling for spelling in known}
    lowered = str(name).strip().lower()[:80]
    if lowered in spellings:
        return spellings[lowered]
    close = get_close_matches(lowered, spellings, n=1)
    hint = f"; did you mean {spellings[close[0]]}?" if close else ""
    raise MalformedCall(f"unknown {what} {name!r:.80}{hint}")


def is_whole(value: object) -> TypeGuard[float]:
    """JSON and JavaScript do not tell 4.0 from 4."""
    return type(value) is int or (type(value) is float and value.is_integer())


def _size_field(value: Mapping[str, object], key: str, *, required: bool = False) -> int:
    size = value.get(key, None if required else 0)
    if not is_whole(size) or size < 0:
        found = f"not {size!r:.40}" if key in value else "and has none"
        raise MalformedCall(f'{value["$"]} needs a "{key}" that is a whole number ≥ 0, {found}')
    return int(size)
