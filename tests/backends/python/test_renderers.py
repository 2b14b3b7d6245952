import gc
import subprocess
import sys
from types import SimpleNamespace

import moderngl
import numpy as np
import pytest

from backends.gl import ModernglRenderer, create_context
from backends.scene import Scene
from backends.texture import Region, Texture, TextureError, TextureSource
from backends.webgpu import WgpuRenderer
from conformance import adapter


@pytest.fixture(params=["moderngl", "wgpu"])
def backend(request):
    if request.param == "moderngl":
        ctx = request.getfixturevalue("ctx")
        renderer = ModernglRenderer(ctx)
        yield renderer, lambda texture, level=0: list(texture.read(level))
        renderer.dispose()
        ctx.simple_framebuffer((1, 1)).clear()
        assert ctx.error == "GL_NO_ERROR"
    else:
        device = request.getfixturevalue("device")

        def read(texture, level=0):
            width, height = max(1, texture.width >> level), max(1, texture.height >> level)
            source = {"texture": texture, "mip_level": level}
            return list(device.queue.read_texture(source, {"bytes_per_row": 4 * width}, (width, height, 1)))

        renderer = WgpuRenderer(device)
        yield renderer, read
        renderer.dispose()


def test_a_strided_numpy_image_in_a_plain_object_is_uploaded_by_region(backend):
    renderer, read = backend
    image = np.zeros((4, 3, 4), np.uint8)[::-2]
    texture = Texture(SimpleNamespace(width=3, height=2, data=image, wrap="mirrored-repeat"))
    assert texture.data is image
    renderer.use(texture)
    image[:] = 9
    texture.mark_dirty(Region(1, 1, 2, 1))
    assert read(renderer.use(texture).texture) == [0] * 16 + [9] * 8
    texture.dispose()


def test_srgb_mip_levels_are_averaged_as_light(backend):
    renderer, read = backend
    data = bytes([0, 0, 0, 0, 255, 255, 255, 255])
    texture = Texture(TextureSource(2, 1, data, role="color", mipmaps=True, anisotropy=10**400))
    assert renderer.prepare_texture(texture) == adapter.Residency(texture.version, 12)
    assert read(renderer.use(texture).texture, 1) == pytest.approx([188, 188, 188, 128], abs=2)
    texture.dispose()
    assert renderer.prepare_texture(texture).bytes == 0


@pytest.mark.parametrize("next_call", ["use", "render"])
def test_a_disposed_textures_storage_is_freed_at_the_renderers_next_call(ctx, next_call):
    renderer = ModernglRenderer(ctx)
    disposed, kept = Texture(TextureSource(1, 1)), Texture(TextureSource(1, 1))
    storages = [renderer.use(texture).texture for texture in (disposed, kept)]
    disposed.dispose()
    if next_call == "use":
        renderer.use(kept)
    else:
        renderer.render(Scene(describe_scene()), [])
    assert [isinstance(storage.mglo, moderngl.InvalidObject) for storage in storages] == [True, False]
    kept.dispose()


def test_a_texture_too_large_for_the_context_is_an_error(ctx):
    texture = Texture(TextureSource(2**20, 1))
    with pytest.raises(ValueError, match="largest side"):
        ModernglRenderer(ctx).use(texture)
    texture.dispose()


def test_a_lost_contexts_garbage_does_not_delete_objects_of_the_new_one():
    lost = create_context()
    lost.gc_mode = "auto"
    renderer, texture = ModernglRenderer(lost), Texture(TextureSource(1, 1, b"lost"))
    renderer.use(texture)
    lost.release()
    new = create_context()
    namesake = new.texture((1, 1), 4, b"kept")
    renderer.restore(new)
    gc.collect()
    assert (renderer.use(texture).texture.read(), namesake.read()) == (b"lost", b"kept")
    texture.dispose()
    new.release()


