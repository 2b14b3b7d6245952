"""Spells out an upload call for a target, so that no harness needs a table of enums or formats."""

from typing import Any

from conformance.checks.planner import Step
from refmodel.arguments import INTRINSIC_SIZES, enum_number
from refmodel.block_formats import COMPRESSED_BLOCKS, GPU_FORMATS, Block
from refmodel.enums import CUBE_FACES, ENUMS
from refmodel.overloads import ENUM_PARAMETERS, WEBGL_OVERLOADS, Call
from refmodel.pixel_formats import FORMAT_NAMES, FORMATS, TYPE_NAMES, TYPES, WEBGL2_PAIRS

BUFFER_BYTES = 1 << 18
STORAGE_TEXELS = 32
STORAGE_BLOCKS = 8
STORAGE_LAYERS = 8
TEXEL = Block(1, 1, 4)

PLAIN_PAIRS = frozenset(
    (format, type)
    for format, type in WEBGL2_PAIRS
    if (format.startswith("R") and not TYPES[type].packed) or (format, type) == ("DEPTH_COMPONENT", "FLOAT")
)
"""Those that an API of components and a data type, such as moderngl's, can name."""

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


def is_cube(call: Call) -> bool:
    """An API that makes a cube map in one call gets six square layers as one."""
    numbers = call.numbers
    is_layered = call.name == "texImage3D" and numbers["target"] == ENUMS["TEXTURE_2D_ARRAY"]
    return is_layered and (numbers["height"], numbers["depth"]) == (numbers["width"], len(CUBE_FACES))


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
