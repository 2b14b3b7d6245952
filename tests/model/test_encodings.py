"""Each format's bytes for one colour, by the APIs' specifications. Drivers decode them in `certify`."""

import pytest

from refmodel.core.encodings import ENCODINGS

COLOR = bytes([255, 128, 3, 200])
BYTE = 1 / 255
# Name: the typed array, the bytes, and what a shader fetches.
TEXELS = {
    "rgba8unorm": ("Uint8", "ff8003c8", [1, 128 / 255, 3 / 255, 200 / 255]),
    "rgba8unorm-srgb": ("Uint8", "ff8003c8", [1, 0.2158605, 0.00091058095, 200 / 255]),
    "r8unorm": ("Uint8", "ff", [1]),
    "rg8unorm": ("Uint8", "ff80", [1, 128 / 255]),
    "rgb8unorm": ("Uint8", "ff8003", [1, 128 / 255, 3 / 255]),
    "rgba8snorm": ("Int8", "7f008348", [1, 0, -125 / 127, 72 / 127]),
    "r16float": ("Uint16", "f849", [11.9375]),
    "rgba16float": ("Uint16", "f8490044a0c34048", [11.9375, 4, -3.8125, 8.5]),
    "r32float": ("Float32", "f00f3f41", [11.941391]),
    "rg32float": ("Float32", "f00f3f4100108040", [11.941391, 4.001953]),
    "rgb32float": ("Float32", "f00f3f410010804040ff73c0", [11.941391, 4.001953, -3.812454]),
    "rgba32float": (
        "Float32",
        "f00f3f410010804040ff73c0800c0841",
        [11.941391, 4.001953, -3.812454, 8.503052],
    ),
    "r8uint": ("Uint8", "ff", [255]),
    "rgba8sint": ("Int8", "ff8003c8", [-1, -128, 3, -56]),
    "rg16uint": ("Uint16", "00ff7f80", [0xFF00, 0x807F]),
    "r16sint": ("Int16", "00ff", [-256]),
    "r32uint": ("Uint32", "000000ff", [0xFF000000]),
    "rgba32sint": (
        "Int32",
        "000000ff7f7f7f80fcfcfc03373737c8",
        [-(2**24), -0x7F808081, 0x03FCFCFC, -0x37C8C8C9],
    ),
    "rgb565unorm": ("Uint16", "e0fb", [1, 31 / 63, 0]),
    "rgba4unorm": ("Uint16", "0bf7", [1, 7 / 15, 0, 11 / 15]),
    "rgb10a2unorm": ("Uint32", "ff07c880", [1, 513 / 1023, 12 / 1023, 2 / 3]),
    "rg11b10ufloat": ("Uint32", "3f04de68", [3.96875, 1, 0.2734375]),
    "rgb9e5ufloat": ("Uint32", "ff031e80", [511 / 256, 257 / 256, 7 / 256]),
    "bc1-rgba-unorm": ("Uint8", "e0fb000000000000", [1, 31 / 63, 0]),
    "bc3-rgba-unorm": ("Uint8", "c800000000000000e0fb000000000000", [1, 31 / 63, 0, 200 / 255]),
    "etc2-rgb8unorm": ("Uint8", "ff88000000000000", [1, 138 / 255, 2 / 255]),
    "etc2-rgba8unorm": ("Uint8", "c81d924924924924ff88000000000000", [1, 138 / 255, 2 / 255, 200 / 255]),
    "astc-4x4-unorm": ("Uint8", "fcfdffffffffffffffff80800303c8c8", [1, 128 / 255, 3 / 255, 200 / 255]),
    "astc-8x5-unorm": ("Uint8", "fcfdffffffffffffffff80800303c8c8", [1, 128 / 255, 3 / 255, 200 / 255]),
}
COMPRESSED = {name for name in TEXELS if name.startswith(("bc", "etc", "astc"))}


def test_each_format_encodes_a_colour_as_its_specification_says():
    assert ENCODINGS.keys() == TEXELS.keys()
    for name, (array, data, values) in TEXELS.items():
        encoding = ENCODINGS[name]
        encoded, fetched = encoding.encode(COLOR)
        assert (encoding.array, encoded.hex(), encoding.block.size) == (
            f"{array}Array",
            data,
            len(encoded),
        ), name
        assert fetched == pytest.approx(values, rel=2e-7), name
        assert encoding.scalar == (name[-4:] if name.endswith("int") else "float")


def test_the_ends_of_a_channel():
    assert ENCODINGS["bc1-rgba-unorm"].encode(bytes([9, 9, 9, 47])) == (
        bytes.fromhex("00000000ffffffff"),
        [0] * 4,
    )
    assert ENCODINGS["bc1-rgba-unorm"].encode(bytes([0, 0, 0, 48])) == (bytes(8), [0] * 3)
    assert ENCODINGS["rgba8snorm"].encode(bytes(4)) == (b"\x81" * 4, [-1] * 4)
    assert ENCODINGS["rg11b10ufloat"].encode(bytes([64, 63, 48, 0]))[1] == [0.5, 127 / 256, 0.375]
    assert ENCODINGS["rg11b10ufloat"].encode(bytes(4))[0].hex() == "40031a68"
    assert ENCODINGS["rgb10a2unorm"].encode(b"\xff" * 4) == (b"\xff" * 4, [1] * 4)
    assert ENCODINGS["rgba4unorm"].encode(b"\xff" * 4) == (b"\xff" * 2, [1] * 4)
    assert ENCODINGS["rgb565unorm"].encode(b"\xff" * 4) == (b"\xff" * 2, [1] * 3)


def test_the_steps_of_each_channel():
    steps = dict.fromkeys(TEXELS, (0,) * 4)
    steps |= dict.fromkeys(("rgba8unorm", "r8unorm", "rg8unorm", "rgb8unorm", *COMPRESSED), (BYTE,) * 4)
    steps |= {
        "rgba8unorm-srgb": (0.008897903,) * 3 + (BYTE,),
        "rgba8snorm": (1 / 127,) * 4,
        "rgb565unorm": (1 / 31, 1 / 63, 1 / 31, BYTE),
        "rgba4unorm": (1 / 15,) * 4,
        "rgb10a2unorm": (1 / 1023,) * 3 + (1 / 3,),
    }
    for name, encoding in ENCODINGS.items():
        assert encoding.steps == pytest.approx(steps[name]), name


def test_what_the_apis_can_do_with_each_format():
    for name, encoding in ENCODINGS.items():
        assert encoding.is_converted is (name in COMPRESSED or name.endswith("srgb")), name
        assert encoding.is_filterable is (not name.endswith(("int", "32float"))), name
        assert encoding.has_generated_mips is ("unorm" in name and name not in COMPRESSED), name
