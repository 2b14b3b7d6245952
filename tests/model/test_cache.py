"""CACHE-1 to CACHE-13: what a use may upload, and what the GPU may then hold."""

import pytest

from refmodel import Region, Texture, TextureSource, World
from refmodel.textures.cache import Cache, Occasion

LEFT, RIGHT = Region(0, 0, 1, 1), Region(1, 0, 1, 1)


def resident():
    """Two texels, whose bytes are letters."""
    cache, texture = Cache(), Texture(TextureSource(2, 1, bytearray(b"aaaabbbb")), World())
    cache.use(texture)
    return cache, texture


def announce(cache, texture, region=None):
    texture.mark_dirty(region)
    cache.hear(texture, region)


def used(cache, texture):
    outcome = cache.use(texture)
    return outcome.occasion, set(outcome.images), outcome.upload_limit, outcome.region


def test_first_use_takes_everything_and_the_next_nothing():
    cache, texture = Cache(), Texture(TextureSource(2, 3), World())
    announce(cache, texture, LEFT)
    assert used(cache, texture) == (Occasion.FIRST_USE, {bytes(24)}, 24, None)
    assert used(cache, texture) == (Occasion.UP_TO_DATE, {bytes(24)}, 0, None)


def test_an_unannounced_edit_does_not_arrive():
    cache, texture = resident()
    texture.data[:] = b"xxxxyyyy"
    texture.source.wrap = "repeat"
    assert used(cache, texture) == (Occasion.UP_TO_DATE, {b"aaaabbbb"}, 0, None)
    assert cache.use(texture).description.wrap == "clamp-to-edge"


def test_a_regional_update_may_or_may_not_carry_unannounced_texels():
    cache, texture = resident()
    texture.data[:] = b"xxxxyyyy"
    announce(cache, texture, RIGHT)
    either = {b"aaaayyyy", b"xxxxyyyy"}
    assert used(cache, texture) == (Occasion.REGIONAL_UPDATE, either, 8, RIGHT)
    assert used(cache, texture) == (Occasion.UP_TO_DATE, either, 0, None)
    announce(cache, texture, LEFT)
    assert cache.use(texture).images == (b"xxxxyyyy",)


def test_a_whole_update_replaces_every_texel():
    cache, texture = resident()
    texture.data[:] = b"xxxxyyyy"
    announce(cache, texture)
    assert used(cache, texture) == (Occasion.WHOLE_UPDATE, {b"xxxxyyyy"}, 8, None)


def test_an_edit_after_the_announcement_may_or_may_not_arrive():
    cache, texture = resident()
    announce(cache, texture)
    texture.data[:4] = b"xxxx"
    assert used(cache, texture) == (Occasion.WHOLE_UPDATE, {b"aaaabbbb", b"xxxxbbbb"}, 8, None)


def test_new_storage_may_have_been_filled_at_the_announcement():
    cache, texture = resident()
    texture.source.mipmaps = True
    texture.data[:] = b"xxxxyyyy"
    announce(cache, texture, LEFT)
    texture.data[4:] = b"zzzz"
    assert used(cache, texture) == (Occasion.NEW_STORAGE, {b"xxxxyyyy", b"xxxxzzzz"}, 8, None)


def test_a_regional_update_reads_the_sampler_state():
    cache, texture = resident()
    texture.source.wrap = "repeat"
    announce(cache, texture, LEFT)
    assert [cache.use(texture).description.wrap for _ in range(2)] == ["repeat", "repeat"]


@pytest.mark.parametrize("source", [{"width": 1, "height": 2}, {"mipmaps": True}, {"role": "color"}])
def test_another_shape_mip_setting_or_colour_space_needs_new_storage(source):
    cache, texture = resident()
    vars(texture.source).update(source, data=b"xxxxyyyy")
    announce(cache, texture, LEFT)
    assert used(cache, texture) == (Occasion.NEW_STORAGE, {b"xxxxyyyy"}, 8, None)


def test_a_disposed_texture_takes_nothing():
    cache, texture = resident()
    texture.dispose()
    assert used(cache, texture) == (Occasion.DISPOSED, set(), 0, None)


def test_a_loss_is_remembered_until_each_texture_is_used_again():
    cache, texture = resident()
    cache.lose()
    cache.lose()
    assert used(cache, texture) == (Occasion.AFTER_LOSS, {b"aaaabbbb"}, 8, None)
    assert cache.use(texture).occasion is Occasion.UP_TO_DATE


def test_caches_are_independent():
    cache, texture = resident()
    cache.lose()
    assert Cache().use(texture).occasion is Occasion.FIRST_USE


def test_the_seven_occasions_are_distinct():
    assert len(Occasion) == len(Occasion.__members__) == 7


def paint(texture, texels):
    texture.data[:] = texels


def test_a_restore_may_read_the_source_at_the_loss_or_at_the_use_or_keep_a_copy():
    cache, texture = resident()
    paint(texture, b"ccccdddd")
    cache.lose()
    paint(texture, b"xxxxyyyy")
    assert used(cache, texture) == (Occasion.AFTER_LOSS, {b"aaaabbbb", b"ccccdddd", b"xxxxyyyy"}, 8, None)


@pytest.mark.parametrize(("region", "images"), [(RIGHT, {b"aaaayyyy", b"xxxxyyyy"}), (None, {b"xxxxyyyy"})])
def test_what_is_announced_after_a_loss_arrives(region, images):
    cache, texture = resident()
    cache.lose()
    paint(texture, b"xxxxyyyy")
    announce(cache, texture, region)
    assert used(cache, texture) == (Occasion.AFTER_LOSS, images, 8, None)


def test_fields_that_a_restore_may_have_read_are_open_until_the_next_announcement():
    cache, texture = resident()
    cache.lose()
    assert not cache.use(texture).is_description_open
    texture.source.wrap = "repeat"
    cache.lose()
    texture.source.wrap = None
    assert [cache.use(texture).is_description_open for _ in range(2)] == [True, True]
    announce(cache, texture, LEFT)
    assert cache.use(texture).is_description_open is False
    texture.dispose()
    assert cache.use(texture).is_description_open is False
