"""The byte rules of WebGPU's two texture uploads: BYTE-7, BYTE-8 and BYTE-9."""

from typing import NamedTuple

from refmodel.calls.count import Count, exactly, left_open
from refmodel.core.arguments import UNDEFINED, GpuTexture, Image, Opaque
from refmodel.core.formats import Block
from refmodel.core.overloads import BoundCall

BYTES_PER_IMAGE_TEXEL = 4
LARGEST_COORDINATE = 2**32 - 1


class Extent(NamedTuple):
    width: int
    height: int
    depth: int


class Layout(NamedTuple):
    offset: int
    bytes_per_row: int | None
    rows_per_image: int | None


def count_write_texture(call: BoundCall) -> Count:
    block, extent, layout = destination_block(call), extent_of(call), layout_of(call)
    if block is None or layout is None:
        return left_open(0, 0, "texture")
    held = max(call.memory.bytes_past(0) - layout.offset, 0)
    if extent is None:
        is_iterable = call.objects["size"] == Opaque("iterable")
        return left_open(held, 0, "texture", "BYTE-7" if is_iterable else "BYTE-11")
    rows = block.rows(extent.height) * extent.depth
    region = block.bytes_of(*extent)
    payload = region if bytes_needed(block, extent, layout) <= held else 0
    if layout.bytes_per_row is None:
        if rows > 1:
            return left_open(held, payload, "texture", "BYTE-8")
        return exactly(held, payload, "texture", "BYTE-8", min(region, held))
    counted = min(layout.bytes_per_row * rows, held)
    if extent.height % block.height:
        return left_open(counted, payload, "texture", "BYTE-7")
    return exactly(counted, payload, "texture", "BYTE-7")


def count_external_image(call: BoundCall) -> Count:
    block, extent = destination_block(call), extent_of(call)
    copied = call.objects["source"]
    if (
        block is None
        or extent is None
        or not (isinstance(copied, dict) and isinstance(copied.get("source"), Image))
    ):
        return left_open(0, 0, "texture")
    texels = extent.width * extent.height * extent.depth
    return exactly(texels * BYTES_PER_IMAGE_TEXEL, block.bytes_of(*extent), "texture", "BYTE-9")


def bytes_needed(block: Block, extent: Extent, layout: Layout) -> int:
    """Past the offset. The last row of the last image needs no padding."""
    if extent.depth == 0:
        return 0
    rows, row_bytes = block.rows(extent.height), block.bytes_of(extent.width, 1, 1)
    stride = layout.bytes_per_row or row_bytes
    last_image = stride * (rows - 1) + row_bytes if rows else 0
    return stride * (layout.rows_per_image or rows) * (extent.depth - 1) + last_image


def destination_block(call: BoundCall) -> Block | None:
    destination = call.objects["destination"]
    texture = destination.get("texture") if isinstance(destination, dict) else None
    return texture.block if isinstance(texture, GpuTexture) else None


def extent_of(call: BoundCall) -> Extent | None:
    size = call.objects["size"]
    if isinstance(size, dict):
        sides = [size.get("width"), *(_member(size, key, 1) for key in ("height", "depthOrArrayLayers"))]
    elif isinstance(size, list) and 1 <= len(size) <= 3:
        sides = [*size, 1, 1][:3]
    else:
        return None
    return Extent(*(call.coerce(side, LARGEST_COORDINATE) for side in sides))


def layout_of(call: BoundCall) -> Layout | None:
    layout = call.objects["layout"]
    if not isinstance(layout, dict):
        return None
    bytes_per_row, rows_per_image = (
        None if layout.get(key, UNDEFINED) == UNDEFINED else call.coerce(layout[key], LARGEST_COORDINATE)
        for key in ("bytesPerRow", "rowsPerImage")
    )
    return Layout(call.coerce(_member(layout, "offset", 0)), bytes_per_row, rows_per_image)


def _member(dictionary: dict[str, object], key: str, default: int) -> object:
    value = dictionary.get(key, UNDEFINED)
    return default if value == UNDEFINED else value
