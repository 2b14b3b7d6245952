"""Whether the API accepts a call's source, given a destination that fits it.

No byte rule depends on this (BYTE-11). It exists so that drivers can check the model's reading of the APIs.
"""

from collections.abc import Mapping

from refmodel.calls.byte_rules import BUFFER_CALLS, select
from refmodel.calls.webgpu_copies import bytes_needed, destination_block, extent_of, layout_of
from refmodel.core.arguments import Memory
from refmodel.core.formats import COMPRESSED_BLOCKS, WEBGL2_PAIRS
from refmodel.core.overloads import BoundCall
from refmodel.core.pixel_formats import FORMAT_NAMES, TYPE_NAMES, TYPES, bytes_per_pixel
from refmodel.core.steps import Call

DEFAULT_ALIGNMENT = 4
WEBGPU_WRITE_ALIGNMENT = 4


def refusal(step: Call) -> str | None:
    """Why the call is refused, or None if it is accepted."""
    call = step.bound()
    if not call.matched:
        return "no overload takes these arguments"
    if step.unbound:
        return "nothing is bound"
    if call.name in BUFFER_CALLS:
        return _buffer_refusal(call)
    if call.name == "writeTexture":
        return _write_texture_refusal(call)
    if call.name.startswith("compressed"):
        return _blocks_refusal(call)
    if call.name.startswith("tex"):
        return _pixels_refusal(call, step.unpack or {})
    return None


def unpacked_span(size: tuple[int, int, int], pixel: int, unpack: Mapping[str, int]) -> int:
    """The bytes that GL reads through, from the start of the source, under this pixel-store state."""
    width, height, depth = size
    if 0 in size:
        return 0
    alignment = unpack.get("alignment", DEFAULT_ALIGNMENT)
    stride = -(-(unpack.get("rowLength") or width) * pixel // alignment) * alignment
    rows_before_last_image = (unpack.get("skipImages", 0) + depth - 1) * (unpack.get("imageHeight") or height)
    rows_before_last = rows_before_last_image + unpack.get("skipRows", 0) + height - 1
    return rows_before_last * stride + (unpack.get("skipPixels", 0) + width) * pixel


def _buffer_refusal(call: BoundCall) -> str | None:
    source = call.objects["source"]
    if not isinstance(source, Memory):
        return "the source is null" if source is None else None
    length = call.numbers.get("length")
    is_webgpu = call.name == "writeBuffer"
    read, runs_past = select(source, call.numbers.get("offset", 0), length if is_webgpu else length or None)
    if runs_past:
        return "the range runs past the source"
    if is_webgpu and (read % WEBGPU_WRITE_ALIGNMENT or call.numbers["start"] % WEBGPU_WRITE_ALIGNMENT):
        return "the size or offset is no multiple of 4"
    return None


def _blocks_refusal(call: BoundCall) -> str | None:
    source, numbers = call.objects["source"], call.numbers
    block = COMPRESSED_BLOCKS.get(numbers["format"])
    if block is None:
        return "the format is not compressed"
    handed, runs_past = source, False
    if isinstance(source, Memory):
        handed, runs_past = select(source, numbers.get("offset", 0), numbers.get("length") or None)
    if runs_past or handed != block.bytes_of(numbers["width"], numbers["height"], numbers.get("depth", 1)):
        return "the data is not exactly the region's blocks"
    return None


def _pixels_refusal(call: BoundCall, unpack: Mapping[str, int]) -> str | None:
    source, numbers = call.objects["source"], call.numbers
    format, type = FORMAT_NAMES.get(numbers["format"], ""), TYPE_NAMES.get(numbers["type"], "")
    if (format, type) not in WEBGL2_PAIRS:
        return "WebGL2 does not accept this format and type"
    if source is None and "Sub" in call.name:
        return "the source is null"
    if not isinstance(source, Memory):
        return None
    if source.tag.replace("Clamped", "") != TYPES[type].view:
        return "the view's class does not match the type"
    if "depth" not in numbers:
        unpack = {key: value for key, value in unpack.items() if key not in ("skipImages", "imageHeight")}
    size = numbers["width"], numbers["height"], numbers.get("depth", 1)
    offset = numbers.get("offset", 0)
    if offset > source.length or unpacked_span(
        size, bytes_per_pixel(format, type), unpack
    ) > source.bytes_past(offset):
        return "the view is too short"
    return None


def _write_texture_refusal(call: BoundCall) -> str | None:
    block, extent, layout = destination_block(call), extent_of(call), layout_of(call)
    if block is None or extent is None or layout is None:
        return "the destination, layout or size is malformed"
    if block.size == 0:
        return "no copy may write this format"
    if extent.width % block.width or extent.height % block.height:
        return "the size is not whole blocks"
    rows = block.rows(extent.height)
    if layout.bytes_per_row is None:
        if rows > 1 or extent.depth > 1:
            return "bytesPerRow is needed"
    elif layout.bytes_per_row < block.bytes_of(extent.width, 1, 1):
        return "bytesPerRow is less than a row"
    if extent.depth > 1 if layout.rows_per_image is None else layout.rows_per_image < rows:
        return "rowsPerImage is missing or too small"
    if layout.offset + bytes_needed(block, extent, layout) > call.memory.bytes_past(0):
        return "the data is too short"
    return None
