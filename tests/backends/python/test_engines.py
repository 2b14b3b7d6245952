"""What `certify` cannot show of the engines: their refusals, their mip filter and a shared context."""

from dataclasses import replace

import numpy as np
import pytest
from OpenGL import GL

from backends.gl import ModernglEngine
from backends.resources.formats import FORMATS
from backends.webgpu import WgpuEngine
from conformance.adapter import (
    BufferChange,
    EngineBuffer,
    EngineTarget,
    EngineTexture,
    Sampling,
    TextureChange,
)

NEAREST = Sampling("nearest", "nearest", ("clamp-to-edge",) * 3)


def describe(width, height, data=None, **changes):
    levels = [] if data is None else [np.array(data, np.uint8)]
    plain = EngineTexture("2d", "rgba8unorm", width, height, 1, "none", levels, False, False, NEAREST)
    return replace(plain, **changes)


@pytest.fixture(params=["moderngl", "wgpu"])
def backend(request):
    """An engine, and a function that reads a level of a 2D RGBA8 texture that a draw binds."""
    if request.param == "moderngl":
        engine = ModernglEngine(request.getfixturevalue("ctx"))

        def read(bound, level=0):
            GL.glBindTexture(GL.GL_TEXTURE_2D, getattr(bound.texture, "glo", bound.texture))
            return list(GL.glGetTexImage(GL.GL_TEXTURE_2D, level, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE))
    else:
        device = request.getfixturevalue("device")
        engine = WgpuEngine(device)

        def read(bound, level=0):
            width, height = (max(1, side >> level) for side in bound.texture.size[:2])
            source = {"texture": bound.texture, "mip_level": level}
            return list(device.queue.read_texture(source, {"bytes_per_row": 4 * width}, (width, height, 1)))

    yield engine, read
    engine.close()


def test_the_engines_have_every_format_of_their_api():
    assert set(FORMATS) - set(ModernglEngine.kinds) == {"rgba8unorm"}
    assert set(ModernglEngine.kinds) - set(WgpuEngine.kinds) == {
        "rgb8unorm",
        "rgb32float",
        "rgb565unorm",
        "rgba4unorm",
    }


@pytest.mark.parametrize(("format", "grey"), [("rgba8unorm", 85), ("rgba8unorm-srgb", 156)])
def test_a_generated_level_averages_the_light_of_every_texel_beneath_it(backend, format, grey):
    engine, read = backend
    texture = engine.create(describe(3, 1, [0] * 8 + [255] * 4, format=format, mipmaps="generated"))
    assert read(engine.draw(texture), 1) == [grey, grey, grey, 85]


def test_a_region_of_a_flipped_texture_is_in_the_rows_of_its_source(backend):
    engine, read = backend
    texture = engine.create(describe(1, 3, [1] * 4 + [2] * 4 + [3] * 4, flip_y=True))
    engine.draw(texture)
    engine.update(texture, TextureChange(0, 0, 0, 0, 1, 2, 1, np.repeat(np.uint8([7, 8]), 4)))
    target = engine.create(EngineTarget(1, 3))
    assert read(engine.draw(texture, through=target))[::4] == [3, 8, 7]


def test_an_upload_ignores_the_applications_unpack_state(ctx):
    engine, own = ModernglEngine(ctx), ctx.buffer(reserve=64)
    GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, own.glo)
    GL.glPixelStorei(GL.GL_UNPACK_SKIP_PIXELS, 1)
    GL.glBindTexture(GL.GL_TEXTURE_2D, engine.draw(engine.create(describe(1, 1, [1, 2, 3, 4]))).texture)
    assert list(GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)) == [1, 2, 3, 4]


def test_a_draw_through_a_target_leaves_the_applications_framebuffer_bound(ctx):
    engine, own = ModernglEngine(ctx), ctx.simple_framebuffer((1, 1))
    own.use()
    engine.draw(engine.create(describe(2, 2)), through=engine.create(EngineTarget(2, 2)))
    engine.close()
    ctx.clear(1, 0, 0)
    assert list(own.read()) == [255, 0, 0]


@pytest.mark.parametrize(
    ("description", "message"),
    [
        (describe(2, 2, [0] * 15), "15 bytes, but 2×2×1 of rgba8unorm takes 16"),
        (describe(2, 2, [0] * 16, mipmaps="supplied"), "2 arrays or none, not 1"),
        (describe(2, 3, dimension="cube", layers=6), "cube texture cannot be 2×3×6"),
        (describe(0, 3), "2d texture cannot be 0×3×1"),
        (describe(2, 2, format="RGBA8"), "format must be one of .* not 'RGBA8'"),
        (describe(2, 2, format="r8uint", premultiply=True), "premultiplied, not r8uint"),
        (describe(4, 4, format="bc1-rgba-unorm", flip_y=True), "cannot be flipped"),
        (describe(2, 2, sampling=replace(NEAREST, wrap=("mirror",) * 3)), "wrap must be one of"),
    ],
)
def test_a_refused_description_names_its_cause_and_changes_nothing(ctx, description, message):
    engine = ModernglEngine(ctx)
    texture = engine.create(describe(1, 1, [1, 2, 3, 4]))
    with pytest.raises(ValueError, match=message):
        engine.redefine(texture, description)
    assert list(engine.draw(texture, through=engine.create(EngineTarget(1, 1))).texture.read()) == [
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(
    ("description", "change", "message"),
    [
        (describe(2, 2, [0] * 16), TextureChange(0, 1, 0, 0, 2, 1, 1), "not a part of level 0"),
        (describe(2, 2, mipmaps="generated"), TextureChange(1, 0, 0, 0, 1, 1, 1), "level 1 is not among"),
        (describe(2, 2), TextureChange(0, 0, 0, 0, 1, 1, 1), "no array yet"),
        (describe(8, 4, format="bc1-rgba-unorm"), TextureChange(0, 0, 0, 0, 6, 4, 1), "cuts through blocks"),
        (EngineBuffer("index", np.zeros(3, np.uint16)), BufferChange(2, 2, 4, 4, "elements"), "bytes 4 to 8"),
    ],
)
def test_a_change_that_does_not_fit_is_refused(ctx, description, change, message):
    engine = ModernglEngine(ctx)
    with pytest.raises(ValueError, match=message):
        engine.announce(engine.create(description), change)


def test_a_disposed_resource_is_not_drawn(backend):
    engine, _ = backend
    texture = engine.create(describe(1, 1))
    engine.dispose(texture)
    with pytest.raises(ValueError, match="disposed"):
        engine.draw(texture)
