"""Makes texels of each format from colours, and says what a shader fetches from them."""

import struct
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from refmodel.core.formats import NAMED_FORMATS, Block
from refmodel.core.pixel_formats import FORMATS, TYPES
from refmodel.core.sampling import decode_srgb

Scalar = Literal["float", "uint", "sint"]
Encoded = tuple[bytes, Sequence[float]]
"""A texel or a block of one colour, and the values of the channels that its format has."""

BYTE_STEP = 1 / 255
LEAST_OPAQUE_ALPHA = 48
EXACT = (0.0,) * 4


class Encoding(NamedTuple):
    block: Block
    array: str
    """The typed array that holds it."""
    scalar: Scalar
    encode: Callable[[bytes], Encoded]
    """From four channels of 0 to 255."""
    steps: Sequence[float]
    """The distance between two values of each channel, or 0 where values are exact."""
    is_converted: bool = False
    is_filterable: bool = True
    has_generated_mips: bool = False


def _normalised(bits: Sequence[int], shifts: Sequence[int], color: bytes) -> Encoded:
    codes = [channel * (2**width - 1) // 255 for channel, width in zip(color, bits, strict=False)]
    packed = sum(code << shift for code, shift in zip(codes, shifts, strict=True))
    values = [code / (2**width - 1) for code, width in zip(codes, bits, strict=True)]
    return packed.to_bytes(sum(bits) // 8, "little"), values


def _bytes(channels: int, color: bytes) -> Encoded:
    return color[:channels], [channel / 255 for channel in color[:channels]]


def _srgb(color: bytes) -> Encoded:
    return color, [*(decode_srgb(channel) / 255 for channel in color[:3]), color[3] / 255]


def _signed_bytes(color: bytes) -> Encoded:
    codes = [max(channel - 128, -127) for channel in color]
    return struct.pack("<4b", *codes), [code / 127 for code in codes]


def _floats(channels: int, size: int, color: bytes) -> Encoded:
    """Some are negative and some above 1, and a full float has more digits than a half can hold."""
    values = [(channel - 64) / 16 + (channel / 2**16 if size == 4 else 0) for channel in color[:channels]]
    return struct.pack(f"<{channels}{'f' if size == 4 else 'e'}", *values), values


def _integers(channels: int, size: int, is_signed: bool, color: bytes) -> Encoded:
    """The highest byte and the lowest both vary."""
    codes = [bytes([255 - channel] * (size - 1) + [channel]) for channel in color[:channels]]
    return b"".join(codes), [int.from_bytes(code, "little", signed=is_signed) for code in codes]


def _small_floats(color: bytes) -> Encoded:
    packed, values = 0, []
    for channel, bits, shift in zip(color, (6, 6, 5), (0, 11, 22), strict=False):
        exponent, mantissa = 13 + channel // 64, channel % 2**bits
        packed |= (exponent << bits | mantissa) << shift
        values.append(2.0 ** (exponent - 15) * (1 + mantissa / 2**bits))
    return struct.pack("<I", packed), values


def _shared_exponent(color: bytes) -> Encoded:
    red, green, blue = mantissas = [2 * channel + 1 for channel in color[:3]]
    return struct.pack("<I", red | green << 9 | blue << 18 | 16 << 27), [each / 256 for each in mantissas]


_RGB565 = (5, 6, 5), (11, 5, 0)


def _opaque_bc1(color: bytes) -> Encoded:
    """Every texel picks the first endpoint."""
    endpoint, values = _normalised(*_RGB565, color)
    return endpoint + bytes(6), values


def _bc1(color: bytes) -> Encoded:
    """With equal endpoints, the last index is transparent black."""
    return (bytes(4) + b"\xff" * 4, [0] * 4) if color[3] < LEAST_OPAQUE_ALPHA else _opaque_bc1(color)


def _bc3(color: bytes) -> Encoded:
    block, values = _opaque_bc1(color)
    return color[3:] + bytes(7) + block, [*values, color[3] / 255]


def _etc2_rgb(color: bytes) -> Encoded:
    """Both halves have one 4-bit colour, and every texel adds the least modifier, which is 2."""
    bases = [channel // 16 * 17 for channel in color[:3]]
    return bytes(bases) + bytes(5), [min(base + 2, 255) / 255 for base in bases]


def _etc2_rgba(color: bytes) -> Encoded:
    """Every texel picks modifier 4 of table 13, which is 0."""
    block, values = _etc2_rgb(color)
    return color[3:] + bytes.fromhex("1d924924924924") + block, [*values, color[3] / 255]


def _astc(color: bytes) -> Encoded:
    """A void-extent block, which is one colour whatever its size."""
    channels = struct.pack("<4H", *(channel * 257 for channel in color))
    return bytes.fromhex("fcfdffffffffffff") + channels, [channel / 255 for channel in color]


BLOCK_ENCODERS = {"bc1": _bc1, "bc3": _bc3, "etc2-rgb8u": _etc2_rgb, "etc2-rgba8": _etc2_rgba, "astc": _astc}
PACKED_FLOATS = {"UNSIGNED_INT_10F_11F_11F_REV": _small_floats, "UNSIGNED_INT_5_9_9_9_REV": _shared_exponent}
PACKED_BITS = {
    "UNSIGNED_SHORT_5_6_5": _RGB565,
    "UNSIGNED_SHORT_4_4_4_4": ((4, 4, 4, 4), (12, 8, 4, 0)),
    "UNSIGNED_INT_2_10_10_10_REV": ((10, 10, 10, 2), (0, 10, 20, 30)),
}


def _encoding(name: str) -> Encoding:
    """It follows from the format's row: from its pixel format and type, or else its family of blocks."""
    row = NAMED_FORMATS[name]
    if not row.types:
        [encode] = [each for family, each in BLOCK_ENCODERS.items() if name.startswith(family)]
        return Encoding(row.block, "Uint8Array", "float", encode, (BYTE_STEP,) * 4, is_converted=True)
    type_name, channels = row.types[0], FORMATS[row.format].components
    size, of = TYPES[type_name].size, partial(Encoding, row.block, str(TYPES[type_name].view))
    if "INTEGER" in row.format:
        is_signed = not type_name.startswith("UNSIGNED")
        integers = partial(_integers, channels, size, is_signed)
        return of("sint" if is_signed else "uint", integers, EXACT, is_filterable=False)
    if "FLOAT" in type_name:
        return of("float", partial(_floats, channels, size), EXACT, is_filterable=size == 2)
    if type_name in PACKED_FLOATS:
        return of("float", PACKED_FLOATS[type_name], EXACT)
    if type_name == "BYTE":
        return of("float", _signed_bytes, (1 / 127,) * 4)
    if name.endswith("srgb"):
        widest = 1 - decode_srgb(254) / 255
        return of(
            "float", _srgb, (widest, widest, widest, BYTE_STEP), is_converted=True, has_generated_mips=True
        )
    if type_name not in PACKED_BITS:
        return of("float", partial(_bytes, channels), (BYTE_STEP,) * 4, has_generated_mips=True)
    bits, shifts = PACKED_BITS[type_name]
    steps = [1 / (2**width - 1) for width in (*bits, 8)[:4]]
    return of("float", partial(_normalised, bits, shifts), steps, has_generated_mips=True)


ENCODINGS = {
    name: _encoding(name)
    for names in (
        "rgba8unorm rgba8unorm-srgb r8unorm rg8unorm rgb8unorm rgba8snorm",
        "r16float rgba16float r32float rg32float rgb32float rgba32float",
        "r8uint rgba8sint rg16uint r16sint r32uint rgba32sint",
        "rgb565unorm rgba4unorm rgb10a2unorm rg11b10ufloat rgb9e5ufloat",
        "bc1-rgba-unorm bc3-rgba-unorm etc2-rgb8unorm etc2-rgba8unorm astc-4x4-unorm astc-8x5-unorm",
    )
    for name in names.split()
}
