import contextlib
import random

import numpy as np
import pytest
from OpenGL import GL
from OpenGL.GL import GL_INVALID_ENUM as ENUM
from OpenGL.GL import GL_INVALID_OPERATION as OPERATION
from OpenGL.GL import GL_INVALID_VALUE as VALUE
from OpenGL.GL import GL_RGB as RGB
from OpenGL.GL import GL_RGBA as RGBA
from OpenGL.GL import GL_TEXTURE_2D as FLAT
from OpenGL.GL import GL_UNSIGNED_BYTE as BYTES

from backends.gl import driver, formats
from backends.pixel_sizes import bytes_per_pixel

ARRAY, LAYERS, VOLUME = GL.GL_ARRAY_BUFFER, GL.GL_TEXTURE_2D_ARRAY, GL.GL_TEXTURE_3D
DXT1, STATIC = 0x83F1, GL.GL_STATIC_DRAW


def ramp(length):
    return np.arange(length, dtype=np.uint8)


def bound_texture(gl, target):
    texture = gl.create_texture()
    gl.bind_texture(target, texture)
    return texture


def bound_buffer(gl, target, source):
    buffer = gl.create_buffer()
    gl.bind_buffer(target, buffer)
    gl.buffer_data(target, source, STATIC)
    return buffer


def test_every_format_and_type_is_taken_by_the_driver(gl):
    pairs = set()
    for target, size, define, write, storage in (
        (FLAT, (3, 2), gl.tex_image_2d, gl.tex_sub_image_2d, gl.tex_storage_2d),
        (LAYERS, (3, 2, 2), gl.tex_image_3d, gl.tex_sub_image_3d, gl.tex_storage_3d),
    ):
        for internal_format, entry in formats.PIXEL_FORMATS.items():
            for pixel_type in entry.types:
                pairs.add((entry.format, pixel_type))
                bound_texture(gl, target)
                define(target, 0, internal_format, *size, 0, entry.format, pixel_type, None)
                if internal_format not in formats.STAND_INS:
                    storage(target, 2, internal_format, *size)
                if bytes_per_pixel(entry.format, pixel_type) != 8 or entry.format != GL.GL_DEPTH_STENCIL:
                    pixels = np.zeros(64, formats.ELEMENT_TYPES[pixel_type])
                    write(target, 0, *[0] * len(size), *size, entry.format, pixel_type, pixels)
                assert gl.get_error() == 0, (internal_format, pixel_type)
    assert len(pairs) == 55


def test_every_block_format_is_taken_by_the_driver(gl):
    for name, block in formats.BLOCKS.items():
        size = (2 * block.width, block.height)
        bound_texture(gl, FLAT)
        gl.compressed_tex_image_2d(FLAT, 0, name, *size, 0, ramp(99), 3, 2 * block.bytes)
        gl.compressed_tex_sub_image_2d(
            FLAT, 0, block.width, 0, block.width, block.height, name, ramp(block.bytes)
        )
        stored = np.zeros(2 * block.bytes, np.uint8)
        GL.glGetCompressedTexImage(FLAT, 0, stored)
        assert stored.tolist() == [*range(3, 3 + block.bytes), *range(block.bytes)], hex(name)
        bound_texture(gl, LAYERS)
        gl.tex_storage_3d(LAYERS, 3, name, *size, 2)
        gl.compressed_tex_sub_image_3d(LAYERS, 0, 0, 0, 1, *size, 1, name, ramp(2 * block.bytes))
        assert gl.get_error() == 0, hex(name)


