"""WebGL's pixel formats and types (BYTE-4, BYTE-5)."""

from typing import NamedTuple


class PixelFormat(NamedTuple):
    number: int
    components: int


class PixelType(NamedTuple):
    number: int
    size: int
    view: str | None
    """The typed array that WebGL2 takes it from, if any does."""
    packed: bool = False


FORMATS = {
    "RED": PixelFormat(0x1903, 1),
    "RG": PixelFormat(0x8227, 2),
    "RGB": PixelFormat(0x1907, 3),
    "RGBA": PixelFormat(0x1908, 4),
    "RED_INTEGER": PixelFormat(0x8D94, 1),
    "RG_INTEGER": PixelFormat(0x8228, 2),
    "RGB_INTEGER": PixelFormat(0x8D98, 3),
    "RGBA_INTEGER": PixelFormat(0x8D99, 4),
    "ALPHA": PixelFormat(0x1906, 1),
    "LUMINANCE": PixelFormat(0x1909, 1),
    "LUMINANCE_ALPHA": PixelFormat(0x190A, 2),
    "DEPTH_COMPONENT": PixelFormat(0x1902, 1),
    "DEPTH_STENCIL": PixelFormat(0x84F9, 2),
    "SRGB_EXT": PixelFormat(0x8C40, 3),
    "SRGB_ALPHA_EXT": PixelFormat(0x8C42, 4),
}

TYPES = {
    "BYTE": PixelType(0x1400, 1, "Int8Array"),
    "UNSIGNED_BYTE": PixelType(0x1401, 1, "Uint8Array"),
    "SHORT": PixelType(0x1402, 2, "Int16Array"),
    "UNSIGNED_SHORT": PixelType(0x1403, 2, "Uint16Array"),
    "INT": PixelType(0x1404, 4, "Int32Array"),
    "UNSIGNED_INT": PixelType(0x1405, 4, "Uint32Array"),
    "FLOAT": PixelType(0x1406, 4, "Float32Array"),
    "HALF_FLOAT": PixelType(0x140B, 2, "Uint16Array"),
    "HALF_FLOAT_OES": PixelType(0x8D61, 2, "Uint16Array"),
    "UNSIGNED_SHORT_4_4_4_4": PixelType(0x8033, 2, "Uint16Array", packed=True),
    "UNSIGNED_SHORT_5_5_5_1": PixelType(0x8034, 2, "Uint16Array", packed=True),
    "UNSIGNED_SHORT_5_6_5": PixelType(0x8363, 2, "Uint16Array", packed=True),
    "UNSIGNED_INT_2_10_10_10_REV": PixelType(0x8368, 4, "Uint32Array", packed=True),
    "UNSIGNED_INT_10F_11F_11F_REV": PixelType(0x8C3B, 4, "Uint32Array", packed=True),
    "UNSIGNED_INT_5_9_9_9_REV": PixelType(0x8C3E, 4, "Uint32Array", packed=True),
    "UNSIGNED_INT_24_8": PixelType(0x84FA, 4, "Uint32Array", packed=True),
    "FLOAT_32_UNSIGNED_INT_24_8_REV": PixelType(0x8DAD, 8, None, packed=True),
}


FORMAT_NAMES = {format.number: name for name, format in FORMATS.items()}
TYPE_NAMES = {type.number: name for name, type in TYPES.items()}


def bytes_per_pixel(format: str, type: str) -> int:
    pixel_type = TYPES[type]
    return pixel_type.size if pixel_type.packed else pixel_type.size * FORMATS[format].components
