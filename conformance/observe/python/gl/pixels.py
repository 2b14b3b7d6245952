"""How desktop GL's pixels lie in an application's memory."""

from ctypes import string_at
from functools import cache
from typing import NamedTuple

from conformance.observe.python.events import Rows
from conformance.observe.python.gl.queries import integer
from conformance.observe.python.resources import BlockBox
from refmodel.core.pixel_formats import TYPES

# An integer format has the channels of the plain one. No texture takes both.
CHANNELS = {
    number: channels
    for channels, numbers in {
        "R": (0x1903, 0x8D94),
        "G": (0x1904, 0x8D95),
        "B": (0x1905, 0x8D96),
        "A": (0x1906, 0x8D97),
        "RG": (0x8227, 0x8228),
        "RGB": (0x1907, 0x8D98, 0x8C40),
        "BGR": (0x80E0, 0x8D9A),
        "RGBA": (0x1908, 0x8D99, 0x8C42),
        "BGRA": (0x80E1, 0x8D9B),
        "L": (0x1909,),
        "LA": (0x190A,),
        "D": (0x1902,),
        "S": (0x1901,),
        "DS": (0x84F9,),
    }.items()
    for number in numbers
}
COMPONENT_BYTES = {each.number: each.size for each in TYPES.values() if not each.packed}
# After WebGL's come 3_3_2, the other orders of the 16-bit types, 8_8_8_8 and 10_10_10_2.
PACKED_BYTES = (
    {each.number: each.size for each in TYPES.values() if each.packed}
    | dict.fromkeys((0x8032, 0x8362), 1)
    | dict.fromkeys((0x8364, 0x8365, 0x8366), 2)
    | dict.fromkeys((0x8035, 0x8367, 0x8036), 4)
)
DTYPES = {
    "f1": "UNSIGNED_BYTE",
    "f2": "HALF_FLOAT",
    "f4": "FLOAT",
    "u1": "UNSIGNED_BYTE",
    "u2": "UNSIGNED_SHORT",
    "u4": "UNSIGNED_INT",
    "i1": "BYTE",
    "i2": "SHORT",
    "i4": "INT",
}
ROW_LENGTH, SKIP_ROWS, SKIP_PIXELS, ALIGNMENT = range(0x0CF2, 0x0CF6)
SKIP_IMAGES, IMAGE_HEIGHT = 0x806D, 0x806E


class Pixel(NamedTuple):
    channels: str
    type: int
    parts: int
    part_bytes: int

    @staticmethod
    @cache
    def of(format: int, type: int) -> "Pixel | None":
        channels = CHANNELS.get(format)
        if channels and type in COMPONENT_BYTES:
            return Pixel(channels, type, len(channels), COMPONENT_BYTES[type])
        if channels and (size := PACKED_BYTES.get(type)):
            return Pixel(channels, type, -(-size // 4), min(size, 4))
        return None

    @staticmethod
    @cache
    def of_dtype(components: int, dtype: str, *, is_depth: bool) -> "Pixel":
        """In moderngl's terms."""
        type = TYPES[DTYPES[dtype.removeprefix("n")]]
        return Pixel("D" if is_depth else "RGBA"[:components], type.number, components, type.size)

    @property
    def size(self) -> int:
        return self.parts * self.part_bytes


def unpacked_rows(address: int, box: BlockBox, unit: int, *, has_images: bool) -> Rows:
    """What GL has just read for the box, as its unpack state says. No byte past the last texel is read."""
    alignment = integer(ALIGNMENT)
    row_stride = -(-(integer(ROW_LENGTH) or box.width) * unit // alignment) * alignment
    image_stride = row_stride * ((has_images and integer(IMAGE_HEIGHT)) or box.height)
    start = integer(SKIP_PIXELS) * unit + integer(SKIP_ROWS) * row_stride
    start += integer(SKIP_IMAGES) * image_stride if has_images else 0
    length = (box.depth - 1) * image_stride + (box.height - 1) * row_stride + box.width * unit
    return Rows(memoryview(string_at(address + start, length)), 0, row_stride, image_stride)
