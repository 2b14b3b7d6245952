"""BYTE-7, BYTE-8, and BYTE-9 for WebGPU."""

from random import Random

import pytest

from refmodel import count_call
from tests.model.calls import (
    OPEN,
    UNDEFINED,
    array,
    assert_count,
    bitmap,
    call,
    copy_image,
    destination,
    memory,
    write_texture,
)

PLENTY = array(9999)


@pytest.mark.parametrize(
    ("size", "rows", "texels"),
    [
        ([3], 1, 3),
        ([3, 2], 2, 6),
        ([3, 2, 5], 10, 30),
        ([3, 0], 0, 0),
        ([3, 2, 0], 0, 0),
        ([0, 2], 2, 0),
        ({"width": 3}, 1, 3),
        ({"width": 3, "height": UNDEFINED, "depthOrArrayLayers": 5}, 5, 15),
        ({"width": 3, "height": 2}, 2, 6),
        ({"width": 3, "height": 0}, 0, 0),
    ],
)
def test_rows_count_with_their_padding_but_not_that_of_images(size, rows, texels):
    assert_count(write_texture(size, PLENTY, bytesPerRow=32, rowsPerImage=7), "BYTE-7", 32 * rows, 4 * texels)


@pytest.mark.parametrize(
    ("description", "counted", "payload"),
    [
        (write_texture([2, 2], array(512), bytesPerRow=256), 512, 16),
        (write_texture([2, 2], array(264), bytesPerRow=256), 264, 16),
        (write_texture([2, 2], array(263), bytesPerRow=256), 263, 0),
        (write_texture([2, 2], memory(300), bytesPerRow=256, offset=UNDEFINED), 300, 16),
        (write_texture([2, 2], array(75, "Float32"), bytesPerRow=256, offset=20), 280, 16),
        (write_texture([2, 2], array(8), bytesPerRow=256, offset=9), 0, 0),
        (write_texture([2, 2, 2], array(32), bytesPerRow=8), 32, 32),
        (write_texture([2, 2, 2], array(31), bytesPerRow=8), 31, 0),
        (write_texture([2, 1], PLENTY, bytesPerRow=0), 0, 8),
        (write_texture({"width": 8, "height": 8}, array(256), "bc1-rgba-unorm", bytesPerRow=16), 32, 32),
        (write_texture([16, 15], PLENTY, "astc-8x5-unorm", bytesPerRow=40), 120, 96),
        (write_texture([1, 2], array(2**34), bytesPerRow=2**32 - 1, offset=2**32), 2**33 - 2, 8),
    ],
)
def test_block_rows_count_as_far_as_the_data_goes(description, counted, payload):
    assert_count(description, "BYTE-7", counted, payload)


def test_there_is_a_payload_exactly_when_the_last_byte_read_is_in_the_data():
    random = Random(7)
    for _ in range(40):
        columns, rows, layers, offset = (random.randint(1, 4) for _ in range(4))
        stride, image_rows = 8 * columns + random.randint(0, 9), rows + random.randint(0, 2)
        read = [
            offset + (layer * image_rows + row) * stride + byte
            for layer in range(layers)
            for row in range(rows)
            for byte in range(8 * columns)
        ]
        layout = {"offset": offset, "bytesPerRow": stride, "rowsPerImage": image_rows}
        for length, payload in ((max(read) + 1, len(read)), (max(read), 0)):
            description = write_texture(
                [4 * columns, 4 * rows, layers], array(length), "bc4-r-unorm", **layout
            )
            assert count_call(description).payload == payload


def test_a_height_of_part_blocks_is_open():
    assert_count(write_texture([4, 6], PLENTY, "bc1-rgba-unorm", bytesPerRow=16), "BYTE-7", 32, 16, OPEN)


def test_an_iterable_size_is_open():
    size = {"$": "iterable", "items": [2, 2]}
    assert_count(write_texture(size, array(40), bytesPerRow=8, offset=4), "BYTE-7", 36, 0, OPEN)


def test_without_a_stride_the_data_or_the_one_row_counts():
    assert_count(write_texture([3], array(30), offset=8), "BYTE-8", 22, 12, [12])
    assert_count(write_texture([3], array(30), bytesPerRow=UNDEFINED), "BYTE-8", 30, 12, [12])
    assert_count(write_texture([3], array(11)), "BYTE-8", 11, 0)
    assert_count(write_texture([8, 4], array(30), "bc1-rgba-unorm"), "BYTE-8", 30, 16, [16])


def test_without_a_stride_several_rows_are_open():
    assert_count(write_texture([3, 2], array(30)), "BYTE-8", 30, 24, OPEN)
    assert_count(write_texture([3, 1, 2], array(23)), "BYTE-8", 23, 0, OPEN)


def test_an_external_image_counts_four_bytes_for_each_texel_copied():
    assert_count(copy_image([2, 2], bitmap(8, 8)), "BYTE-9", 16, 16)
    assert_count(copy_image([3, 5, 2], bitmap(8, 8), "rgba16float"), "BYTE-9", 120, 240)
    assert_count(copy_image({"width": 3}, bitmap(8, 8), "r8unorm"), "BYTE-9", 12, 3)


@pytest.mark.parametrize(
    ("description", "counted", "payload"),
    [
        (call("writeTexture", {"$": "hostile"}), 0, 0),
        (call("writeTexture", None, PLENTY, {}, [1]), 0, 0),
        (call("writeTexture", {"texture": 5}, PLENTY, {}, [1]), 0, 0),
        (call("writeTexture", destination(), PLENTY, None, [1]), 0, 0),
        (write_texture([], array(9)), 9, 0),
        (write_texture([1, 1, 1, 1], array(9)), 9, 0),
        (write_texture(None, array(9)), 9, 0),
        (write_texture({"height": 2}, PLENTY, bytesPerRow=8), 16, 0),
        (write_texture([1, 2.5], PLENTY, bytesPerRow=8), 16, 8),
        (write_texture([2**32], PLENTY, bytesPerRow=8), 8, 0),
        (write_texture([1], PLENTY, bytesPerRow=2**32), 9999, 4),
        (write_texture([1], PLENTY, bytesPerRow=8, rowsPerImage=-1), 8, 4),
        (write_texture([1], PLENTY, bytesPerRow=8, offset=None), 8, 4),
        (copy_image([2, 2], array(16)), 0, 0),
        (copy_image(None, bitmap(8, 8)), 0, 0),
        (call("copyExternalImageToTexture", {"source": bitmap(8, 8)}, {}, [1]), 0, 0),
        (call("copyExternalImageToTexture", bitmap(8, 8), destination(), [1]), 0, 0),
    ],
)
def test_arguments_that_a_browser_would_refuse_or_coerce_leave_the_count_open(description, counted, payload):
    assert_count(description, "BYTE-11", counted, payload, OPEN)
