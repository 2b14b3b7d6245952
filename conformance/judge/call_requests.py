"""Spells out an upload call for a target, so that no harness needs a table of enums or formats."""

from typing import Any

from conformance.judge.planner import Step
from refmodel.arguments import INTRINSIC_SIZES, enum_number
from refmodel.destinations import PLAIN_PAIRS, STORAGE_BLOCKS, STORAGE_LAYERS, STORAGE_TEXELS, TEXEL, is_cube
from refmodel.enums import ENUMS
from refmodel.formats import COMPRESSED_BLOCKS, GPU_FORMATS, Block
from refmodel.overloads import ENUM_PARAMETERS, WEBGL_OVERLOADS, Call
from refmodel.pixel_formats import FORMAT_NAMES, FORMATS, TYPE_NAMES

IMAGE_TAGS = tuple(f'"{tag}"'.encode() for tag in INTRINSIC_SIZES)


def capabilities_for(call: Call, step: Step, serialised: bytes) -> set[str]:
    if call.name == "copyExternalImageToTexture" or any(tag in serialised for tag in IMAGE_TAGS):
        return {"image-sources"}
    if call.name.startswith("compressed") or (
        call.name.startswith("tex") and call.matched and not _is_plain(call)
    ):
        return {"gl-enums"}
    return set()


def _is_plain(call: Call) -> bool:
    pair = FORMAT_NAMES.get(call.numbers["format"]), TYPE_NAMES.get(call.numbers["type"])
    if pair[0] == "DEPTH_COMPONENT" and "depth" in call.numbers and not is_cube(call):
        return False
    return pair in PLAIN_PAIRS


def call_request(call: Call, step: Step, serialised: bytes) -> Step:
    args = [ENUMS.get(value, value) if type(value) is str else value for value in step["args"]]
    for position, parameter in enumerate(call.parameters[: len(args)]):
        if parameter in ENUM_PARAMETERS and type(args[position]) is str:
            args[position] = call.numbers[parameter]
    request = {
        **step,
        "call": call.name,
        "args": [_sized(value) for value in args] if b"GPUT" in serialised else args,
    }
    if call.name in WEBGL_OVERLOADS:
        source = call.objects.get("source")
        if not call.name.startswith("buffer") and isinstance(source, int):
            request["pixelBuffer"] = True
        if "storage" in step:
            format = enum_number(step["storage"])
            size = storage_size(COMPRESSED_BLOCKS.get(format, TEXEL))
            request["storage"] = {"format": format, "sized": format not in UNSIZED, **size}
    return request


UNSIZED = frozenset(format.number for format in FORMATS.values())


def storage_size(block: Block) -> dict[str, int]:
    """Of level 0 of the two-level texture that a call writes into."""
    across = STORAGE_TEXELS if block.width == 1 else STORAGE_BLOCKS
    return {"width": across * block.width, "height": across * block.height, "depth": STORAGE_LAYERS}


def _sized(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value.get("$") == "GPUTexture":
        return value | storage_size(GPU_FORMATS[value["format"]])
    return {key: _sized(member) for key, member in value.items()}
