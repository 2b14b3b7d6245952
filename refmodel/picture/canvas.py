"""Paints sprites over one another, on opaque black."""

from collections.abc import Sequence
from functools import partial

from refmodel.core.conditions.frames import Place
from refmodel.core.pixels import LIGHT, OPAQUE, RowRange, clamped, encoded
from refmodel.core.rows import map_rows
from refmodel.resources.requests import SpriteRequest

BLACK = bytes([0, 0, 0, OPAQUE])
BLENDED_STEPS = 2


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.rows = [RowRange(BLACK * width, BLACK * width)] * height
        self.frame = Place(0, 0, width, height, "the background")

    def paint(self, sprite: SpriteRequest, rows: Sequence[RowRange], label: str) -> Place | None:
        """None if it lies outside the frame."""
        left, top = max(sprite.x, 0), max(sprite.y, 0)
        right = min(sprite.x + sprite.width, self.frame.width)
        bottom = min(sprite.y + sprite.height, self.frame.height)
        if left >= right or top >= bottom:
            return None
        rows = rows[top - sprite.y : bottom - sprite.y]
        if right - left < sprite.width:
            rows = map_rows(lambda row: row.part(left - sprite.x, right - sprite.x), rows)
        lay = _blended if sprite.translucent or sprite.type == "mesh" else _covered
        self.rows[top:bottom] = map_rows(partial(lay, left), self.rows[top:bottom], rows)
        alphas = map_rows(lambda row: row.lows[3::4], rows) if sprite.translucent else ()
        return Place(left, top, right - left, bottom - top, label, sprite.style, alphas)


def _covered(left: int, row: RowRange, sprite: RowRange) -> RowRange:
    start, stop = 4 * left, 4 * left + len(sprite.lows)
    return RowRange(
        row.lows[:start] + sprite.lows + row.lows[stop:], row.highs[:start] + sprite.highs + row.highs[stop:]
    )


def _blended(left: int, row: RowRange, sprite: RowRange) -> RowRange:
    """Blending the stored bytes gives the darkest result, and blending in linear light the brightest."""
    lows, highs = map(bytearray, row.part(left, left + len(sprite.lows) // 4))
    for pixel, alpha in enumerate(sprite.lows[3::4]):
        start, share = 4 * pixel, alpha / OPAQUE
        if alpha == OPAQUE:
            lows[start : start + 4], highs[start : start + 4] = sprite.part(pixel, pixel + 1)
        elif alpha:
            for at in range(start, start + 3):
                light = LIGHT[sprite.highs[at]] * share + LIGHT[highs[at]] * (1 - share)
                lows[at] = clamped(sprite.lows[at] * share + lows[at] * (1 - share) - BLENDED_STEPS)
                highs[at] = clamped(encoded(light) + BLENDED_STEPS)
    return _covered(left, row, RowRange(bytes(lows), bytes(highs)))
