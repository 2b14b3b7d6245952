import moderngl
import numpy as np
import pytest
import wgpu
from OpenGL import GL

from backends.counters import wrap_moderngl, wrap_webgl, wrap_wgpu


@pytest.mark.parametrize("reserve", [12, "12", "12B", "1KB", "2MB"])
def test_a_reserve_counts_what_moderngl_allocates(ctx, added, reserve):
    wrap_moderngl(ctx)
    size = ctx.buffer(reserve=reserve).size
    assert added() == (1, size, 0)


@pytest.mark.parametrize("arguments", [{}, {"size": 0}, {"size": 40}])
def test_an_orphan_counts_the_size_that_results(ctx, added, arguments):
    wrap_moderngl(ctx)
    buffer = ctx.buffer(data=bytes(24))
    assert added() == (1, 24, 0)
    buffer.orphan(**arguments)
    assert added() == (1, buffer.size, 0)


def test_chunks_count_their_data_and_not_their_span(ctx, added):
    wrap_moderngl(ctx)
    wrap_moderngl(ctx)
    buffer = ctx.buffer(bytes(8))
    buffer.write_chunks(data=b"abcd", start=0, step=4, count=2)
    assert added() == (2, 12, 0)
    assert buffer.read() == b"ab\0\0cd\0\0"


@pytest.mark.parametrize(
    ("method", "arguments", "data_bytes", "counted"),
    [
        ("texture", {"size": (3, 2), "components": 3, "alignment": 4}, 24, 18),
        ("texture", {"size": (3, 2), "components": 2, "dtype": "nu2"}, 24, 24),
        ("texture3d", {"size": (3, 2, 2), "components": 1, "dtype": "f4"}, 48, 48),
        ("texture_array", {"size": (3, 2, 2), "components": 1, "alignment": 4}, 16, 12),
        ("texture_cube", {"size": (2, 2), "components": 1, "alignment": 4}, 48, 24),
        ("depth_texture", {"size": (3, 2)}, 24, 24),
        ("depth_texture_cube", {"size": (2, 2)}, 96, 96),
    ],
)
def test_textures_made_with_keywords_count_their_region(ctx, added, method, arguments, data_bytes, counted):
    wrap_moderngl(ctx)
    getattr(ctx, method)(data=bytes(data_bytes), **arguments)
    assert added() == (1, 0, counted)


def test_writes_count_their_viewport_or_level(ctx, added):
    wrap_moderngl(ctx)
    flat, volume, cube = ctx.texture((6, 4), 1), ctx.texture3d((4, 4, 4), 1), ctx.texture_cube((4, 4), 1)
    flat.build_mipmaps()
    assert added() == (3, 0, 0)
    flat.write(data=bytes(8), level=1, alignment=4)
    assert added() == (1, 0, 6)
    volume.write(bytes(16), viewport=(1, 1, 1, 3, 2, 2), alignment=4)
    assert added() == (1, 0, 12)
    cube.write(face=2, data=bytes(8), viewport=(3, 2), alignment=4)
    assert added() == (1, 0, 6)
    flat.write(ctx.buffer(bytes(24)))
    assert added() == (2, 24, 0)


def test_a_call_that_moderngl_refuses_still_counts(ctx, added):
    wrap_moderngl(ctx)
    with pytest.raises(moderngl.Error):
        ctx.texture((4, 4), 4, bytes(5))
    assert added() == (1, 0, 5)


def test_webgl_offsets_are_in_elements_except_for_a_data_view(gl, added):
    wrap_webgl(gl)
    floats = np.zeros(8, np.float32)
    gl.buffer_data(GL.GL_ARRAY_BUFFER, floats, GL.GL_STATIC_DRAW, 2)
    assert added() == (1, 24, 0)
    gl.buffer_sub_data(GL.GL_ARRAY_BUFFER, 0, memoryview(floats), 2)
    assert added() == (1, 30, 0)


def test_wgpu_calls_made_with_keywords_and_structs_count(device, added):
    device = device.adapter.request_device_sync(required_features=["texture-compression-bc"])
    wrap_wgpu(device.queue)
    buffer = device.create_buffer(size=64, usage=wgpu.BufferUsage.COPY_DST)
    device.queue.write_buffer(
        data=np.zeros(8, np.float32), buffer=buffer, buffer_offset=0, data_offset=8, size=0
    )
    assert added() == (1, 24, 0)
    texture = device.create_texture(size=(8, 8, 1), format="bc1-rgba-unorm", usage=wgpu.TextureUsage.COPY_DST)
    device.queue.write_texture(
        size={"width": 8, "height": 8},
        data_layout=wgpu.TexelCopyBufferLayout(bytes_per_row=16),
        data=bytes(256),
        destination=wgpu.TexelCopyTextureInfo(texture=texture),
    )
    assert added() == (1, 0, 32)
