"""Which sources the APIs accept, by the WebGL2 and WebGPU specifications."""

from itertools import product
from random import Random

import pytest

from refmodel.calls import refusals
from refmodel.calls.refusals import unpacked_span
from refmodel.core.steps import Call
from tests.model.calls import (
    array,
    bitmap,
    buffer_data,
    buffer_sub_data,
    call,
    compressed_image,
    compressed_sub_image,
    copy_image,
    destination,
    memory,
    tex_image,
    tex_sub_image,
    write_buffer,
    write_texture,
)

BC1 = "bc1-rgba-unorm"
PLENTY = array(999)


def refusal(step):
    return refusals.refusal(Call(**step))


@pytest.mark.parametrize(
    "step",
    [
        buffer_data(7),
        buffer_data(array(7)),
        buffer_sub_data(array(7), 7, 0, start=1),
        buffer_sub_data(array(7), 2, 5),
        write_buffer(array(8), start=4),
        write_buffer(array(7), 0, 0),
        write_buffer(array(7), 1, 4),
        write_buffer(array(7), 3),
        compressed_image((5, 4), array(16)),
        compressed_image((5, 4), array(20), 4, 0),
        compressed_sub_image((4, 8, 3), array(99), 4, 48),
        compressed_image((4, 4), 8, 0),
        tex_image((2, 2), None),
        tex_image((), bitmap(2, 2)),
        tex_sub_image((2, 2), 0),
        tex_image((2, 2), array(16, "Uint8Clamped")),
        tex_image((2, 2, 2), array(33, "Float32"), 1, type="FLOAT"),
        tex_image((1, 2), array(7), format="RGB"),
        tex_image((1, 2), array(6), format="RGB") | {"unpack": {"alignment": 1}},
        tex_image((2, 2), array(16)) | {"unpack": {"skipImages": 3, "imageHeight": 9}},
        tex_image((0, 2), array(4), 4) | {"unpack": {"skipRows": 3}},
        write_texture([3], array(12)),
        write_texture([8, 4], array(16), BC1),
        write_texture([2, 2], array(20), bytesPerRow=8, rowsPerImage=2, offset=4),
        write_texture([8, 8, 2], array(64), BC1, bytesPerRow=16, rowsPerImage=2),
        write_texture([2, 2, 0], array(0), bytesPerRow=8),
        write_texture([2, 0], array(0), bytesPerRow=8),
        write_texture([2, 0, 2], array(24), bytesPerRow=8, rowsPerImage=3),
        copy_image([2, 2], bitmap(2, 2)),
    ],
)
def test_a_source_that_fits_is_accepted(step):
    assert refusal(step) is None


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (buffer_sub_data(None), "overload"),
        (buffer_data(8) | {"unbound": True}, "bound"),
        (buffer_data(None), "null"),
        (buffer_data(array(7), 8), "past"),
        (buffer_sub_data(array(7), 2, 6), "past"),
        (write_buffer(array(6)), "multiple of 4"),
        (write_buffer(array(8), 0, 5), "multiple of 4"),
        (write_buffer(memory(8), start=2), "multiple of 4"),
        (compressed_image((4, 4), array(8), format="RGBA8"), "not compressed"),
        (compressed_image((4, 4), array(9)), "exactly"),
        (compressed_image((4, 4, 2), array(8)), "exactly"),
        (compressed_image((4, 4), array(8), 0, 9), "exactly"),
        (compressed_image((4, 4), 7, 0), "exactly"),
        (tex_image((1, 1), PLENTY, format="RED_INTEGER", type="FLOAT"), "format and type"),
        (tex_image((1, 1), PLENTY, format=7, type=7), "format and type"),
        (tex_sub_image((1, 1), None), "null"),
        (tex_image((1, 1), PLENTY, type="FLOAT"), "class"),
        (tex_image((1, 1), memory(4, "DataView")), "class"),
        (tex_image((2, 2), array(15)), "short"),
        (tex_image((2, 2, 2), array(32), 1), "short"),
        (tex_image((0, 0), array(4), 5), "short"),
        (tex_image((1, 2), array(6), format="RGB"), "short"),
        (tex_image((2, 2), array(16)) | {"unpack": {"skipRows": 1}}, "short"),
        (tex_image((2, 2, 1), array(16)) | {"unpack": {"skipImages": 1}}, "short"),
        (call("writeTexture", {}, PLENTY, {}, [1]), "malformed"),
        (call("writeTexture", destination(), PLENTY, None, [1]), "malformed"),
        (write_texture([], PLENTY), "malformed"),
        (write_texture([5, 4], PLENTY, BC1), "whole blocks"),
        (write_texture([4, 3], PLENTY, BC1), "whole blocks"),
        (write_texture([1, 2], PLENTY), "bytesPerRow is needed"),
        (write_texture([1, 1, 2], PLENTY, rowsPerImage=1), "bytesPerRow is needed"),
        (write_texture([2], PLENTY, bytesPerRow=7), "less than a row"),
        (write_texture([2, 2, 2], PLENTY, bytesPerRow=8), "rowsPerImage"),
        (write_texture([2, 2], PLENTY, bytesPerRow=8, rowsPerImage=1), "rowsPerImage"),
        (write_texture([2, 2], array(19), bytesPerRow=8, offset=4), "short"),
        (write_texture([2, 0, 2], array(23), bytesPerRow=8, rowsPerImage=3), "short"),
        (write_texture([2, 2, 0], array(0), bytesPerRow=8, offset=1), "short"),
    ],
)
def test_a_refusal_names_its_cause(step, cause):
    assert cause in refusal(step)


def test_the_unpacked_span_ends_with_the_last_pixel_that_gl_addresses():
    random = Random(3)
    for _ in range(60):
        width, height, depth, pixel = (random.randint(1, 4) for _ in range(4))
        state = {
            "alignment": random.choice([1, 2, 4, 8]),
            "rowLength": random.choice([0, 7]),
            "imageHeight": random.choice([0, 6]),
            **{name: random.randint(0, 2) for name in ("skipPixels", "skipRows", "skipImages")},
        }
        stride = (state["rowLength"] or width) * pixel
        while stride % state["alignment"]:
            stride += 1
        image = stride * (state["imageHeight"] or height)
        first = state["skipImages"] * image + state["skipRows"] * stride + state["skipPixels"] * pixel
        texels = product(range(width), range(height), range(depth))
        last = max(first + z * image + y * stride + x * pixel for x, y, z in texels)
        assert unpacked_span((width, height, depth), pixel, state) == last + pixel


@pytest.mark.parametrize("size", [(0, 2, 2), (2, 0, 2), (2, 2, 0)])
def test_an_empty_region_spans_nothing(size):
    assert unpacked_span(size, 4, {"skipRows": 5}) == 0


def test_a_texel_of_one_byte_can_be_written():
    assert refusal(write_texture([3], array(3), "r8unorm")) is None


def test_a_copy_of_no_rows_needs_no_data_but_its_offset_must_be_inside():
    assert refusal(write_texture([2, 0], array(0), bytesPerRow=256)) is None
    assert "too short" in refusal(write_texture([2, 0], array(0), bytesPerRow=256, offset=4))
