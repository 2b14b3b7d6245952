from itertools import product

import pytest

from refmodel.core.mip_levels import chain_sizes, ranges_beneath
from refmodel.core.steps import pattern


def test_each_side_is_halved_down_to_one():
    assert chain_sizes((5, 2, 9), is_volume=False) == [(5, 2, 9), (2, 1, 9), (1, 1, 9)]
    assert chain_sizes((1, 4, 2), is_volume=True) == [(1, 4, 2), (1, 2, 1), (1, 1, 1)]
    assert chain_sizes((1, 1, 4), is_volume=True) == [(1, 1, 4), (1, 1, 2), (1, 1, 1)]
    assert chain_sizes((1, 1, 4), is_volume=False) == [(1, 1, 4)]


def test_a_ramp_is_bounded_by_the_texels_beneath_a_texel_and_its_neighbours():
    ramp = [x for x in range(10) for _ in range(4)]
    lows, highs = ranges_beneath(ramp, (10, 1, 1), (5, 1, 1), is_volume=False)
    assert (lows[::4], highs[::4]) == ([0, 0, 2, 4, 6], [3, 5, 7, 9, 9])


@pytest.mark.parametrize("is_volume", [False, True])
def test_the_ranges_are_those_of_a_search_of_every_texel(is_volume):
    size = (7, 9, 8)
    smaller, values = chain_sizes(size, is_volume=is_volume)[1], pattern(1, 4 * 7 * 9 * 8)

    def beneath(at, axis):
        if axis == 2 and not is_volume:
            return [at]
        scale = smaller[axis] / size[axis]
        return [each for each in range(size[axis]) if (each + 1) * scale > at - 1 and each * scale < at + 2]

    found = [
        [
            values[4 * ((k * 9 + j) * 7 + i) + channel]
            for i, j, k in product(beneath(x, 0), beneath(y, 1), beneath(z, 2))
        ]
        for z, y, x, channel in product(*map(range, (*smaller[::-1], 4)))
    ]
    assert ranges_beneath(values, size, smaller, is_volume=is_volume) == (
        [*map(min, found)],
        [*map(max, found)],
    )
