import math
import struct

import pytest

from refmodel.core.conditions.resources import Fetches, FollowsLevelZero, OneStartsWith, StopsGrowing
from refmodel.core.observations import BUFFERS, LIVE_BYTES, VALUES, Malformed
from tests.model.engines import Seen, floats

TOLERANCES = [0.25, 0, 0, 0]


def test_a_fetched_value_may_be_off_by_its_channels_tolerance_and_an_open_one_by_anything():
    fetches = Fetches(VALUES, 0, (1, 1, 1), "float", [[0.5, 1, None, 0]], TOLERANCES)
    for red in (0.25, 0.75):
        assert fetches.check(Seen(values=[floats(red, 1, math.nan, 0)])) is None
    for texel in ((0.76, 1, 0, 0), (0.24, 1, 0, 0), (0.5, 0.99, 0, 0), (math.nan, 1, 0, 0)):
        assert fetches.check(Seen(values=[floats(*texel)]))


def test_a_wrong_texel_is_named_with_its_place_and_pictured():
    values = [0.0] * 4 * 12
    actual = [*values[:32], 0.123456, -3, 2, 0.5, *values[:8], 1, 1, 1, 1]
    expected, found, images, *_ = Fetches(VALUES, 1, (3, 2, 2), "float", [values[:12]] * 4, TOLERANCES).check(
        Seen(values=[b"", floats(*actual)])
    )
    assert expected == "[0.1235, 0, 0, 0] at texel (2, 0) of layer 1 of level 1"
    assert found == "[0.1235, -3, 2, 0.5] (2 of 12 differ)"
    assert images == (
        3,
        bytes([*[0] * 32, 31, *[0] * 15]),
        bytes([*[0] * 32, 31, 0, 255, 128, *[0] * 8, *[255] * 4]),
    )


@pytest.mark.parametrize(("scalar", "shown"), [("uint", "4294967295"), ("sint", "-1")])
def test_integers_are_compared_and_shown_whole(scalar, shown):
    fetches = Fetches(VALUES, 0, (1, 2, 1), scalar, [[1, 2, 3, 4], [123456, 0, 0, 0]], [0] * 4)
    mismatch = fetches.check(Seen(values=[struct.pack("<8i", 1, 2, 3, 4, -1, 0, 0, 0)]))
    assert mismatch[:3] == ("[123456, 0, 0, 0] at texel (0, 1)", f"[{shown}, 0, 0, 0] (1 of 2 differ)", None)


@pytest.mark.parametrize("levels", [[], [bytes(12)], [bytes(20)]])
def test_a_missing_or_misshapen_level_is_malformed(levels):
    with pytest.raises(Malformed):
        Fetches(VALUES, 0, (1, 1, 1), "float", [0] * 4, TOLERANCES).check(Seen(values=levels))


def test_a_generated_texel_lies_in_the_range_beneath_it():
    def check(red, *, is_volume=False):
        base = floats(0.25, 0, 0, 0, 0.5, 0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0)
        follows = FollowsLevelZero(VALUES, [(2, 1, 2), (1, 1, 2)], is_volume, TOLERANCES)
        return follows.check(Seen(values=[base, floats(red, 0, 0, 0, 9, 0, 0, 0)]))

    assert [check(red) for red in (0, 0.3, 0.75)] == [None] * 3
    assert check(-0.5)[:2] == (
        "about [0.25, 0, 0, 0] at texel (0, 0) of layer 0 of level 1",
        "[-0.5, 0, 0, 0] (1 of 2 differ)",
    )
    assert check(0.76).expected.startswith("about [0.5, ")
    assert check(math.nan)
    assert check(5, is_volume=True) is None


def test_one_of_the_bound_buffers_starts_with_the_content():
    def check(*buffers):
        return OneStartsWith(BUFFERS, bytes(range(12))).check(Seen(buffers=buffers))

    assert check(b"other", bytes(range(16))) is None
    assert check()[:3] == ("a buffer", "the draw had none bound", None)
    assert check(b"\xff" * 20, b"\0\1\7" + bytes(range(3, 12)))[:3] == (
        "02 03 04 05 06 07 08 09 from byte 2",
        "07 03 04 05 06 07 08 09",
        None,
    )
    assert check(bytes(range(11)) + b"\xff\xff")[:2] == ("0b from byte 11", "ff")
    assert check(bytes(range(10)))[:2] == ("0a 0b from byte 10", "the buffer ends there")


def test_growth_is_a_new_peak_after_the_warm_up():
    def check(*amounts):
        return StopsGrowing(LIVE_BYTES, 4, 2).check(Seen(liveBytes=amounts))

    assert check(1, 5, 5, 0) is check(5, 1, 2, 5) is None
    assert check(1, 5, 6, 0)[:2] == (
        "at most 5, the peak of the first 2 cycles",
        "6 within 4 cycles, from 1 after the first",
    )
    for amounts in ((1, 1, 1), (1, 1, 1, 1, 1)):
        with pytest.raises(Malformed):
            check(*amounts)
