"""CACHE-8 and CACHE-10: filtering, wrapping and decoding, as GL and WebGPU define them."""

import pytest

from refmodel.core.sampling import Level, OnTexelEdge, Sampler, decode_srgb, sample


def greys(*rows):
    return Level(len(rows[0]), len(rows), bytes(value for row in rows for value in row for _ in range(4)))


IMAGE = greys([0, 10, 20, 40], [100, 110, 120, 200])
CHAIN = [IMAGE, greys([50, 70]), greys([250])]


def grey_at(u, v, lod=0, filter="nearest", min_filter="nearest", wrap="clamp-to-edge"):
    red, *others = sample(CHAIN, Sampler(filter, min_filter, wrap, "linear"), u, v, lod)
    assert others == [red] * 3
    return red


def test_nearest_takes_the_texel_that_holds_the_point_with_row_0_at_v_0():
    assert [grey_at(u, 0.1) for u in (0.01, 0.3, 0.74, 0.9)] == [0, 10, 20, 40]
    assert grey_at(0.3, 0.9) == 110


@pytest.mark.parametrize(("u", "v"), [(0.25, 0.25), (0.257, 0.25), (0.243, 0.25), (0.1, 0.51), (0.1, 0.49)])
def test_nearest_has_no_answer_at_a_texels_edge(u, v):
    with pytest.raises(OnTexelEdge):
        grey_at(u, v)


def test_linear_weighs_the_four_nearest_centres():
    assert grey_at(0.375, 0.25, filter="linear") == pytest.approx(10)
    assert grey_at(0.25, 0.5, filter="linear") == pytest.approx(55)
    # A quarter of the way from column 2 to 3, and three quarters from row 0 to 1.
    assert grey_at(0.6875, 0.625, filter="linear") == pytest.approx(0.25 * 25 + 0.75 * 140)


@pytest.mark.parametrize(
    ("wrap", "row", "column"),
    [
        ("clamp-to-edge", [0, 0, 0, 0, 10, 20, 40, 40, 40, 40, 40, 40], [0, 0, 0, 100, 100, 100]),
        ("repeat", [10, 20, 40, 0, 10, 20, 40, 0, 10, 20, 40, 0], [0, 100, 0, 100, 0, 100]),
        ("mirrored-repeat", [20, 10, 0, 0, 10, 20, 40, 40, 20, 10, 0, 0], [100, 0, 0, 100, 100, 0]),
    ],
)
def test_both_axes_wrap(wrap, row, column):
    assert [grey_at((x + 0.5) / 4, 0.25, wrap=wrap) for x in range(-3, 9)] == row
    assert [grey_at(0.125, (y + 0.5) / 2, wrap=wrap) for y in range(-2, 4)] == column


def test_linear_blends_across_a_repeating_edge():
    assert grey_at(0, 0.25, filter="linear", wrap="repeat") == pytest.approx(20)


@pytest.mark.parametrize(
    ("min_filter", "lod", "expected"),
    [
        # At this point the levels hold 10, 50 and 250, or when filtered 12, 57 and 250.
        ("linear-mipmap-linear", 0, 10),
        ("nearest", 2, 10),
        ("linear", 0.5, 12),
        ("linear", 2, 12),
        ("nearest-mipmap-nearest", 0.4, 10),
        ("nearest-mipmap-nearest", 0.6, 50),
        ("linear-mipmap-nearest", 1.3, 57),
        ("nearest-mipmap-linear", 0.25, 20),
        ("linear-mipmap-linear", 1.5, 153.5),
        ("linear-mipmap-linear", 9, 250),
    ],
)
def test_the_minification_filter_picks_and_blends_levels(min_filter, lod, expected):
    assert grey_at(0.425, 0.25, lod, min_filter=min_filter) == pytest.approx(expected)


def test_srgb_is_decoded_before_filtering_and_alpha_never():
    level = Level(2, 1, bytes([128, 0, 255, 128, 0, 0, 0, 0]))
    srgb, linear = (Sampler("linear", "linear", "repeat", space) for space in ("srgb", "linear"))
    assert sample([level], srgb, 0.25, 0.5, 0) == pytest.approx([55.04, 0, 255, 128], abs=0.01)
    assert sample([level], srgb, 0.5, 0.5, 0) == pytest.approx([27.52, 0, 127.5, 64], abs=0.01)
    assert sample([level], linear, 0.25, 0.5, 0) == [128, 0, 255, 128]


@pytest.mark.parametrize(("encoded", "linear"), [(1, 0.00030353), (10, 0.00303527), (11, 0.00334654)])
def test_the_darkest_srgb_values_lie_on_a_straight_line(encoded, linear):
    assert decode_srgb(encoded) / 255 == pytest.approx(linear, abs=1e-8)


def test_linear_weighs_neighbouring_rows_of_a_tall_image():
    tall, sampler = greys([0], [40], [120], [250]), Sampler("linear", "linear", "clamp-to-edge", "linear")
    assert sample([tall], sampler, 0.5, 0.5, 0) == pytest.approx([80] * 4)
