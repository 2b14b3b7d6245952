"""WebGL's pixel formats and types (BYTE-4, BYTE-5), and the internal formats that take them."""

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


class InternalFormat(NamedTuple):
    number: int
    format: str
    types: tuple[str, ...]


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


def _internal(number: int, format: str, *types: str) -> InternalFormat:
    return InternalFormat(number, format, types)


INTERNAL_FORMATS = {
    "R8": _internal(0x8229, "RED", "UNSIGNED_BYTE"),
    "R8_SNORM": _internal(0x8F94, "RED", "BYTE"),
    "R16F": _internal(0x822D, "RED", "HALF_FLOAT", "FLOAT"),
    "R32F": _internal(0x822E, "RED", "FLOAT"),
    "R8UI": _internal(0x8232, "RED_INTEGER", "UNSIGNED_BYTE"),
    "R8I": _internal(0x8231, "RED_INTEGER", "BYTE"),
    "R16UI": _internal(0x8234, "RED_INTEGER", "UNSIGNED_SHORT"),
    "R16I": _internal(0x8233, "RED_INTEGER", "SHORT"),
    "R32UI": _internal(0x8236, "RED_INTEGER", "UNSIGNED_INT"),
    "R32I": _internal(0x8235, "RED_INTEGER", "INT"),
    "RG8": _internal(0x822B, "RG", "UNSIGNED_BYTE"),
    "RG8_SNORM": _internal(0x8F95, "RG", "BYTE"),
    "RG16F": _internal(0x822F, "RG", "HALF_FLOAT", "FLOAT"),
    "RG32F": _internal(0x8230, "RG", "FLOAT"),
    "RG8UI": _internal(0x8238, "RG_INTEGER", "UNSIGNED_BYTE"),
    "RG8I": _internal(0x8237, "RG_INTEGER", "BYTE"),
    "RG16UI": _internal(0x823A, "RG_INTEGER", "UNSIGNED_SHORT"),
    "RG16I": _internal(0x8239, "RG_INTEGER", "SHORT"),
    "RG32UI": _internal(0x823C, "RG_INTEGER", "UNSIGNED_INT"),
    "RG32I": _internal(0x823B, "RG_INTEGER", "INT"),
    "RGB8": _internal(0x8051, "RGB", "UNSIGNED_BYTE"),
    "SRGB8": _internal(0x8C41, "RGB", "UNSIGNED_BYTE"),
    "RGB565": _internal(0x8D62, "RGB", "UNSIGNED_SHORT_5_6_5", "UNSIGNED_BYTE"),
    "RGB8_SNORM": _internal(0x8F96, "RGB", "BYTE"),
    "R11F_G11F_B10F": _internal(0x8C3A, "RGB", "UNSIGNED_INT_10F_11F_11F_REV", "HALF_FLOAT", "FLOAT"),
    "RGB9_E5": _internal(0x8C3D, "RGB", "UNSIGNED_INT_5_9_9_9_REV", "HALF_FLOAT", "FLOAT"),
    "RGB16F": _internal(0x881B, "RGB", "HALF_FLOAT", "FLOAT"),
    "RGB32F": _internal(0x8815, "RGB", "FLOAT"),
    "RGB8UI": _internal(0x8D7D, "RGB_INTEGER", "UNSIGNED_BYTE"),
    "RGB8I": _internal(0x8D8F, "RGB_INTEGER", "BYTE"),
    "RGB16UI": _internal(0x8D77, "RGB_INTEGER", "UNSIGNED_SHORT"),
    "RGB16I": _internal(0x8D89, "RGB_INTEGER", "SHORT"),
    "RGB32UI": _internal(0x8D71, "RGB_INTEGER", "UNSIGNED_INT"),
    "RGB32I": _internal(0x8D83, "RGB_INTEGER", "INT"),
    "RGBA8": _internal(0x8058, "RGBA", "UNSIGNED_BYTE"),
    "SRGB8_ALPHA8": _internal(0x8C43, "RGBA", "UNSIGNED_BYTE"),
    "RGBA8_SNORM": _internal(0x8F97, "RGBA", "BYTE"),
    "RGB10_A2": _internal(0x8059, "RGBA", "UNSIGNED_INT_2_10_10_10_REV"),
    "RGB5_A1": _internal(
        0x8057, "RGBA", "UNSIGNED_SHORT_5_5_5_1", "UNSIGNED_BYTE", "UNSIGNED_INT_2_10_10_10_REV"
    ),
    "RGBA4": _internal(0x8056, "RGBA", "UNSIGNED_SHORT_4_4_4_4", "UNSIGNED_BYTE"),
    "RGBA16F": _internal(0x881A, "RGBA", "HALF_FLOAT", "FLOAT"),
    "RGBA32F": _internal(0x8814, "RGBA", "FLOAT"),
    "RGBA8UI": _internal(0x8D7C, "RGBA_INTEGER", "UNSIGNED_BYTE"),
    "RGBA8I": _internal(0x8D8E, "RGBA_INTEGER", "BYTE"),
    "RGB10_A2UI": _internal(0x906F, "RGBA_INTEGER", "UNSIGNED_INT_2_10_10_10_REV"),
    "RGBA16UI": _internal(0x8D76, "RGBA_INTEGER", "UNSIGNED_SHORT"),
    "RGBA16I": _internal(0x8D88, "RGBA_INTEGER", "SHORT"),
    "RGBA32UI": _internal(0x8D70, "RGBA_INTEGER", "UNSIGNED_INT"),
    "RGBA32I": _internal(0x8D82, "RGBA_INTEGER", "INT"),
    "DEPTH_COMPONENT16": _internal(0x81A5, "DEPTH_COMPONENT", "UNSIGNED_SHORT", "UNSIGNED_INT"),
    "DEPTH_COMPONENT24": _internal(0x81A6, "DEPTH_COMPONENT", "UNSIGNED_INT"),
    "DEPTH_COMPONENT32F": _internal(0x8CAC, "DEPTH_COMPONENT", "FLOAT"),
    "DEPTH24_STENCIL8": _internal(0x88F0, "DEPTH_STENCIL", "UNSIGNED_INT_24_8"),
    "DEPTH32F_STENCIL8": _internal(0x8CAD, "DEPTH_STENCIL", "FLOAT_32_UNSIGNED_INT_24_8_REV"),
    "RGB": _internal(0x1907, "RGB", "UNSIGNED_BYTE", "UNSIGNED_SHORT_5_6_5"),
    "RGBA": _internal(0x1908, "RGBA", "UNSIGNED_BYTE", "UNSIGNED_SHORT_4_4_4_4", "UNSIGNED_SHORT_5_5_5_1"),
    "ALPHA": _internal(0x1906, "ALPHA", "UNSIGNED_BYTE"),
    "LUMINANCE": _internal(0x1909, "LUMINANCE", "UNSIGNED_BYTE"),
    "LUMINANCE_ALPHA": _internal(0x190A, "LUMINANCE_ALPHA", "UNSIGNED_BYTE"),
}

WEBGL2_PAIRS = frozenset(
    (internal.format, type) for internal in INTERNAL_FORMATS.values() for type in internal.types
)

WEBGL1_EXTENSION_PAIRS = (
    frozenset(
        (format, type)
        for format in ("ALPHA", "LUMINANCE", "LUMINANCE_ALPHA", "RGB", "RGBA")
        for type in ("HALF_FLOAT_OES", "FLOAT")
    )
    | {("SRGB_EXT", "UNSIGNED_BYTE"), ("SRGB_ALPHA_EXT", "UNSIGNED_BYTE")}
) - WEBGL2_PAIRS

FORMAT_NAMES = {format.number: name for name, format in FORMATS.items()}
TYPE_NAMES = {type.number: name for name, type in TYPES.items()}


def bytes_per_pixel(format: str, type: str) -> int:
    pixel_type = TYPES[type]
    return pixel_type.size if pixel_type.packed else pixel_type.size * FORMATS[format].components
