"""Spells out an upload call for a target, so that no harness needs a table of enums or formats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from refmodel.calls.destinations import (
    PLAIN_PAIRS,
    STORAGE_BLOCKS,
    STORAGE_LAYERS,
    STORAGE_TEXELS,
    TEXEL,
    is_cube,
)
from refmodel.core.arguments import INTRINSIC_SIZES, enum_number, known_name
from refmodel.core.enums import ENUMS
from refmodel.core.formats import COMPRESSED_BLOCKS, GPU_FORMATS, Block
from refmodel.core.overloads import ENUM_PARAMETERS, WEBGL_OVERLOADS, BoundCall
from refmodel.core.pixel_formats import FORMAT_NAMES, FORMATS, TYPE_NAMES
from refmodel.core.steps import Call, Destination

UNSIZED = frozenset(format.number for format in FORMATS.values())


def tags_in(values: Iterable[object]) -> Iterator[str]:
    """The tag of every argument, however deep it lies, and "detached" for one that is."""
    for value in values:
        if isinstance(value, dict):
            if "$" in value:
                yield "detached" if value.get("detached") else value["$"]
            else:
                yield from tags_in(value.values())
        elif isinstance(value, list):
            yield from tags_in(value)


def capabilities_for(call: BoundCall, tags: set[str]) -> set[str]:
    if call.name == "copyExternalImageToTexture" or not tags.isdisjoint(INTRINSIC_SIZES):
        return {"image-sources"}
    has_enums = call.name.startswith("tex") and call.matched and not _is_plain(call)
    return {"gl-enums"} if has_enums or call.name.startswith("compressed") else set()


def call_request(call: BoundCall, step: Call) -> Call:
    args = [ENUMS.get(value, value) if type(value) is str else value for value in step.args]
    for position, parameter in enumerate(call.parameters[: len(args)]):
        if parameter in ENUM_PARAMETERS and type(args[position]) is str:
            args[position] = call.numbers[parameter]
    if call.name not in WEBGL_OVERLOADS:
        return replace(step, call=call.name, args=list(map(_with_texture_sizes, args)))
    storage = step.storage
    if isinstance(storage, str):
        format = enum_number(storage)
        storage = Destination(
            format, format not in UNSIZED, **_storage_size(COMPRESSED_BLOCKS.get(format, TEXEL))
        )
    has_offset = not call.name.startswith("buffer") and isinstance(call.objects.get("source"), int)
    return replace(
        step, call=call.name, args=args, storage=storage, pixel_buffer=step.pixel_buffer or has_offset
    )


def _is_plain(call: BoundCall) -> bool:
    pair = FORMAT_NAMES.get(call.numbers["format"]), TYPE_NAMES.get(call.numbers["type"])
    if pair[0] == "DEPTH_COMPONENT" and "depth" in call.numbers and not is_cube(call):
        return False
    return pair in PLAIN_PAIRS


def _storage_size(block: Block) -> dict[str, int]:
    """Of level 0 of the two-level texture that a call writes into."""
    across = STORAGE_TEXELS if block.width == 1 else STORAGE_BLOCKS
    return {"width": across * block.width, "height": across * block.height, "depth": STORAGE_LAYERS}


def _with_texture_sizes(value: object) -> object:
    if not isinstance(value, dict):
        return value
    if value.get("$") == "GPUTexture":
        return value | _storage_size(GPU_FORMATS[known_name(value.get("format"), GPU_FORMATS, "format")])
    return {key: _with_texture_sizes(member) for key, member in value.items()}
