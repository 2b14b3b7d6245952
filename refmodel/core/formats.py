"""The table of texture formats. A format is one row, with its names in WebGL and in WebGPU."""

from typing import NamedTuple

from refmodel.core.pixel_formats import bytes_per_pixel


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


class Format(NamedTuple):
    gl_name: str | None
    number: int
    webgpu_name: str | None
    block: Block
    format: str = ""
    """The pixel format that GL uploads it from, unless it is compressed."""
    types: tuple[str, ...] = ()
    """The pixel types that GL uploads it from. The first is the one that it stores."""


def _texels(gl_name: str, number: int, webgpu_name: str | None, format: str, *types: str) -> Format:
    return Format(gl_name, number, webgpu_name, Block(1, 1, bytes_per_pixel(format, types[0])), format, types)


HALF = Block(4, 4, 8)
FULL = Block(4, 4, 16)

ASTC_SIZES = [
    *[(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8)],
    *[(10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)],
]

TEXTURE_FORMATS = (
    _texels("R8", 0x8229, "r8unorm", "RED", "UNSIGNED_BYTE"),
    _texels("R8_SNORM", 0x8F94, "r8snorm", "RED", "BYTE"),
    _texels("R16F", 0x822D, "r16float", "RED", "HALF_FLOAT", "FLOAT"),
    _texels("R32F", 0x822E, "r32float", "RED", "FLOAT"),
    _texels("R8UI", 0x8232, "r8uint", "RED_INTEGER", "UNSIGNED_BYTE"),
    _texels("R8I", 0x8231, "r8sint", "RED_INTEGER", "BYTE"),
    _texels("R16UI", 0x8234, "r16uint", "RED_INTEGER", "UNSIGNED_SHORT"),
    _texels("R16I", 0x8233, "r16sint", "RED_INTEGER", "SHORT"),
    _texels("R32UI", 0x8236, "r32uint", "RED_INTEGER", "UNSIGNED_INT"),
    _texels("R32I", 0x8235, "r32sint", "RED_INTEGER", "INT"),
    _texels("RG8", 0x822B, "rg8unorm", "RG", "UNSIGNED_BYTE"),
    _texels("RG8_SNORM", 0x8F95, "rg8snorm", "RG", "BYTE"),
    _texels("RG16F", 0x822F, "rg16float", "RG", "HALF_FLOAT", "FLOAT"),
    _texels("RG32F", 0x8230, "rg32float", "RG", "FLOAT"),
    _texels("RG8UI", 0x8238, "rg8uint", "RG_INTEGER", "UNSIGNED_BYTE"),
    _texels("RG8I", 0x8237, "rg8sint", "RG_INTEGER", "BYTE"),
    _texels("RG16UI", 0x823A, "rg16uint", "RG_INTEGER", "UNSIGNED_SHORT"),
    _texels("RG16I", 0x8239, "rg16sint", "RG_INTEGER", "SHORT"),
    _texels("RG32UI", 0x823C, "rg32uint", "RG_INTEGER", "UNSIGNED_INT"),
    _texels("RG32I", 0x823B, "rg32sint", "RG_INTEGER", "INT"),
    _texels("RGB8", 0x8051, None, "RGB", "UNSIGNED_BYTE"),
    _texels("SRGB8", 0x8C41, None, "RGB", "UNSIGNED_BYTE"),
    _texels("RGB565", 0x8D62, None, "RGB", "UNSIGNED_SHORT_5_6_5", "UNSIGNED_BYTE"),
    _texels("RGB8_SNORM", 0x8F96, None, "RGB", "BYTE"),
    _texels(
        "R11F_G11F_B10F",
        0x8C3A,
        "rg11b10ufloat",
        "RGB",
        "UNSIGNED_INT_10F_11F_11F_REV",
        "HALF_FLOAT",
        "FLOAT",
    ),
    _texels("RGB9_E5", 0x8C3D, "rgb9e5ufloat", "RGB", "UNSIGNED_INT_5_9_9_9_REV", "HALF_FLOAT", "FLOAT"),
    _texels("RGB16F", 0x881B, None, "RGB", "HALF_FLOAT", "FLOAT"),
    _texels("RGB32F", 0x8815, None, "RGB", "FLOAT"),
    _texels("RGB8UI", 0x8D7D, None, "RGB_INTEGER", "UNSIGNED_BYTE"),
    _texels("RGB8I", 0x8D8F, None, "RGB_INTEGER", "BYTE"),
    _texels("RGB16UI", 0x8D77, None, "RGB_INTEGER", "UNSIGNED_SHORT"),
    _texels("RGB16I", 0x8D89, None, "RGB_INTEGER", "SHORT"),
    _texels("RGB32UI", 0x8D71, None, "RGB_INTEGER", "UNSIGNED_INT"),
    _texels("RGB32I", 0x8D83, None, "RGB_INTEGER", "INT"),
    _texels("RGBA8", 0x8058, "rgba8unorm", "RGBA", "UNSIGNED_BYTE"),
    _texels("SRGB8_ALPHA8", 0x8C43, "rgba8unorm-srgb", "RGBA", "UNSIGNED_BYTE"),
    _texels("RGBA8_SNORM", 0x8F97, "rgba8snorm", "RGBA", "BYTE"),
    _texels("RGB10_A2", 0x8059, "rgb10a2unorm", "RGBA", "UNSIGNED_INT_2_10_10_10_REV"),
    _texels(
        "RGB5_A1",
        0x8057,
        None,
        "RGBA",
        "UNSIGNED_SHORT_5_5_5_1",
        "UNSIGNED_BYTE",
        "UNSIGNED_INT_2_10_10_10_REV",
    ),
    _texels("RGBA4", 0x8056, None, "RGBA", "UNSIGNED_SHORT_4_4_4_4", "UNSIGNED_BYTE"),
    _texels("RGBA16F", 0x881A, "rgba16float", "RGBA", "HALF_FLOAT", "FLOAT"),
    _texels("RGBA32F", 0x8814, "rgba32float", "RGBA", "FLOAT"),
    _texels("RGBA8UI", 0x8D7C, "rgba8uint", "RGBA_INTEGER", "UNSIGNED_BYTE"),
    _texels("RGBA8I", 0x8D8E, "rgba8sint", "RGBA_INTEGER", "BYTE"),
    _texels("RGB10_A2UI", 0x906F, "rgb10a2uint", "RGBA_INTEGER", "UNSIGNED_INT_2_10_10_10_REV"),
    _texels("RGBA16UI", 0x8D76, "rgba16uint", "RGBA_INTEGER", "UNSIGNED_SHORT"),
    _texels("RGBA16I", 0x8D88, "rgba16sint", "RGBA_INTEGER", "SHORT"),
    _texels("RGBA32UI", 0x8D70, "rgba32uint", "RGBA_INTEGER", "UNSIGNED_INT"),
    _texels("RGBA32I", 0x8D82, "rgba32sint", "RGBA_INTEGER", "INT"),
    _texels("DEPTH_COMPONENT16", 0x81A5, "depth16unorm", "DEPTH_COMPONENT", "UNSIGNED_SHORT", "UNSIGNED_INT"),
    _texels("DEPTH_COMPONENT24", 0x81A6, None, "DEPTH_COMPONENT", "UNSIGNED_INT"),
    _texels("DEPTH_COMPONENT32F", 0x8CAC, None, "DEPTH_COMPONENT", "FLOAT"),
    _texels("DEPTH24_STENCIL8", 0x88F0, None, "DEPTH_STENCIL", "UNSIGNED_INT_24_8"),
    _texels("DEPTH32F_STENCIL8", 0x8CAD, None, "DEPTH_STENCIL", "FLOAT_32_UNSIGNED_INT_24_8_REV"),
    _texels("RGB", 0x1907, None, "RGB", "UNSIGNED_BYTE", "UNSIGNED_SHORT_5_6_5"),
    _texels(
        "RGBA", 0x1908, None, "RGBA", "UNSIGNED_BYTE", "UNSIGNED_SHORT_4_4_4_4", "UNSIGNED_SHORT_5_5_5_1"
    ),
    _texels("ALPHA", 0x1906, None, "ALPHA", "UNSIGNED_BYTE"),
    _texels("LUMINANCE", 0x1909, None, "LUMINANCE", "UNSIGNED_BYTE"),
    _texels("LUMINANCE_ALPHA", 0x190A, None, "LUMINANCE_ALPHA", "UNSIGNED_BYTE"),
    Format("COMPRESSED_RGB_S3TC_DXT1_EXT", 0x83F0, None, HALF),
    Format("COMPRESSED_RGBA_S3TC_DXT1_EXT", 0x83F1, "bc1-rgba-unorm", HALF),
    Format("COMPRESSED_RGBA_S3TC_DXT3_EXT", 0x83F2, "bc2-rgba-unorm", FULL),
    Format("COMPRESSED_RGBA_S3TC_DXT5_EXT", 0x83F3, "bc3-rgba-unorm", FULL),
    Format("COMPRESSED_SRGB_S3TC_DXT1_EXT", 0x8C4C, None, HALF),
    Format("COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT", 0x8C4D, "bc1-rgba-unorm-srgb", HALF),
    Format("COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT", 0x8C4E, "bc2-rgba-unorm-srgb", FULL),
    Format("COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT", 0x8C4F, "bc3-rgba-unorm-srgb", FULL),
    Format("COMPRESSED_RED_RGTC1_EXT", 0x8DBB, "bc4-r-unorm", HALF),
    Format("COMPRESSED_SIGNED_RED_RGTC1_EXT", 0x8DBC, "bc4-r-snorm", HALF),
    Format("COMPRESSED_RED_GREEN_RGTC2_EXT", 0x8DBD, "bc5-rg-unorm", FULL),
    Format("COMPRESSED_SIGNED_RED_GREEN_RGTC2_EXT", 0x8DBE, "bc5-rg-snorm", FULL),
    Format("COMPRESSED_RGBA_BPTC_UNORM_EXT", 0x8E8C, "bc7-rgba-unorm", FULL),
    Format("COMPRESSED_SRGB_ALPHA_BPTC_UNORM_EXT", 0x8E8D, "bc7-rgba-unorm-srgb", FULL),
    Format("COMPRESSED_RGB_BPTC_SIGNED_FLOAT_EXT", 0x8E8E, "bc6h-rgb-float", FULL),
    Format("COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT_EXT", 0x8E8F, "bc6h-rgb-ufloat", FULL),
    Format("COMPRESSED_RGB_ETC1_WEBGL", 0x8D64, None, HALF),
    Format("COMPRESSED_R11_EAC", 0x9270, "eac-r11unorm", HALF),
    Format("COMPRESSED_SIGNED_R11_EAC", 0x9271, "eac-r11snorm", HALF),
    Format("COMPRESSED_RG11_EAC", 0x9272, "eac-rg11unorm", FULL),
    Format("COMPRESSED_SIGNED_RG11_EAC", 0x9273, "eac-rg11snorm", FULL),
    Format("COMPRESSED_RGB8_ETC2", 0x9274, "etc2-rgb8unorm", HALF),
    Format("COMPRESSED_SRGB8_ETC2", 0x9275, "etc2-rgb8unorm-srgb", HALF),
    Format("COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2", 0x9276, "etc2-rgb8a1unorm", HALF),
    Format("COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2", 0x9277, "etc2-rgb8a1unorm-srgb", HALF),
    Format("COMPRESSED_RGBA8_ETC2_EAC", 0x9278, "etc2-rgba8unorm", FULL),
    Format("COMPRESSED_SRGB8_ALPHA8_ETC2_EAC", 0x9279, "etc2-rgba8unorm-srgb", FULL),
    Format("COMPRESSED_RGB_PVRTC_4BPPV1_IMG", 0x8C00, None, HALF),
    Format("COMPRESSED_RGB_PVRTC_2BPPV1_IMG", 0x8C01, None, Block(8, 4, 8)),
    Format("COMPRESSED_RGBA_PVRTC_4BPPV1_IMG", 0x8C02, None, HALF),
    Format("COMPRESSED_RGBA_PVRTC_2BPPV1_IMG", 0x8C03, None, Block(8, 4, 8)),
    *(
        Format(
            f"COMPRESSED_{channels}_ASTC_{w}x{h}_KHR",
            first + index,
            f"astc-{w}x{h}-{encoding}",
            Block(w, h, 16),
        )
        for channels, first, encoding in (("RGBA", 0x93B0, "unorm"), ("SRGB8_ALPHA8", 0x93D0, "unorm-srgb"))
        for index, (w, h) in enumerate(ASTC_SIZES)
    ),
    Format(None, 0, "r16unorm", Block(1, 1, 2)),
    Format(None, 0, "r16snorm", Block(1, 1, 2)),
    Format(None, 0, "rg16unorm", Block(1, 1, 4)),
    Format(None, 0, "rg16snorm", Block(1, 1, 4)),
    Format(None, 0, "bgra8unorm", Block(1, 1, 4)),
    Format(None, 0, "bgra8unorm-srgb", Block(1, 1, 4)),
    Format(None, 0, "rgba16unorm", Block(1, 1, 8)),
    Format(None, 0, "rgba16snorm", Block(1, 1, 8)),
    # No copy may write the first two, and of a combined format only the stencil byte.
    Format(None, 0, "depth24plus", Block(1, 1, 0)),
    Format(None, 0, "depth32float", Block(1, 1, 0)),
    Format(None, 0, "stencil8", Block(1, 1, 1)),
    Format(None, 0, "depth24plus-stencil8", Block(1, 1, 1)),
    Format(None, 0, "depth32float-stencil8", Block(1, 1, 1)),
)

INTERNAL_FORMATS = {row.gl_name: row for row in TEXTURE_FORMATS if row.gl_name and row.types}
COMPRESSED_FORMATS = {row.gl_name: row for row in TEXTURE_FORMATS if row.gl_name and not row.types}
COMPRESSED_BLOCKS = {row.number: row.block for row in COMPRESSED_FORMATS.values()}
GPU_FORMATS = {row.webgpu_name: row.block for row in TEXTURE_FORMATS if row.webgpu_name}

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

_GL_ONLY = {"RGB8": "rgb8unorm", "RGB32F": "rgb32float", "RGB565": "rgb565unorm", "RGBA4": "rgba4unorm"}
NAMED_FORMATS = {
    name: row for row in TEXTURE_FORMATS if (name := _GL_ONLY.get(row.gl_name or "", row.webgpu_name))
}
"""By the names that the content and lifetime profiles use."""
