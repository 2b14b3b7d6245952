"""Rectangles of texels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refmodel.arguments import is_whole

BYTES_PER_TEXEL = 4


class InvalidRegion(ValueError):
    """TEX-12.c"""


@dataclass(frozen=True)
class Region:
    x: int
    y: int
    width: int
    height: int


EMPTY = Region(0, 0, 0, 0)


def is_inside(region: Region, width: int, height: int) -> bool:
    numbers = (region.x, region.y, region.width, region.height)
    return (
        all(is_whole(number) and number >= 0 for number in numbers)
        and region.x + region.width <= width
        and region.y + region.height <= height
    )


def bounding_box(regions: Sequence[Region]) -> Region:
    regions = [region for region in regions if region.width and region.height]
    if not regions:
        return EMPTY
    left, top = min(region.x for region in regions), min(region.y for region in regions)
    right = max(region.x + region.width for region in regions)
    bottom = max(region.y + region.height for region in regions)
    return Region(left, top, right - left, bottom - top)


def row_slices(region: Region, image_width: int) -> Iterator[slice]:
    """Where each row of the region lies in a tightly packed RGBA8 image."""
    for y in range(region.y, region.y + region.height):
        start = (y * image_width + region.x) * BYTES_PER_TEXEL
        yield slice(start, start + region.width * BYTES_PER_TEXEL)
