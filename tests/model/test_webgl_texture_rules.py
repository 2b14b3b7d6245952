"""BYTE-4 to BYTE-6, and BYTE-9 to BYTE-12 for WebGL's textures."""

from math import prod

import pytest

from tests.model.calls import (
    OPEN,
    UNDEFINED,
    array,
    assert_count,
    bitmap,
    compressed_image,
    compressed_sub_image,
    memory,
    tex_image,
    tex_sub_image,
)
from tests.model.standards import WEBGL1_PIXELS, WEBGL2_PIXELS

pixel_uploads = pytest.mark.parametrize("upload", [tex_image, tex_sub_image])
block_uploads = pytest.mark.parametrize("upload", [compressed_image, compressed_sub_image])
sizes = pytest.mark.parametrize("size", [(3, 5), (3, 5, 7)])
# In BC1's blocks of 4×4 texels and 8 bytes: 2 across, 3 down and 3 layers.
block_sizes = pytest.mark.parametrize(("size", "region"), [((5, 12), 48), ((8, 9, 3), 144)])
NO_ENUM = 7


@pytest.mark.parametrize(("clause", "pixels"), [("BYTE-4", WEBGL2_PIXELS), ("BYTE-4.a", WEBGL1_PIXELS)])
def test_every_pair_of_format_and_type_has_its_size(clause, pixels):
    for (format, type), size in pixels.items():
        assert_count(tex_image((3, 5), array(999), format=format, type=type), clause, 15 * size, 15 * size)


@pixel_uploads
@sizes
def test_a_view_counts_the_region_but_no_more_than_it_holds(upload, size):
    texels = prod(size)
    assert_count(upload(size, array(999)), "BYTE-4", 4 * texels, 4 * texels)
    assert_count(upload(size, array(4 * texels), UNDEFINED), "BYTE-4", 4 * texels, 4 * texels)
    assert_count(upload(size, array(texels + 2, "Uint32"), 2), "BYTE-4", 4 * texels, 4 * texels)
    assert_count(upload(size, array(texels + 2, "Uint32"), 3), "BYTE-4", 4 * texels - 4, 0)
    assert_count(upload(size, array(8), 9), "BYTE-4", 0, 0)


@pytest.mark.parametrize("size", [(0, 4), (4, 0), (4, 4, 0)])
def test_an_empty_region_counts_nothing(size):
    assert_count(tex_sub_image(size, array(64)), "BYTE-4", 0, 0)


def test_one_row_of_a_larger_array_counts_the_row():
    assert_count(tex_sub_image((8, 1), array(128, "Float32"), type="FLOAT"), "BYTE-4", 128, 128)


def test_a_large_region_is_exact():
    assert_count(tex_image((65537, 65537), array(2**35)), "BYTE-4", 17180393476, 17180393476)


@pytest.mark.parametrize(
    ("format", "type", "allowed"),
    [
        ("RGBA", NO_ENUM, ()),
        (NO_ENUM, NO_ENUM, ()),
        (NO_ENUM, "FLOAT", ()),
        ("RGBA8", "UNSIGNED_BYTE", ()),
        (NO_ENUM, "UNSIGNED_SHORT_5_6_5", OPEN),
        ("RGBA", "UNSIGNED_SHORT_5_6_5", OPEN),
        ("RED_INTEGER", "FLOAT", OPEN),
    ],
)
def test_an_unknown_pair_counts_the_view(format, type, allowed):
    assert_count(
        tex_image((1, 1), array(50, "Uint16"), 10, format=format, type=type), "BYTE-5", 80, 0, allowed
    )


@pixel_uploads
@sizes
def test_null_and_a_pixel_buffer_count_nothing(upload, size):
    assert_count(upload(size, None), "BYTE-10", 0, 0)
    assert_count(upload(size, 16), "BYTE-10", 0, 4 * prod(size))
    assert_count(upload(size, 16, type=NO_ENUM), "BYTE-10", 0, 0)


