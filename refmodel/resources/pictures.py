"""The colours that a step gives to the cells of a texture. A cell is a texel, or a compressed block."""

from collections.abc import Sequence
from itertools import cycle, islice
from math import prod

from refmodel.core.mip_levels import Size
from refmodel.core.steps import pattern
from refmodel.resources.steps import Fill

Cell = bytes | None
"""The colour that it was made from, or None where it is open."""
Row = tuple[Cell, ...]
Picture = list[Row]
"""Row after row, and layer after layer."""

# A larger texture repeats one of these tiles. Data that slips by whole tiles of one shows in the other.
MOST_CELLS_OF_NOISE = 1 << 14
TILES = (13, 7, 5), (11, 5, 7)
# A generated level is bounded by the values beneath it, so those must lie close together to tell anything.
NARROW_RANGE = 32
ZERO = bytes(4)


def tile_for(size: Size, seed: int) -> Size:
    return TILES[seed % len(TILES)] if prod(size) > MOST_CELLS_OF_NOISE else size


def picture(seed: int, grid: Size, fill: Fill, tile: Size, *, is_narrow: bool, is_opaque: bool) -> Picture:
    tile = min(grid[0], tile[0]), min(grid[1], tile[1]), min(grid[2], tile[2])
    if fill != "noise":
        tile = 1, 1, 1
    cells = [ZERO] if fill == "zeros" else _noise(seed, tile, is_narrow)
    if is_opaque:
        cells = [cell[:3] + b"\xff" for cell in cells]
    rows: Picture = [
        tuple(islice(cycle(cells[start : start + tile[0]]), grid[0]))
        for start in range(0, len(cells), tile[0])
    ]
    layers = [rows[start : start + tile[1]] for start in range(0, len(rows), tile[1])]
    return [row for layer in islice(cycle(layers), grid[2]) for row in islice(cycle(layer), grid[1])]


def with_a_spot(rows: Picture, spot: int) -> Picture:
    """The same, but for the red of one cell."""
    y, x = divmod(spot % (len(rows) * len(rows[0])), len(rows[0]))
    cell = rows[y][x] or ZERO
    return [*rows[:y], painted(rows[y], x, [bytes([cell[0] ^ 0x80]) + cell[1:]]), *rows[y + 1 :]]


def painted(row: Row, x: int, cells: Sequence[Cell]) -> Row:
    return (*row[:x], *cells, *row[x + len(cells) :])


def _noise(seed: int, grid: Size, is_narrow: bool) -> list[bytes]:
    noise = pattern(seed, 4 * (prod(grid) + grid[2]))
    colors = [noise[start : start + 4] for start in range(0, len(noise), 4)]
    cells, bases, per_layer = colors[: prod(grid)], colors[prod(grid) :], grid[0] * grid[1]
    if is_narrow:
        return [_near(bases[index // per_layer], cell) for index, cell in enumerate(cells)]
    return cells


def _near(base: bytes, noise: bytes) -> bytes:
    return bytes(
        low % (256 - NARROW_RANGE) + extra % NARROW_RANGE for low, extra in zip(base, noise, strict=True)
    )
