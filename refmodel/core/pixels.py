"""Rows of RGBA8 pixels that are known to within a range, and what light does to them."""

from functools import cache
from typing import NamedTuple

OPAQUE = 255


class RowRange(NamedTuple):
    """The least and the most of each channel."""

    lows: bytes
    highs: bytes

    def part(self, start: int, stop: int) -> "RowRange":
        """In pixels."""
        return RowRange(self.lows[4 * start : 4 * stop], self.highs[4 * start : 4 * stop])

    def widened(self, steps: int) -> "RowRange":
        """Its colours, that is."""
        lows, highs = self.lows.translate(_shifted(-steps)), self.highs.translate(_shifted(steps))
        return RowRange(with_alphas(lows, self.lows[3::4]), with_alphas(highs, self.highs[3::4]))


def with_alphas(row: bytes, alphas: bytes | int) -> bytes:
    pixels = bytearray(row)
    pixels[3::4] = bytes([alphas]) * (len(row) // 4) if isinstance(alphas, int) else alphas
    return bytes(pixels)


def clamped(value: float) -> int:
    return min(max(round(value), 0), 255)


def encoded(light: float) -> float:
    """The sRGB byte of an amount of light from 0 to 1."""
    return 255 * (12.92 * light if light <= 0.0031308 else 1.055 * float(light ** (1 / 2.4)) - 0.055)


LIGHT: list[float] = [
    each / 255 / 12.92 if each < 11 else ((each / 255 + 0.055) / 1.055) ** 2.4 for each in range(256)
]
"""Of each sRGB byte."""


@cache
def _shifted(steps: int) -> bytes:
    return bytes(clamped(each + steps) for each in range(256))