def describe_scene(**changes):
    matrices = np.stack([np.eye(4, dtype=np.float32)] * 2)
    matrices[1, 3, 0] = 4
    maps = (None, "host", "atlas", "target")
    fields = {
        "width": 8,
        "shared": (1, 0, 0, 1),
        "buffers": {
            "colors": adapter.BufferDescription(bytearray(range(1, 9)), "dynamic"),
            "matrices": adapter.BufferDescription(bytearray(matrices), "static"),
        },
        "hosts": {"host": adapter.Image(1, 1, bytearray([7, 7, 7, 255]))},
        "atlases": {"atlas": adapter.Image(4, 4, bytearray([31, 0, 0, 0, 0, 0, 0, 0]))},
        "targets": {"target": adapter.TargetDescription(2, "host")},
        "materials": {str(name): adapter.MaterialDescription((0, 1, 0, 1), name, False) for name in maps},
        "meshes": {str(name): adapter.MeshDescription(2, "colors", "matrices", str(name)) for name in maps},
        "passes": [[str(name)] for name in maps],
    }
    return adapter.SceneDescription(**fields | changes)


def test_a_frame_shows_each_kind_of_map_and_follows_edits(backend):
    renderer, read = backend
    description = describe_scene()
    scene = Scene(description)
    renderer.render(scene, range(4))
    description.buffers["colors"].data[1] = 99
    scene.mark_buffer_dirty("colors", adapter.ByteRange(1, 1))
    scene.set_shared((0, 0, 0, 1))
    texels = ([0, 0, 0, 0], [7, 7, 7, 255], [0, 0, 255, 255], [1, 99, 3, 4])
    for picture, texel in zip(renderer.render(scene, range(4)), texels, strict=True):
        rest = [0, 0, 0, 255, 0, 255, 0, 255, *texel]
        assert read(picture) == [1, 99, 3, 4, *rest, 5, 6, 7, 8, *rest]


def test_scenes_of_many_widths_share_their_shaders(backend):
    renderer, read = backend

    def first_row(width):
        return read(renderer.render(Scene(describe_scene(width=width)), [0])[0])[: 4 * width]

    widest = first_row(64)
    built = len(renderer._gpu._gpuconform_built)
    assert [first_row(width) for width in range(33, 64)] == [widest[: 4 * width] for width in range(33, 64)]
    assert len(renderer._gpu._gpuconform_built) == built


def test_rendering_leaves_the_applications_framebuffer_bound(ctx):
    own = ctx.simple_framebuffer((1, 1))
    own.use()
    ModernglRenderer(ctx).render(Scene(describe_scene()), [0])
    ctx.clear(1, 0, 0)
    assert list(own.read()) == [255, 0, 0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"passes": [["lamp"]]}, "no mesh named 'lamp'"),
        ({"targets": {"target": adapter.TargetDescription(1, "target")}}, "whose map is a target too"),
        ({"meshes": {"big": adapter.MeshDescription(3, "colors", "matrices", "host")}}, "buffers hold 2"),
        ({"buffers": {"odd": adapter.BufferDescription(bytearray(5), "static")}}, "'odd' has 5 bytes"),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        Scene(describe_scene(**changes))


@pytest.mark.parametrize(
    "fields", [{"width": True}, {"width": float("inf")}, {"data": [0] * 4}, {"wrap": []}]
)
def test_python_values_that_are_no_size_word_or_buffer_are_refused(fields):
    with pytest.raises(TextureError, match=next(iter(fields))):
        Texture(SimpleNamespace(**{"width": 1, "height": 1} | fields))


@pytest.mark.parametrize(
    ("modules", "libraries"),
    [
        ("backends.texture, backends.counters, backends.scene", []),
        ("backends.targets.moderngl", ["OpenGL", "moderngl"]),
        ("backends.targets.wgpu", ["wgpu"]),
    ],
)
def test_a_module_loads_only_its_own_gpu_library(modules, libraries):
    script = f"import sys, {modules}; print(*sorted({{'OpenGL', 'moderngl', 'wgpu'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == libraries
