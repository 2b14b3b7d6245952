"""TEX-1, TEX-7, TEX-8 and TEX-11 to TEX-17: a texture's life."""

import re
from random import Random

import pytest

from refmodel import (
    InvalidRegion,
    InvalidSource,
    Region,
    Texture,
    TextureSource,
    World,
    live_texture_count,
    texture_memory_bytes,
)
from refmodel.core.history import RECOMMENDED_DEPTH, REQUIRED_DEPTH
from refmodel.core.region import row_slices

CORNER = Region(0, 0, 1, 1)
NOTHING = Region(0, 0, 0, 0)


def new_texture(width=8, height=6, **fields):
    world = World()
    return Texture(TextureSource(width, height, **fields), world), world


def totals(world):
    return world.texture_memory_bytes, world.live_texture_count


def test_ids_ascend_and_are_not_reused():
    first, world = new_texture()
    first.dispose()
    later = [Texture(TextureSource(1, 1), world).id for _ in range(2)]
    assert [first.id, *later] == ["texture-1", "texture-2", "texture-3"]


def test_a_texture_without_a_world_is_billed_to_the_process():
    memory, live = texture_memory_bytes(), live_texture_count()
    texture = Texture(TextureSource(2, 3))
    assert (texture_memory_bytes() - memory, live_texture_count() - live) == (24, 1)
    texture.dispose()
    assert (texture_memory_bytes(), live_texture_count()) == (memory, live)


def test_the_source_is_held_by_reference():
    source = TextureSource(1, 1, bytearray(4))
    texture = Texture(source, World())
    version = texture.version
    source.data[0] = 9
    assert texture.source is source
    assert (texture.data[0], texture.version) == (9, version)


def test_each_announcement_raises_the_version_by_one():
    texture, _ = new_texture()
    first = texture.version
    texture.source = texture.source
    texture.mark_dirty()
    texture.mark_dirty(CORNER)
    texture.get_dirty_region(first)
    assert texture.version == first + 3


def test_a_refused_source_changes_nothing():
    texture, world = new_texture()
    version = texture.version
    with pytest.raises(InvalidSource):
        texture.source = TextureSource(0, 9)
    with pytest.raises(InvalidSource):
        Texture(TextureSource(0, 9), world)
    assert (texture.height, texture.version, totals(world)) == (6, version, (192, 1))


@pytest.mark.parametrize(
    "numbers", [(-1, 0, 1, 1), (0, 0, -1, 1), (0, 0.5, 1, 1), (0, 0, 1, "1"), (7, 0, 2, 1), (0, 4, 1, 3)]
)
def test_a_bad_region_is_refused_and_changes_nothing(numbers):
    texture, _ = new_texture()
    version = texture.version
    with pytest.raises(InvalidRegion, match=re.escape(f"{Region(*numbers)} is not whole numbers inside 8×6")):
        texture.mark_dirty(Region(*numbers))
    assert texture.version == version


def test_every_reader_gets_the_box_around_the_texels_that_it_missed():
    random, (texture, _) = Random(11), new_texture()
    missed = {texture.version: set()}
    for _ in range(40):
        if random.random() < 0.1:
            texture.mark_dirty()
            missed = dict.fromkeys(missed)
        else:
            (left, right), (top, bottom) = (sorted(random.sample(range(side + 1), 2)) for side in (8, 6))
            texture.mark_dirty(Region(left, top, right - left, bottom - top))
            for texels in missed.values():
                if texels is not None:
                    texels.update([(left, top), (right - 1, bottom - 1)])
        for version, texels in missed.items():
            assert texture.get_dirty_region(version) == (texels and _box_around(texels))
        missed[texture.version] = set()


def _box_around(texels):
    xs, ys = zip(*texels, strict=True)
    return Region(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


def test_the_present_is_empty_and_the_future_is_null():
    texture, _ = new_texture()
    texture.mark_dirty(CORNER)
    assert texture.get_dirty_region(texture.version) == NOTHING
    assert texture.get_dirty_region(texture.version + 1) is None


def test_an_empty_region_does_not_widen_the_box():
    texture, _ = new_texture()
    version = texture.version
    for region in (Region(7, 5, 0, 1), CORNER, Region(7, 5, 1, 0)):
        texture.mark_dirty(region)
    assert texture.get_dirty_region(version) == CORNER


@pytest.mark.parametrize(("fields", "depth"), [({}, 32), ({"history_depth": 2}, 2)])
def test_a_reader_older_than_the_history_gets_null(fields, depth):
    texture = Texture(TextureSource(2, 2), World(**fields))
    for _ in range(depth + 1):
        texture.mark_dirty(CORNER)
    assert texture.get_dirty_region(texture.version - depth) == CORNER
    assert texture.get_dirty_region(texture.version - depth - 1) is None


def test_the_depths_asked_of_others_are_those_of_the_specification():
    assert (REQUIRED_DEPTH, RECOMMENDED_DEPTH) == (2, 16)


def test_an_assignment_is_a_whole_update_and_is_billed():
    texture, world = new_texture()
    version = texture.version
    texture.source = TextureSource(2, 2)
    assert (texture.get_dirty_region(version), texture.width, totals(world)) == (None, 2, (16, 1))


def test_dispose_happens_once_and_spares_a_shared_source():
    texture, world = new_texture(1, 1, data=b"rgba")
    twin, version = Texture(texture.source, world), texture.version
    assert texture.disposed is False
    for _ in range(2):
        texture.dispose()
        assert (texture.disposed, texture.data, texture.byte_length) == (True, None, 0)
        assert (texture.version, texture.get_dirty_region(version)) == (version + 1, None)
        assert (twin.data, totals(world)) == (b"rgba", (4, 1))


def test_a_disposed_texture_stays_disposed():
    texture, world = new_texture()
    texture.dispose()
    texture.mark_dirty()
    texture.source = TextureSource(3, 3)
    assert (texture.disposed, texture.byte_length, totals(world)) == (True, 0, (0, 0))


def test_a_switch_of_mipmaps_is_billed_when_announced_and_never_drifts():
    texture, world = new_texture(4, 4)
    texture.source.mipmaps = True
    texture.mark_dirty(CORNER)
    assert totals(world) == (84, 1)
    texture.source.mipmaps = False
    texture.dispose()
    assert totals(world) == (0, 0)


def test_a_region_is_a_value_and_knows_its_rows():
    assert len({Region(1, 2, 3, 2), Region(1, 2, 3, 2)}) == 1
    assert list(row_slices(Region(1, 2, 3, 2), 5)) == [slice(44, 56), slice(64, 76)]
