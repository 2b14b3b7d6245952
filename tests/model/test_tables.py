"""The model's tables, against the IDL and against what the formats' own names say."""

import re

from refmodel.core.enums import BUFFER_TARGETS, CUBE_FACES, ENUMS, USAGES
from refmodel.core.formats import (
    COMPRESSED_BLOCKS,
    COMPRESSED_FORMATS,
    GPU_FORMATS,
    INTERNAL_FORMATS,
    WEBGL1_EXTENSION_PAIRS,
    WEBGL2_PAIRS,
)
from refmodel.core.pixel_formats import FORMATS, TYPES
from tests.model.standards import GL_CONSTANTS, GPU_TEXTURE_FORMATS, LEGACY, WEBGL1_PIXELS, WEBGL2_PIXELS

# OpenGL ES 3.0, tables 3.2 and 3.3: the rows that a name does not spell out.
IRREGULAR_INTERNAL_FORMATS = """
    SRGB8 RGB UNSIGNED_BYTE
    SRGB8_ALPHA8 RGBA UNSIGNED_BYTE
    RGB565 RGB UNSIGNED_BYTE UNSIGNED_SHORT_5_6_5
    R11F_G11F_B10F RGB UNSIGNED_INT_10F_11F_11F_REV HALF_FLOAT FLOAT
    RGB9_E5 RGB UNSIGNED_INT_5_9_9_9_REV HALF_FLOAT FLOAT
    RGB5_A1 RGBA UNSIGNED_BYTE UNSIGNED_SHORT_5_5_5_1 UNSIGNED_INT_2_10_10_10_REV
    RGBA4 RGBA UNSIGNED_BYTE UNSIGNED_SHORT_4_4_4_4
    RGB10_A2 RGBA UNSIGNED_INT_2_10_10_10_REV
    RGB10_A2UI RGBA_INTEGER UNSIGNED_INT_2_10_10_10_REV
    DEPTH_COMPONENT16 DEPTH_COMPONENT UNSIGNED_SHORT UNSIGNED_INT
    DEPTH_COMPONENT24 DEPTH_COMPONENT UNSIGNED_INT
    DEPTH_COMPONENT32F DEPTH_COMPONENT FLOAT
    DEPTH24_STENCIL8 DEPTH_STENCIL UNSIGNED_INT_24_8
    DEPTH32F_STENCIL8 DEPTH_STENCIL FLOAT_32_UNSIGNED_INT_24_8_REV
    RGBA RGBA UNSIGNED_BYTE UNSIGNED_SHORT_4_4_4_4 UNSIGNED_SHORT_5_5_5_1
    RGB RGB UNSIGNED_BYTE UNSIGNED_SHORT_5_6_5
"""
NORMALISED_AND_FLOAT = {"8": "UNSIGNED_BYTE", "8_SNORM": "BYTE", "16F": "HALF_FLOAT FLOAT", "32F": "FLOAT"}
INTEGERS = {8: "BYTE", 16: "SHORT", 32: "INT"}
# WebGPU's depth and stencil formats: the bytes of the aspect that a copy may write.
WRITABLE_ASPECTS = {
    "stencil8": 1,
    "depth16unorm": 2,
    "depth24plus": 0,
    "depth32float": 0,
    "depth24plus-stencil8": 1,
    "depth32float-stencil8": 1,
}


def test_every_enum_has_the_number_of_the_idl():
    assert {name: GL_CONSTANTS[name] for name in ENUMS} == ENUMS


def test_every_enum_of_an_upload_is_known():
    def named(pattern):
        return {name for name in GL_CONSTANTS if re.fullmatch(pattern, name)}

    assert set(USAGES) == named("(STATIC|DYNAMIC|STREAM)_(DRAW|READ|COPY)")
    assert set(CUBE_FACES) == named("TEXTURE_CUBE_MAP_(POSI|NEGA)TIVE_.")
    assert set(BUFFER_TARGETS) == named(r"(\w*ARRAY|COPY_\w+|PIXEL_\w+|UNIFORM|TRANSFORM_FEEDBACK)_BUFFER")
    assert set(COMPRESSED_FORMATS) == named(r"COMPRESSED_(?!TEXTURE_FORMATS)\w+")
    others = named(r"TEXTURE_([23]D|2D_ARRAY|CUBE_MAP)|R(G|GB|GBA)?16(_SNORM)?_EXT")
    assert set(ENUMS) >= {*others, *USAGES, *CUBE_FACES, *BUFFER_TARGETS, *COMPRESSED_FORMATS}