def test_skips_and_pixel_buffers_pick_texels_and_do_not_reach_moderngl(ctx, gl):
    texture = bound_texture(gl, FLAT)
    bound_buffer(gl, GL.GL_PIXEL_UNPACK_BUFFER, ramp(64))
    gl.pixel_storei(GL.GL_UNPACK_ROW_LENGTH, 5)
    gl.pixel_storei(GL.GL_UNPACK_SKIP_ROWS, 1)
    gl.pixel_storei(GL.GL_UNPACK_SKIP_PIXELS, 2)
    gl.tex_image_2d(FLAT, 0, GL.GL_ALPHA, 2, 2, 0, GL.GL_ALPHA, BYTES, 10)
    stored = ctx.external_texture(texture.glo, (2, 2), 1, 0, "f1")
    assert (list(stored.read()), stored.swizzle) == ([20, 21, 28, 29], "000R")
    assert ctx.texture((2, 2), 1, b"abcd").read() == b"abcd"


def test_buffer_calls_write_their_window(ctx, gl):
    source = bound_buffer(gl, ARRAY, 8)
    gl.buffer_sub_data(ARRAY, 2, np.array([1, 2, 3, 4], "<u2"), 1, 2)
    copy = bound_buffer(gl, GL.GL_UNIFORM_BUFFER, bytearray(b"abcd"))
    gl.copy_buffer_sub_data(ARRAY, GL.GL_UNIFORM_BUFFER, 4, 1, 2)
    assert list(ctx.external_buffer(source.glo, 8).read()) == [0, 0, 2, 0, 3, 0, 0, 0]
    assert ctx.external_buffer(copy.glo, 4).read() == b"a\3\0d"


@pytest.mark.parametrize(
    ("error", "call", "args"),
    [
        (0, "tex_image_2d", (FLAT, 0, RGB, 3, 2, 0, RGB, BYTES, ramp(21))),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 3, 2, 0, RGB, BYTES, ramp(20))),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 3, 2, 0, RGB, BYTES, ramp(21), 1)),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGB, BYTES, np.zeros(9, np.float32))),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGB, BYTES, memoryview(bytes(9)))),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGBA, BYTES, ramp(9))),
        (OPERATION, "tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGB, BYTES, 0)),
        (ENUM, "tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGB, 7, ramp(9))),
        (VALUE, "tex_image_2d", (FLAT, 0, RGB, 2**32 + 1, 1, 0, RGB, BYTES, None)),
        (VALUE, "tex_sub_image_2d", (FLAT, 0, 4, 0, 1, 1, RGBA, BYTES, ramp(4))),
        (VALUE, "tex_sub_image_2d", (FLAT, 0, 0, 0, 1, 1, RGBA, BYTES, None)),
        (OPERATION, "tex_sub_image_2d", (FLAT, 1, 0, 0, 1, 1, RGBA, BYTES, ramp(4))),
        (OPERATION, "tex_image_3d", (VOLUME, 0, RGB, 1, 1, 1, 0, RGB, BYTES, ramp(4))),
        (VALUE, "compressed_tex_image_2d", (FLAT, 0, DXT1, 4, 4, 0, ramp(9))),
        (OPERATION, "compressed_tex_image_2d", (FLAT, 0, DXT1, 3, 4, 0, ramp(8))),
        (OPERATION, "compressed_tex_sub_image_2d", (FLAT, 0, 0, 0, 4, 4, DXT1, ramp(8))),
        (VALUE, "buffer_data", (ARRAY, 2**31, STATIC)),
        (VALUE, "buffer_data", (ARRAY, np.broadcast_to(np.uint8(0), 2**31), STATIC)),
        (VALUE, "buffer_data", (ARRAY, ramp(4), STATIC, 2, 3)),
        (VALUE, "buffer_sub_data", (ARRAY, 5, ramp(4))),
        (OPERATION, "buffer_sub_data", (GL.GL_UNIFORM_BUFFER, 0, ramp(4))),
        (VALUE, "pixel_storei", (GL.GL_UNPACK_ALIGNMENT, 3)),
    ],
)
def test_a_call_is_refused_as_webgl_would_and_before_the_driver(gl, error, call, args):
    bound_buffer(gl, ARRAY, 8)
    bound_texture(gl, FLAT)
    gl.tex_image_2d(FLAT, 0, RGBA, 4, 4, 0, RGBA, BYTES, None)
    assert getattr(gl, call)(*args) is None
    assert (driver.get_error(), gl.get_error(), gl.get_error()) == (0, error, 0)


