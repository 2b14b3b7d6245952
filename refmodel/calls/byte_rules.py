"""Counts a call: BYTE-1 to BYTE-12."""

from collections.abc import Mapping

from refmodel.calls.count import Count, Kind, exactly, left_open
from refmodel.calls.webgpu_copies import BYTES_PER_IMAGE_TEXEL, count_external_image, count_write_texture
from refmodel.core.arguments import GPU_BUFFER, UNDEFINED, Image, Memory
from refmodel.core.formats import COMPRESSED_BLOCKS, WEBGL1_EXTENSION_PAIRS, WEBGL2_PAIRS
from refmodel.core.overloads import BoundCall, bind
from refmodel.core.pixel_formats import FORMAT_NAMES, TYPE_NAMES, TYPES, bytes_per_pixel

BUFFER_CALLS = ("bufferData", "bufferSubData", "writeBuffer")


def count_call(description: Mapping[str, object]) -> Count:
    """Counts `{"call": NAME, "args": [...]}`. Raises MalformedCall if that describes no call."""
    return count_bound(bind(description))


def count_bound(call: BoundCall) -> Count:
    # CNT-3
    kind: Kind = "buffer" if call.name in BUFFER_CALLS else "texture"
    # BYTE-11: the count is open for arguments that match no overload, or that the browser would coerce.
    if not call.matched:
        return left_open(0, 0, kind)
    if kind == "buffer":
        count = _count_buffer(call)
    elif call.name == "writeTexture":
        count = count_write_texture(call)
    elif call.name == "copyExternalImageToTexture":
        count = count_external_image(call)
    elif call.name.startswith("compressed"):
        count = _count_blocks(call)
    else:
        count = _count_pixels(call)
    return left_open(count.bytes, count.payload, kind) if call.coerced else count


def _count_buffer(call: BoundCall) -> Count:
    source = call.objects["source"]
    if source is None:
        return exactly(0, 0, "buffer", "BYTE-10")
    if isinstance(source, int):
        return exactly(source, 0, "buffer", "BYTE-3")
    if call.objects.get("destination", GPU_BUFFER) != GPU_BUFFER:
        return left_open(0, 0, "buffer")
    offset = call.numbers.get("offset", 0)
    length = call.numbers.get("length")
    # BYTE-2: a length of 0 is "to the end" in WebGL2, and nothing in WebGPU.
    clause = "BYTE-2" if length == 0 or call.objects.get("length") == UNDEFINED else "BYTE-1"
    if length == 0 and call.name != "writeBuffer":
        length = None
    read, runs_past = select(call.memory, offset, length)
    return left_open(read, 0, "buffer") if runs_past else exactly(read, read, "buffer", clause)


def select(source: Memory, offset: int, length: int | None) -> tuple[int, bool]:
    """The bytes that an offset and length select, capped, and whether they run past the source."""
    held = source.bytes_past(offset)
    wanted = held if length is None else length * source.unit
    return min(wanted, held), offset > source.length or wanted > held


def _count_blocks(call: BoundCall) -> Count:
    source, numbers = call.objects["source"], call.numbers
    block = COMPRESSED_BLOCKS.get(numbers["format"])
    region = block.bytes_of(numbers["width"], numbers["height"], numbers.get("depth", 1)) if block else 0
    if isinstance(source, int):
        return exactly(0, region if region <= source else 0, "texture", "BYTE-10")
    offset, length = numbers.get("offset", 0), numbers.get("length") or None
    handed, runs_past = select(call.memory, offset, length)
    if runs_past:
        return left_open(handed, 0, "texture")
    # BYTE-6 is open on the unit.
    in_bytes, _ = select(Memory("DataView", call.memory.bytes_past(0), 1), offset, length)
    return exactly(handed, region if region <= handed else 0, "texture", "BYTE-6", in_bytes)


def _count_pixels(call: BoundCall) -> Count:
    source, numbers = call.objects["source"], call.numbers
    if source is None:
        return exactly(0, 0, "texture", "BYTE-10")
    if isinstance(source, Image) and "width" not in numbers:
        texels = source.width * source.height
    else:
        texels = numbers["width"] * numbers["height"] * numbers.get("depth", 1)
    format, type = FORMAT_NAMES.get(numbers["format"], ""), TYPE_NAMES.get(numbers["type"], "")
    is_known = (format, type) in WEBGL2_PAIRS or (format, type) in WEBGL1_EXTENSION_PAIRS
    region = texels * bytes_per_pixel(format, type) if is_known else 0
    if isinstance(source, int):
        return exactly(0, region, "texture", "BYTE-10")
    if isinstance(source, Image):
        return exactly(texels * BYTES_PER_IMAGE_TEXEL, region, "texture", "BYTE-9")
    held = call.memory.bytes_past(numbers.get("offset", 0))
    if is_known:
        clause = "BYTE-4" if (format, type) in WEBGL2_PAIRS else "BYTE-4.a"
        return exactly(min(region, held), region if region <= held else 0, "texture", clause)
    if not type or not (format or TYPES[type].packed):
        return exactly(held, 0, "texture", "BYTE-5")
    return left_open(held, 0, "texture", "BYTE-5")