def test_the_known_pairs_are_the_55_of_webgl2_and_those_of_the_extensions():
    assert set(WEBGL2_PIXELS) == WEBGL2_PAIRS
    assert len(WEBGL2_PAIRS) == 55
    assert set(WEBGL1_PIXELS) == WEBGL1_EXTENSION_PAIRS


def test_each_internal_format_takes_the_pairs_of_opengl_es():
    rows = [line.split() for line in IRREGULAR_INTERNAL_FORMATS.strip().splitlines()]
    rows += [[name, name, "UNSIGNED_BYTE"] for name in LEGACY]
    for channels, format in (("R", "RED"), ("RG", "RG"), ("RGB", "RGB"), ("RGBA", "RGBA")):
        rows += [
            [channels + suffix, format, *types.split()] for suffix, types in NORMALISED_AND_FLOAT.items()
        ]
        for bits, type in INTEGERS.items():
            rows.append([f"{channels}{bits}I", f"{format}_INTEGER", type])
            rows.append([f"{channels}{bits}UI", f"{format}_INTEGER", f"UNSIGNED_{type}"])
    assert {name: (row.format, sorted(row.types)) for name, row in INTERNAL_FORMATS.items()} == {
        name: (format, sorted(types)) for name, format, *types in rows
    }


def test_formats_and_types_have_the_numbers_of_the_idl():
    for table in (FORMATS, TYPES, INTERNAL_FORMATS):
        assert all(entry.number == GL_CONSTANTS[name] for name, entry in table.items())
    assert FORMATS["DEPTH_STENCIL"].components == 2


def test_each_type_comes_from_the_typed_array_that_webgl2_names():
    arrays = {
        "BYTE": "Int8Array",
        "UNSIGNED_BYTE": "Uint8Array",
        "SHORT": "Int16Array",
        "UNSIGNED_SHORT.*|HALF_FLOAT.*": "Uint16Array",
        "INT": "Int32Array",
        "UNSIGNED_INT.*": "Uint32Array",
        "FLOAT": "Float32Array",
        "FLOAT_32.*": None,
    }
    for name, type in TYPES.items():
        assert [type.view] == [array for pattern, array in arrays.items() if re.fullmatch(pattern, name)]


def test_each_compressed_format_has_the_block_of_its_family():
    for name, (_, number, _, block, *_) in COMPRESSED_FORMATS.items():
        if astc := re.search(r"ASTC_(\d+)x(\d+)", name):
            expected = int(astc[1]), int(astc[2]), 16
        else:
            is_narrow = re.search("DXT1|RGTC1|ETC1|_R11_|ETC2$|PVRTC", name)
            expected = 8 if "2BPP" in name else 4, 4, 8 if is_narrow else 16
        assert block == COMPRESSED_BLOCKS[number] == expected, name


def test_each_webgpu_format_has_the_block_that_its_name_spells():
    assert {name: _block_named(name) for name in GPU_TEXTURE_FORMATS} == GPU_FORMATS


def _block_named(name):
    if astc := re.match(r"astc-(\d+)x(\d+)", name):
        return int(astc[1]), int(astc[2]), 16
    if re.match("bc|etc2|eac", name):
        return 4, 4, 8 if re.match("bc1|bc4|etc2-rgb8|eac-r11", name) else 16
    if name in WRITABLE_ASPECTS:
        return 1, 1, WRITABLE_ASPECTS[name]
    return (
        1,
        1,
        sum(len(channels) * int(bits) for channels, bits in re.findall(r"([rgbae]+)(\d+)", name)) // 8,
    )
