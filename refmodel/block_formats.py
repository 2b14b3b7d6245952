"""Texel blocks: WebGL's compressed formats (BYTE-6) and all of WebGPU's formats (BYTE-7)."""

from typing import NamedTuple


class Block(NamedTuple):
    width: int
    height: int
    size: int

    def columns(self, width: int) -> int:
        return -(-width // self.width)

    def rows(self, height: int) -> int:
        return -(-height // self.height)

    def bytes_of(self, width: int, height: int, depth: int) -> int:
        return self.columns(width) * self.rows(height) * depth * self.size


class CompressedFormat(NamedTuple):
    number: int
    block: Block


HALF = Block(4, 4, 8)
FULL = Block(4, 4, 16)

ASTC_SIZES = [
    *[(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8)],
    *[(10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)],
]

COMPRESSED_FORMATS = {
    "COMPRESSED_RGB_S3TC_DXT1_EXT": CompressedFormat(0x83F0, HALF),
    "COMPRESSED_RGBA_S3TC_DXT1_EXT": CompressedFormat(0x83F1, HALF),
    "COMPRESSED_RGBA_S3TC_DXT3_EXT": CompressedFormat(0x83F2, FULL),
    "COMPRESSED_RGBA_S3TC_DXT5_EXT": CompressedFormat(0x83F3, FULL),
    "COMPRESSED_SRGB_S3TC_DXT1_EXT": CompressedFormat(0x8C4C, HALF),
    "COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT": CompressedFormat(0x8C4D, HALF),
    "COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT": CompressedFormat(0x8C4E, FULL),
    "COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT": CompressedFormat(0x8C4F, FULL),
    "COMPRESSED_RED_RGTC1_EXT": CompressedFormat(0x8DBB, HALF),
    "COMPRESSED_SIGNED_RED_RGTC1_EXT": CompressedFormat(0x8DBC, HALF),
    "COMPRESSED_RED_GREEN_RGTC2_EXT": CompressedFormat(0x8DBD, FULL),
    "COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT": CompressedFormat(0x8DBE, FULL),
    "COMPRESSED_RGBA_BPTC_UNORM_EXT": CompressedFormat(0x8E8C, FULL),
    "COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT": CompressedFormat(0x8E8D, FULL),
    "COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT": CompressedFormat(0x8E8E, FULL),
    "COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT": CompressedFormat(0x8E8F, FULL),
    "COMPRESSED_RGB_ETC1_WEBGL": CompressedFormat(0x8D64, HALF),
    "COMPRESSED_R11_EAC": CompressedFormat(0x9270, HALF),
    "COMPRESSED_SIGNED_R11_EAC": CompressedFormat(0x9271, HALF),
    "COMPRESSED_RG11_EAC": CompressedFormat(0x9272, FULL),
    "COMPRESSED_SIGNED_RG11_EAC": CompressedFormat(0x9273, FULL),
    "COMPRESSED_RGB8_ETC2": CompressedFormat(0x9274, HALF),
    "COMPRESSED_SRGB8_ETC2": CompressedFormat(0x9275, HALF),
    "COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2": CompressedFormat(0x9276, HALF),
    "COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2": CompressedFormat(0x9277, HALF),
    "COMPRESSED_RGBA8_ETC2_EAC": CompressedFormat(0x9278, FULL),
    "COMPRESSED_SRGB8_ALPHA8_ETC2_EAC": CompressedFormat(0x9279, FULL),
    "COMPRESSED_RGB_PVRTC_4BPPV1_IMG": CompressedFormat(0x8C00, HALF),
    "COMPRESSED_RGB_PVRTC_2BPPV1_IMG": CompressedFormat(0x8C01, Block(8, 4, 8)),
    "COMPRESSED_RGBA_PVRTC_4BPPV1_IMG": CompressedFormat(0x8C02, HALF),
    "COMPRESSED_RGBA_PVRTC_2BPPV1_IMG": CompressedFormat(0x8C03, Block(8, 4, 8)),
    **{
        f"COMPRESSED_{channels}_ASTC_{width}x{height}_KHR": CompressedFormat(
            first + index, Block(width, height, 16)
        )
        for channels, first in (("RGBA", 0x93B0), ("SRGB8_ALPHA8", 0x93D0))
        for index, (width, height) in enumerate(ASTC_SIZES)
    },
}

COMPRESSED_BLOCKS = dict(COMPRESSED_FORMATS.values())

_GPU_FORMATS_BY_BLOCK = {
    # No copy may write these two, and of a combined format only the stencil byte.
    Block(1, 1, 0): "depth24plus depth32float",
    Block(1, 1, 1): "r8unorm r8snorm r8uint r8sint stencil8 depth24plus-stencil8 depth32float-stencil8",
    Block(1, 1, 2): """r16unorm r16snorm r16uint r16sint r16float rg8unorm rg8snorm rg8uint rg8sint
        depth16unorm""",
    Block(1, 1, 4): """r32uint r32sint r32float rg16unorm rg16snorm rg16uint rg16sint rg16float
        rgba8unorm rgba8unorm-srgb rgba8snorm rgba8uint rgba8sint bgra8unorm bgra8unorm-srgb
        rgb9e5ufloat rgb10a2uint rgb10a2unorm rg11b10ufloat""",
    Block(1, 1, 8): "rg32uint rg32sint rg32float rgba16unorm rgba16snorm rgba16uint rgba16sint rgba16float",
    Block(1, 1, 16): "rgba32uint rgba32sint rgba32float",
    HALF: """bc1-rgba-unorm bc1-rgba-unorm-srgb bc4-r-unorm bc4-r-snorm etc2-rgb8unorm etc2-rgb8unorm-srgb
        etc2-rgb8a1unorm etc2-rgb8a1unorm-srgb eac-r11unorm eac-r11snorm""",
    FULL: """bc2-rgba-unorm bc2-rgba-unorm-srgb bc3-rgba-unorm bc3-rgba-unorm-srgb bc5-rg-unorm bc5-rg-snorm
        bc6h-rgb-ufloat bc6h-rgb-float bc7-rgba-unorm bc7-rgba-unorm-srgb etc2-rgba8unorm
        etc2-rgba8unorm-srgb eac-rg11unorm eac-rg11snorm""",
}

GPU_FORMATS = {
    **{name: block for block, names in _GPU_FORMATS_BY_BLOCK.items() for name in names.split()},
    **{
        f"astc-{width}x{height}-{encoding}": Block(width, height, 16)
        for width, height in ASTC_SIZES
        for encoding in ("unorm", "unorm-srgb")
    },
}
