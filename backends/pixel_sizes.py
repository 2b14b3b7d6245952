"""The size of a WebGL pixel, by the numeric enums of its format and type."""

_COMPONENTS = {
    0x1902: 1,  # DEPTH_COMPONENT
    0x1903: 1,  # RED
    0x1906: 1,  # ALPHA
    0x1907: 3,  # RGB
    0x1908: 4,  # RGBA
    0x1909: 1,  # LUMINANCE
    0x190A: 2,  # LUMINANCE_ALPHA
    0x8227: 2,  # RG
    0x8228: 2,  # RG_INTEGER
    0x8C40: 3,  # SRGB_EXT, WebGL1
    0x8C42: 4,  # SRGB_ALPHA_EXT, WebGL1
    0x8D94: 1,  # RED_INTEGER
    0x8D98: 3,  # RGB_INTEGER
    0x8D99: 4,  # RGBA_INTEGER
}
_COMPONENT_BYTES = {
    0x1400: 1,  # BYTE
    0x1401: 1,  # UNSIGNED_BYTE
    0x1402: 2,  # SHORT
    0x1403: 2,  # UNSIGNED_SHORT
    0x1404: 4,  # INT
    0x1405: 4,  # UNSIGNED_INT
    0x1406: 4,  # FLOAT
    0x140B: 2,  # HALF_FLOAT
    0x8D61: 2,  # HALF_FLOAT_OES, WebGL1
}
_PACKED_PIXEL_BYTES = {
    0x8033: 2,  # UNSIGNED_SHORT_4_4_4_4
    0x8034: 2,  # UNSIGNED_SHORT_5_5_5_1
    0x8363: 2,  # UNSIGNED_SHORT_5_6_5
    0x8368: 4,  # UNSIGNED_INT_2_10_10_10_REV
    0x84FA: 4,  # UNSIGNED_INT_24_8
    0x8C3B: 4,  # UNSIGNED_INT_10F_11F_11F_REV
    0x8C3E: 4,  # UNSIGNED_INT_5_9_9_9_REV
    0x8DAD: 8,  # FLOAT_32_UNSIGNED_INT_24_8_REV
}


def bytes_per_pixel(pixel_format: int, pixel_type: int) -> int:
    """0 for an unknown pair."""
    if pixel_type in _PACKED_PIXEL_BYTES:
        return _PACKED_PIXEL_BYTES[pixel_type]
    return _COMPONENTS.get(pixel_format, 0) * _COMPONENT_BYTES.get(pixel_type, 0)
