"""Frames that show each of some resources whole, and the episodes of `content` turned into such frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, product

from refmodel.core.steps import Step
from refmodel.picture.stage import MAX_FRAME_SIDE, MAX_STYLES
from refmodel.resources.steps import DefineTexture, DrawResource, Show, Sprite

Size = tuple[int, int]

# Frames are multiples of this, so that most have the size of the last, as an application's do.
USUAL_FRAME = 32, 16
SHELF_WIDTH, MOST_SHELVED_ROWS = 64, 512
# A lit material would take long over more pixels.
MOST_STYLED_TEXELS = 1 << 16


def shelved(sprites: Iterable[Sprite], sizes: Mapping[str, Size]) -> Iterator[Show]:
    """Side by side, with a pixel between them, in as few frames as hold them."""
    placed: list[Sprite] = []
    x = y = right = bottom = 1
    for sprite in sprites:
        width, height = (side * sprite.magnify * sprite.tiles // sprite.minify for side in sizes[sprite.name])
        if x > 1 and x + width > SHELF_WIDTH:
            x, y = 1, bottom
        if placed and y + height > MOST_SHELVED_ROWS:
            yield _frame(placed, right, bottom)
            placed, x, y, right, bottom = [], 1, 1, 1, 1
        if max(width, height) + 2 > MAX_FRAME_SIDE:
            yield from _in_parts(sprite, width, height)
            continue
        placed.append(replace(sprite, x=x, y=y))
        x += width + 1
        right, bottom = max(right, x), max(bottom, y + height + 1)
    if placed:
        yield _frame(placed, right, bottom)


def as_shows(steps: Sequence[Step], first_style: int = 0) -> list[Step]:
    """Draws that follow one another become one frame. Each texture keeps a style."""
    shown: list[Step] = []
    sizes: dict[str, Size] = {}
    styles: dict[str, int] = {}
    for read, run in groupby(steps, lambda step: step.read if isinstance(step, DrawResource) else None):
        sprites = []
        for step in run:
            if isinstance(step, DrawResource):
                sprites.append(Sprite(step.name, style=styles[step.name]))
                continue
            shown.append(step)
            if isinstance(step, DefineTexture):
                sizes[step.name] = step.width, step.height
                styles.setdefault(step.name, (first_style + len(styles)) % MAX_STYLES)
                if step.width * step.height > MOST_STYLED_TEXELS:
                    styles[step.name] = 0
        if read:
            shown += shelved(sprites, sizes)
        elif sprites:
            shown.append(Show(*USUAL_FRAME, tuple(sprites), read=False))
    return shown


def _frame(sprites: Sequence[Sprite], width: int, height: int) -> Show:
    across, down = (-(-side // unit) * unit for side, unit in zip((width, height), USUAL_FRAME, strict=True))
    return Show(across, down, tuple(sprites))


def _in_parts(sprite: Sprite, width: int, height: int) -> Iterator[Show]:
    for left, top in product(range(0, width, MAX_FRAME_SIDE), range(0, height, MAX_FRAME_SIDE)):
        part = replace(sprite, x=-left, y=-top)
        yield _frame([part], min(width, MAX_FRAME_SIDE), min(height, MAX_FRAME_SIDE))
