"""Rectangles of texels, and boxes of them in a texture with layers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from refmodel.core.arguments import is_whole

BYTES_PER_TEXEL = 4


class InvalidRegion(ValueError):
    """TEX-12.c"""


@dataclass(frozen=True)
class Region:
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Box(Region):
    """The same rectangle in each of `layers` layers, from layer `z` on (TEX-21)."""

    z: int
    layers: int


EMPTY = Region(0, 0, 0, 0)


def is_inside(region: Region, width: int, height: int, layers: int) -> bool:
    box = as_box(region)
    numbers = vars(box).values()
    return (
        all(is_whole(number) and number >= 0 for number in numbers)
        and region.x + region.width <= width
        and region.y + region.height <= height
        and box.z + box.layers <= layers
    )


def as_box(region: Region) -> Box:
    return region if isinstance(region, Box) else Box(region.x, region.y, region.width, region.height, 0, 1)


def bounding_box(regions: Sequence[Region]) -> Region:
    regions = [region for region in regions if region.width and region.height and as_box(region).layers]
    if not regions:
        return EMPTY
    left, top = min(region.x for region in regions), min(region.y for region in regions)
    right = max(region.x + region.width for region in regions)
    bottom = max(region.y + region.height for region in regions)
    if not any(isinstance(region, Box) for region in regions):
        return Region(left, top, right - left, bottom - top)
    boxes = list(map(as_box, regions))
    front, back = min(box.z for box in boxes), max(box.z + box.layers for box in boxes)
    return Box(left, top, right - left, bottom - top, front, back - front)


def row_slices(region: Region, image_width: int) -> Iterator[slice]:
    """Where each row of the region lies in a tightly packed RGBA8 image."""
    for y in range(region.y, region.y + region.height):
        start = (y * image_width + region.x) * BYTES_PER_TEXEL
        yield slice(start, start + region.width * BYTES_PER_TEXEL)
