"""How each texture format lies in host memory."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    block_bytes: int
    channel: str | None = None
    """The NumPy type of one channel, unless the channels are packed or compressed."""
    block_width: int = 1
    block_height: int = 1

    @property
    def is_compressed(self) -> bool:
        return self.block_width > 1

    def columns(self, width: int) -> int:
        return -(-width // self.block_width)

    def rows(self, height: int) -> int:
        return -(-height // self.block_height)


FORMATS = {
    "rgba8unorm": Format(4, "u1"),
    "rgba8unorm-srgb": Format(4, "u1"),
    "r8unorm": Format(1, "u1"),
    "rg8unorm": Format(2, "u1"),
    "rgb8unorm": Format(3, "u1"),
    "rgba8snorm": Format(4, "i1"),
    "r16float": Format(2, "f2"),
    "rgba16float": Format(8, "f2"),
    "r32float": Format(4, "f4"),
    "rg32float": Format(8, "f4"),
    "rgb32float": Format(12, "f4"),
    "rgba32float": Format(16, "f4"),
    "r8uint": Format(1, "u1"),
    "rgba8sint": Format(4, "i1"),
    "rg16uint": Format(4, "u2"),
    "r16sint": Format(2, "i2"),
    "r32uint": Format(4, "u4"),
    "rgba32sint": Format(16, "i4"),
    "rgb565unorm": Format(2),
    "rgba4unorm": Format(2),
    "rgb10a2unorm": Format(4),
    "rg11b10ufloat": Format(4),
    "rgb9e5ufloat": Format(4),
    "bc1-rgba-unorm": Format(8, None, 4, 4),
    "bc3-rgba-unorm": Format(16, None, 4, 4),
    "etc2-rgb8unorm": Format(8, None, 4, 4),
    "etc2-rgba8unorm": Format(16, None, 4, 4),
    "astc-4x4-unorm": Format(16, None, 4, 4),
    "astc-8x5-unorm": Format(16, None, 8, 5),
}
