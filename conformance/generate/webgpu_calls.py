"""WebGPU upload calls that the API accepts."""

from conformance.generate import sources
from conformance.generate.choices import Choices
from conformance.generate.webgl_calls import offset_and_length
from refmodel.calls.webgpu_copies import Extent, Layout, bytes_needed
from refmodel.core.arguments import UNITS
from refmodel.core.formats import GPU_FORMATS
from refmodel.core.steps import Call

# A depth or stencil texture can be written only whole.
FORMATS = sorted(
    (name for name in GPU_FORMATS if not name.startswith(("depth", "stencil"))),
    key=lambda name: name != "rgba8unorm",
)
UNCOMPRESSED_FORMATS = [name for name in FORMATS if GPU_FORMATS[name].width == 1]
IMAGE_FORMATS = ("rgba8unorm", "r8unorm", "rgba16float", "rgba32float")
CALLS = ("writeBuffer", "writeTexture", "copyExternalImageToTexture")
_TAGS = tuple(UNITS)


def valid_call(choices: Choices, name: str) -> Call:
    if name == "writeBuffer":
        return write_buffer(choices, choices.pick(_TAGS))
    if name == "writeTexture":
        return write_texture(choices, choices.pick(choices.pick((UNCOMPRESSED_FORMATS, FORMATS))))
    return copy_external_image(choices)


def write_buffer(choices: Choices, tag: str) -> Call:
    multiple, how_many = max(4 // UNITS[tag], 1), choices.number(0, 2)
    length = sources.length(choices)
    if not how_many:
        length -= length % multiple
    rest = offset_and_length(choices, length, how_many, multiple)
    source = sources.memory(choices, tag, length)
    return Call("writeBuffer", [{"$": "GPUBuffer"}, 4 * choices.number(0, 10), source, *rest])


def write_texture(choices: Choices, format: str) -> Call:
    block = GPU_FORMATS[format]
    most = 9 if block.width == 1 else 3
    columns, rows = choices.number(1, most), choices.weighted({choices.number(1, most): 8, 1: 2, 0: 1})
    extent = Extent(columns * block.width, rows * block.height, choices.weighted({1: 12, 2: 3, 3: 3, 0: 1}))
    bytes_per_row: int | None = choices.pick((columns * block.size, (columns + 2) * block.size, 256))
    rows_per_image = rows + choices.number(0, 2) if extent.depth > 1 or choices.chance(20) else None
    if rows == extent.depth == 1 and choices.chance(50):
        bytes_per_row = None
    offset = block.size * choices.weighted({0: 1, choices.number(1, 5): 2})
    needed = offset + bytes_needed(block, extent, Layout(offset, bytes_per_row, rows_per_image))
    tag = choices.pick(_TAGS)
    length = -(-(needed + choices.pick((300, 0, 5, 1100))) // UNITS[tag])
    layout = _dictionary(
        choices, offset=offset or None, bytesPerRow=bytes_per_row, rowsPerImage=rows_per_image
    )
    destination: dict[str, object] = {"texture": {"$": "GPUTexture", "format": format}}
    if choices.chance(50):
        destination["origin"] = [block.width * choices.number(0, 1), block.height * choices.number(0, 1), 1]
    if choices.chance(25):
        destination["mipLevel"] = 1
    source = sources.memory(choices, tag, length)
    return Call("writeTexture", [destination, source, layout, _size(choices, extent)])


def copy_external_image(choices: Choices, tag: str | None = None) -> Call:
    source, width, height = sources.image(choices, tag)
    extent = Extent(choices.number(1, width), choices.number(1, height), choices.weighted({1: 9, 0: 1}))
    copied: dict[str, object] = {"source": source}
    destination: dict[str, object] = {"texture": {"$": "GPUTexture", "format": choices.pick(IMAGE_FORMATS)}}
    if choices.chance(50):
        copied |= {"origin": [width - extent.width, height - extent.height], "flipY": choices.chance(50)}
    if choices.chance(50):
        destination |= {"origin": [choices.number(0, 3), choices.number(0, 3)], "mipLevel": choices.below(2)}
    return Call("copyExternalImageToTexture", [copied, destination, _size(choices, extent)])


def _size(choices: Choices, extent: Extent) -> object:
    """A side of 1 may be left out."""
    height, depth = (None if side == 1 and choices.chance(65) else side for side in extent[1:])
    if choices.chance(50):
        return _dictionary(choices, width=extent.width, height=height, depthOrArrayLayers=depth)
    return list(extent[: 3 if depth is not None else 2 if height is not None else 1])


def _dictionary(choices: Choices, **members: int | None) -> dict[str, object]:
    return {
        key: sources.UNDEFINED if value is None else value
        for key, value in members.items()
        if value is not None or choices.chance(15)
    }
