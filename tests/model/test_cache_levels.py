"""CACHE-7 for any picture, and what CACHE-13 leaves open."""

import pytest

from refmodel.core import observations as seen
from refmodel.core.conditions.texels import LevelsInRange
from refmodel.core.steps import (
    Area,
    Create,
    InvalidProgram,
    Lose,
    Mark,
    Paint,
    Prepare,
    SetFields,
    Source,
    Use,
)
from refmodel.profiles import oracle_for

BLACK = (0, 0, 0, 255)


def last_expectations(*steps):
    oracle = oracle_for("cache")
    return [oracle.plan(index, step) for index, step in enumerate(steps)][-1].expectations


def is_range_judged(*steps):
    return any(isinstance(each.condition, LevelsInRange) for each in last_expectations(*steps))


def greys(*values):
    return bytes(channel for value in values for channel in (value, value, value, 255))


def mismatch(level_one, level_two=(100, 100)):
    """Only the last texel of level 1 is out of reach of the dark one."""
    levels = [greys(10, *[100] * 7), greys(*level_one), greys(*level_two)]
    return LevelsInRange(seen.TEXELS).check({seen.SIZES: [(8, 1), (4, 1), (2, 1)], seen.TEXELS: levels})


def test_a_texel_may_be_three_outside_the_range_beneath_and_around_it():
    assert mismatch((7, 7, 97, 103), (7, 103)) is None
    assert mismatch((6, 10, 100, 100))[:2] == (
        "about [10, 10, 10, 255] at level 1 texel (0, 0)",
        "[6, 6, 6, 255] (1 of 4 differ)",
    )
    assert "level 1 texel (2, 0)" in mismatch((10, 10, 96, 100)).expected
    assert "[100, 100, 100, 255] at level 2 texel (1, 0)" in mismatch([100] * 4, (100, 104)).expected


def test_rows_are_judged_like_columns():
    levels = {seen.SIZES: [(1, 8), (1, 4)], seen.TEXELS: [greys(10, *[100] * 7), greys(10, 10, 10, 100)]}
    assert "level 1 texel (0, 2)" in LevelsInRange(seen.TEXELS).check(levels).expected


@pytest.mark.parametrize(("width", "is_judged"), [(2, True), (36, True), (37, False)])
def test_noise_is_judged_while_it_is_small(width, is_judged):
    assert is_range_judged(Create("a", Source(width, 1, 1, mipmaps=True)), Use("a")) == is_judged


@pytest.mark.parametrize(("noisy_texels", "is_judged"), [(15, True), (16, False)])
def test_a_large_picture_is_judged_if_it_has_few_colours(noisy_texels, is_judged):
    create = Create("a", Source(20, 20, BLACK, mipmaps=True))
    assert is_range_judged(create, Mark("a", Area(0, 19, noisy_texels, 1), 1), Use("a")) == is_judged


def test_levels_that_were_seen_before_or_may_hold_unannounced_texels_are_not_judged_again():
    resident = Create("a", Source(4, 4, 1, mipmaps=True)), Use("a")
    assert not is_range_judged(*resident, Use("a"))
    assert not is_range_judged(*resident, Paint("a", data=2), Mark("a", Area(0, 0, 1, 1)), Use("a"))
    assert not is_range_judged(Create("a", Source(4, 4, 1)), Use("a"))


def test_after_a_restore_that_may_have_read_other_fields_only_level_zero_and_traffic_are_judged():
    steps = [Create("a", Source(2, 2, 1)), Use("a"), SetFields("a", {"mipmaps": True}), Lose()]
    steps += [SetFields("a", {"mipmaps": None}), Use("a")]
    judged = [each.condition.field.name for each in last_expectations(*steps)]
    assert judged == ["skipped", "sizes", "texels", "uploaded", "versionAdded"]
    assert seen.RESIDENT_BYTES not in [
        each.condition.field for each in last_expectations(*steps, Prepare("a"))
    ]
    clauses = {each.clause for each in last_expectations(*steps, Mark("a", Area(0, 0, 1, 1)), Use("a"))}
    assert ("CACHE-8" in clauses, "CACHE-5" in clauses) == (True, False)


def test_the_cache_profile_has_no_layers():
    with pytest.raises(InvalidProgram, match="layers belong to the texture profile"):
        last_expectations(Create("a", Source(1, 1, dimension="array", layers=1)))
