"""Facts from outside the model: the WebGL and WebGPU IDL, as TypeScript ships it, and SPEC.md's tables."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def _idl():
    for path in ROOT.glob("node_modules/@typescript/*/lib/lib.dom.d.ts"):
        return path.read_text()
    raise FileNotFoundError("TypeScript's lib.dom.d.ts is missing: run `npm ci`")


_IDL = _idl()
GL_CONSTANTS = {name: int(number, 16) for name, number in re.findall(r"readonly (\w+): (0x\w+);", _IDL)}
GPU_TEXTURE_FORMATS = re.findall(r'"(.+?)"', re.search(r"type GPUTextureFormat = (.+);", _IDL)[1])

COLOR = {"RED": 1, "RG": 2, "RGB": 3, "RGBA": 4}
INTEGER = {f"{name}_INTEGER": components for name, components in COLOR.items()}
LEGACY = {"ALPHA": 1, "LUMINANCE": 1, "LUMINANCE_ALPHA": 2}
DEPTH = {"DEPTH_COMPONENT": 1}


def _pairs(types, size, formats):
    return {(format, type): size * count for type in types.split() for format, count in formats.items()}


# BYTE-4: bytes per pixel.
WEBGL2_PIXELS = {
    **_pairs("UNSIGNED_BYTE", 1, COLOR | INTEGER | LEGACY),
    **_pairs("BYTE", 1, COLOR | INTEGER),
    **_pairs("UNSIGNED_SHORT", 2, INTEGER | DEPTH),
    **_pairs("UNSIGNED_INT", 4, INTEGER | DEPTH),
    **_pairs("SHORT", 2, INTEGER),
    **_pairs("INT", 4, INTEGER),
    **_pairs("HALF_FLOAT", 2, COLOR),
    **_pairs("FLOAT", 4, COLOR | DEPTH),
    **_pairs("UNSIGNED_SHORT_5_6_5", 2, {"RGB": 1}),
    **_pairs("UNSIGNED_SHORT_4_4_4_4 UNSIGNED_SHORT_5_5_5_1", 2, {"RGBA": 1}),
    **_pairs("UNSIGNED_INT_2_10_10_10_REV", 4, {"RGBA": 1, "RGBA_INTEGER": 1}),
    **_pairs("UNSIGNED_INT_10F_11F_11F_REV UNSIGNED_INT_5_9_9_9_REV", 4, {"RGB": 1}),
    **_pairs("UNSIGNED_INT_24_8", 4, {"DEPTH_STENCIL": 1}),
    **_pairs("FLOAT_32_UNSIGNED_INT_24_8_REV", 8, {"DEPTH_STENCIL": 1}),
}
# BYTE-4.a, less what WebGL2 has too.
WEBGL1_PIXELS = {
    **_pairs("HALF_FLOAT_OES", 2, LEGACY | {"RGB": 3, "RGBA": 4}),
    **_pairs("FLOAT", 4, LEGACY),
    **_pairs("UNSIGNED_BYTE", 1, {"SRGB_EXT": 3, "SRGB_ALPHA_EXT": 4}),
}
