"""The texture formats of OpenGL ES 3.0 and WebGL's compression extensions, in desktop GL's terms."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from OpenGL import GL

_CHANNELS = {"R": "RED", "RG": "RG", "RGB": "RGB", "RGBA": "RGBA"}
# An internal format's suffix, and the types that it takes.
_NORMAL_TYPES = {"8": "UNSIGNED_BYTE", "8_SNORM": "BYTE", "16F": "HALF_FLOAT FLOAT", "32F": "FLOAT"}
_INTEGER_TYPES = {
    "8I": "BYTE",
    "8UI": "UNSIGNED_BYTE",
    "16I": "SHORT",
    "16UI": "UNSIGNED_SHORT",
    "32I": "INT",
    "32UI": "UNSIGNED_INT",
}
# Internal format, format, types.
_IRREGULAR = """
SRGB8               RGB              UNSIGNED_BYTE
RGB565              RGB              UNSIGNED_BYTE UNSIGNED_SHORT_5_6_5
R11F_G11F_B10F      RGB              UNSIGNED_INT_10F_11F_11F_REV HALF_FLOAT FLOAT
RGB9_E5             RGB              UNSIGNED_INT_5_9_9_9_REV HALF_FLOAT FLOAT
SRGB8_ALPHA8        RGBA             UNSIGNED_BYTE
RGB5_A1             RGBA             UNSIGNED_BYTE UNSIGNED_SHORT_5_5_5_1 UNSIGNED_INT_2_10_10_10_REV
RGBA4               RGBA             UNSIGNED_BYTE UNSIGNED_SHORT_4_4_4_4
RGB10_A2            RGBA             UNSIGNED_INT_2_10_10_10_REV
RGB10_A2UI          RGBA_INTEGER     UNSIGNED_INT_2_10_10_10_REV
DEPTH_COMPONENT16   DEPTH_COMPONENT  UNSIGNED_SHORT UNSIGNED_INT
DEPTH_COMPONENT24   DEPTH_COMPONENT  UNSIGNED_INT
DEPTH_COMPONENT32F  DEPTH_COMPONENT  FLOAT
DEPTH24_STENCIL8    DEPTH_STENCIL    UNSIGNED_INT_24_8
DEPTH32F_STENCIL8   DEPTH_STENCIL    FLOAT_32_UNSIGNED_INT_24_8_REV
ALPHA               ALPHA            UNSIGNED_BYTE
LUMINANCE           LUMINANCE        UNSIGNED_BYTE
LUMINANCE_ALPHA     LUMINANCE_ALPHA  UNSIGNED_BYTE
"""
_ASTC_BLOCKS = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12"


def enums(names: str) -> list[int]:
    return [int(getattr(GL, f"GL_{name}")) for name in names.split()]


@dataclass(frozen=True)
class PixelFormat:
    format: int
    types: Sequence[int]


@dataclass(frozen=True)
class Block:
    width: int
    height: int
    bytes: int
    whole_at_level_zero: bool = False
    allows_3d: bool = False

    def image_bytes(self, size: Sequence[int]) -> int:
        return -(-size[0] // self.width) * -(-size[1] // self.height) * math.prod(size[2:]) * self.bytes


@dataclass(frozen=True)
class StandIn:
    """How a format that the core profile lacks is stored."""

    internal_format: int
    format: int
    swizzle: Sequence[int]


def _pixel_format_rows() -> Iterator[str]:
    for channels, name in _CHANNELS.items():
        yield from (f"{channels}{suffix} {name} {types}" for suffix, types in _NORMAL_TYPES.items())
        yield from (f"{channels}{suffix} {name}_INTEGER {types}" for suffix, types in _INTEGER_TYPES.items())
    yield from _IRREGULAR.strip().splitlines()


def _blocks() -> Iterator[tuple[int, Block]]:
    # S3TC, sRGB S3TC and RGTC.
    for enum in (0x83F0, 0x83F1, 0x8C4C, 0x8C4D, 0x8DBB, 0x8DBC):
        yield enum, Block(4, 4, 8, whole_at_level_zero=True)
    for enum in (0x83F2, 0x83F3, 0x8C4E, 0x8C4F, 0x8DBD, 0x8DBE):
        yield enum, Block(4, 4, 16, whole_at_level_zero=True)
    # BPTC.
    for enum in (0x8E8C, 0x8E8D, 0x8E8E, 0x8E8F):
        yield enum, Block(4, 4, 16, whole_at_level_zero=True, allows_3d=True)
    # EAC and ETC2.
    for enum in (0x9270, 0x9271, 0x9274, 0x9275, 0x9276, 0x9277):
        yield enum, Block(4, 4, 8)
    for enum in (0x9272, 0x9273, 0x9278, 0x9279):
        yield enum, Block(4, 4, 16)
    # ASTC, linear and sRGB.
    for first in (0x93B0, 0x93D0):
        for enum, footprint in enumerate(_ASTC_BLOCKS.split(), first):
            width, height = map(int, footprint.split("x"))
            yield enum, Block(width, height, 16)


PIXEL_FORMATS = {row[0]: PixelFormat(row[1], row[2:]) for row in map(enums, _pixel_format_rows())}
BLOCKS = dict(_blocks())
FORMATS = {entry.format for entry in PIXEL_FORMATS.values()}
DEPTH_FORMATS = enums("DEPTH_COMPONENT DEPTH_STENCIL")
MIPMAPPABLE = enums(
    "R8 RG8 RGB8 RGBA8 RGB565 RGBA4 RGB5_A1 RGB10_A2 SRGB8_ALPHA8 ALPHA LUMINANCE LUMINANCE_ALPHA"
)

EFFECTIVE_FORMATS = {
    (GL.GL_RGB, GL.GL_UNSIGNED_BYTE): GL.GL_RGB8,
    (GL.GL_RGB, GL.GL_UNSIGNED_SHORT_5_6_5): GL.GL_RGB565,
    (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE): GL.GL_RGBA8,
    (GL.GL_RGBA, GL.GL_UNSIGNED_SHORT_4_4_4_4): GL.GL_RGBA4,
    (GL.GL_RGBA, GL.GL_UNSIGNED_SHORT_5_5_5_1): GL.GL_RGB5_A1,
}
"""What an unsized internal format means with each type."""

STAND_INS = {
    GL.GL_ALPHA: StandIn(GL.GL_R8, GL.GL_RED, enums("ZERO ZERO ZERO RED")),
    GL.GL_LUMINANCE: StandIn(GL.GL_R8, GL.GL_RED, enums("RED RED RED ONE")),
    GL.GL_LUMINANCE_ALPHA: StandIn(GL.GL_RG8, GL.GL_RG, enums("RED RED RED GREEN")),
}

ELEMENT_TYPES: dict[int, str] = {
    enum: element
    for element, names in {
        "i1": "BYTE",
        "u1": "UNSIGNED_BYTE",
        "i2": "SHORT",
        "u2": "UNSIGNED_SHORT HALF_FLOAT UNSIGNED_SHORT_5_6_5 UNSIGNED_SHORT_4_4_4_4 UNSIGNED_SHORT_5_5_5_1",
        "i4": "INT",
        "u4": "UNSIGNED_INT UNSIGNED_INT_24_8 UNSIGNED_INT_2_10_10_10_REV "
        "UNSIGNED_INT_10F_11F_11F_REV UNSIGNED_INT_5_9_9_9_REV",
        "f4": "FLOAT",
        "V8": "FLOAT_32_UNSIGNED_INT_24_8_REV",  # No typed array matches: pixel buffers only.
    }.items()
    for enum in enums(names)
}
"""The numpy element type of the typed array that each pixel type takes."""