@pixel_uploads
@sizes
def test_a_sized_overload_counts_an_image_at_the_calls_size(upload, size):
    assert_count(upload(size, bitmap(64, 64), format="RGB"), "BYTE-9", 4 * prod(size), 3 * prod(size))


@pixel_uploads
@pytest.mark.parametrize(
    "image",
    [
        {"$": "HTMLImageElement", "naturalWidth": 16, "naturalHeight": 4, "width": 2, "height": 2},
        {"$": "HTMLVideoElement", "videoWidth": 16, "videoHeight": 4, "width": 2, "height": 2},
        {"$": "VideoFrame", "displayWidth": 16, "displayHeight": 4, "codedWidth": 32, "codedHeight": 32},
        *(
            {"$": tag, "width": 16, "height": 4}
            for tag in ("HTMLCanvasElement", "OffscreenCanvas", "ImageBitmap", "ImageData")
        ),
    ],
)
def test_an_unsized_overload_counts_the_intrinsic_size(upload, image):
    assert_count(upload((), image), "BYTE-9", 256, 256)


def test_an_image_of_no_known_size_counts_nothing():
    assert_count(tex_image((), {"$": "HTMLVideoElement", "width": 9, "height": 9}), "BYTE-9", 0, 0)


@block_uploads
@block_sizes
def test_a_compressed_upload_counts_what_is_handed_over(upload, size, region):
    assert_count(upload(size, array(region)), "BYTE-6", region, region)
    assert_count(upload(size, array(200), 16), "BYTE-6", 184, region)
    assert_count(upload(size, array(200), 16, 0), "BYTE-6", 184, region)
    assert_count(upload(size, array(200), 16, region), "BYTE-6", region, region)
    assert_count(upload(size, array(200), 16, region - 1), "BYTE-6", region - 1, 0)
    assert_count(upload(size, array(200), format=NO_ENUM), "BYTE-6", 200, 0)


def test_one_block_out_of_a_larger_array_counts_the_block():
    assert_count(compressed_image((4, 4), array(64), 16, 8), "BYTE-6", 8, 8)


def test_a_compressed_window_on_wide_elements_may_be_in_either_unit():
    assert_count(compressed_image((4, 4), array(10, "Uint32")), "BYTE-6", 40, 8)
    assert_count(compressed_image((4, 4), array(10, "Uint32"), 3), "BYTE-6", 28, 8, [37])
    assert_count(compressed_image((4, 4), array(10, "Uint32"), 3, 2), "BYTE-6", 8, 8, [2])


def test_a_compressed_window_past_the_view_is_open():
    assert_count(compressed_image((4, 4), array(20), 4, 17), "BYTE-11", 16, 0, OPEN)


@block_uploads
@block_sizes
def test_an_image_size_is_not_counted(upload, size, region):
    assert_count(upload(size, region, 2**32), "BYTE-10", 0, region)
    assert_count(upload(size, region - 1, 0), "BYTE-10", 0, 0)


@pytest.mark.parametrize(
    "description",
    [
        tex_image((2, 2)),
        tex_image((2, 2), memory(16)),
        tex_image((2, 2), None, 0),
        tex_image((2, 2), array(16), 0, 16),
        tex_image((), array(16)),
        tex_sub_image((), None),
        compressed_image((4, 4), 8),
        compressed_image((4, 4), None),
        compressed_sub_image((4, 4), memory(8)),
    ],
)
def test_arguments_that_match_no_overload_leave_the_count_open(description):
    assert_count(description, "BYTE-11", 0, 0, OPEN)


def test_a_side_that_a_browser_would_coerce_leaves_the_count_open():
    assert_count(tex_image((2.5, "3"), array(99)), "BYTE-11", 24, 24, OPEN)
    assert_count(tex_image((2**31, 1), array(99)), "BYTE-11", 99, 0, OPEN)
    assert_count(tex_image((2**31 - 1, 1), array(99)), "BYTE-4", 99, 0)
