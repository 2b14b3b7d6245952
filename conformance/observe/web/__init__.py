"""The watchers of WebGL2 and WebGPU, which run in a page. Their entry is watch.js."""

from pathlib import Path

from refmodel.core.formats import COMPRESSED_BLOCKS, GPU_FORMATS, INTERNAL_FORMATS
from refmodel.core.pixel_formats import FORMATS, TYPES, bytes_per_pixel

DIRECTORY = Path(__file__).parent

# The model's table says what an upload carries. These formats store more than that, or have no row.
STORED_BYTES: dict[str | int, int] = {
    "depth24plus": 4,
    "depth32float": 4,
    "depth24plus-stencil8": 4,
    "depth32float-stencil8": 8,
    0x8D48: 1,
    0x84F9: 4,  # STENCIL_INDEX8 and DEPTH_STENCIL, for renderbuffers
    0x822A: 2,
    0x822C: 4,
    0x8054: 6,
    0x805B: 8,  # EXT_texture_norm16, unsigned
    0x8F98: 2,
    0x8F99: 4,
    0x8F9A: 6,
    0x8F9B: 8,  # EXT_texture_norm16, signed
}


def format_tables() -> dict[str, object]:
    """The `Formats` of resources.js, ready for JSON."""
    return {
        "blocks": GPU_FORMATS | COMPRESSED_BLOCKS,
        "storedBytes": {row.number: row.block.size for row in INTERNAL_FORMATS.values()} | STORED_BYTES,
        "pixelBytes": {
            f"{FORMATS[format].number},{TYPES[type].number}": bytes_per_pixel(format, type)
            for format in FORMATS
            for type in TYPES
        },
    }