@pytest.mark.parametrize(
    ("call", "args"),
    [
        ("tex_image_2d", (FLAT, 0, RGB, RGB, BYTES, ramp(3))),
        ("tex_image_2d", (FLAT, 0, RGB, 1, 1, 0, RGB, BYTES, bytearray(4))),
        ("tex_image_2d", (FLAT, 0, RGB, 1.5, 1, 0, RGB, BYTES, ramp(4))),
        ("compressed_tex_image_2d", (FLAT, 0, DXT1, 4, 4, 0, 8)),
        ("buffer_data", (ARRAY, bytearray(4), STATIC, 1)),
        ("buffer_sub_data", (ARRAY, 0, None)),
        ("bind_buffer", (ARRAY, 1)),
    ],
)
def test_arguments_that_match_no_overload_are_a_type_error(gl, call, args):
    with pytest.raises(TypeError):
        getattr(gl, call)(*args)


def test_a_deleted_object_is_unbound_and_cannot_come_back(gl):
    buffer = bound_buffer(gl, ARRAY, 4)
    gl.delete_buffer(buffer)
    gl.buffer_data(ARRAY, 4, STATIC)
    assert gl.get_error() == OPERATION
    gl.bind_buffer(ARRAY, buffer)
    assert gl.get_error() == OPERATION


def test_damaged_calls_never_get_an_error_from_the_driver(gl):
    chance = random.Random(1)
    face = GL.GL_TEXTURE_CUBE_MAP_NEGATIVE_Y
    calls = [
        ("buffer_data", (ARRAY, ramp(16), STATIC, 1, 8)),
        ("buffer_sub_data", (ARRAY, 1, ramp(16), 1, 4)),
        ("tex_image_2d", (FLAT, 0, RGBA, 4, 4, 0, RGBA, BYTES, ramp(200), 1)),
        ("tex_image_2d", (face, 0, RGBA, 4, 4, 0, RGBA, BYTES, ramp(200))),
        ("tex_sub_image_2d", (FLAT, 0, 1, 1, 2, 2, RGBA, BYTES, ramp(200))),
        ("tex_image_3d", (VOLUME, 0, RGB, 2, 2, 2, 0, RGB, BYTES, ramp(200))),
        ("tex_sub_image_3d", (VOLUME, 0, 1, 1, 1, 1, 1, 1, RGB, BYTES, ramp(200), 1)),
        ("compressed_tex_image_2d", (FLAT, 0, DXT1, 8, 4, 0, ramp(16))),
        ("compressed_tex_sub_image_2d", (FLAT, 0, 4, 0, 4, 4, DXT1, ramp(16), 1, 8)),
        ("compressed_tex_image_3d", (LAYERS, 0, DXT1, 4, 4, 2, 0, ramp(16))),
        ("compressed_tex_sub_image_3d", (LAYERS, 0, 0, 0, 1, 4, 4, 1, DXT1, ramp(8))),
        ("generate_mipmap", (FLAT,)),
        *(("pixel_storei", (name, 0)) for name in (GL.GL_UNPACK_ROW_LENGTH, GL.GL_UNPACK_SKIP_IMAGES)),
    ]
    damage = [-1, 0, 1, 2, 4, 2**31, 2**64, None, "1", 0.5, ramp(0), ramp(64)[::2], VOLUME, FLAT, DXT1, RGB]
    bound_buffer(gl, ARRAY, 16)
    for target in (FLAT, LAYERS, VOLUME, GL.GL_TEXTURE_CUBE_MAP):
        bound_texture(gl, target)
    errors = set()
    for _ in range(10_000):
        call, valid = chance.choice(calls)
        args = [chance.choice(damage) if chance.random() < 0.1 else arg for arg in valid]
        with contextlib.suppress(TypeError):
            getattr(gl, call)(*args)
        assert driver.get_error() == 0, (call, args)
        errors.add(gl.get_error())
    assert errors >= {0, ENUM, VALUE, OPERATION}
