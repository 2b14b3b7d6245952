"""The watcher's inventory, on real moderngl contexts and wgpu devices."""

import gc
import os
import weakref

import moderngl
import pytest
import wgpu

from conformance.observe.python.events import Listener
from conformance.observe.python.gl.watcher import GlWatcher
from conformance.observe.python.resources import State
from conformance.observe.python.watcher import Watcher
from conformance.observe.python.webgpu.commands import WgpuCommands

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")


class Log(Listener):
    wants_inputs = True

    def __init__(self):
        self.resources, self.draws = [], []

    def made(self, resource):
        self.resources.append(resource)

    def draw_recorded(self, draw):
        self.draws.append({each.label: each.state for each in draw.bound})

    def lost_track(self, error=None):
        raise AssertionError("a call was not followed") from error


@pytest.fixture
def watcher():
    with Watcher(Log()) as watcher:
        GlWatcher(watcher)
        WgpuCommands(watcher, names_buffers=False)
        yield watcher


@pytest.fixture
def context(watcher):
    with moderngl.create_context(standalone=True, backend="egl") as made:
        yield made
    made.release()


@pytest.fixture
def device(watcher):
    return wgpu.gpu.request_adapter_sync().request_device_sync()


def states(watcher):
    return [resource.state for resource in watcher.listener.resources]


def mipmapped(texture, **levels):
    texture.build_mipmaps(**levels)
    return texture


def orphaned(buffer, size):
    buffer.orphan(size)
    return buffer


GL_SIZES = {
    "buffer": (lambda gl: gl.buffer(reserve="1KB"), 1024),
    "orphaned buffer": (lambda gl: orphaned(gl.buffer(bytes(8)), 24), 24),
    "half floats": (lambda gl: gl.texture((5, 3), 2, dtype="f2"), 60),
    "all levels": (lambda gl: mipmapped(gl.texture((8, 2), 4)), 64 + 16 + 8 + 4),
    "two levels": (lambda gl: mipmapped(gl.texture((8, 2), 4), max_level=1), 64 + 16),
    "compressed": (lambda gl: gl.texture((8, 8), 4, internal_format=0x83F1), 32),
    "layers": (lambda gl: mipmapped(gl.texture_array((2, 2, 3), 1)), 12 + 3),
    "volume": (lambda gl: mipmapped(gl.texture3d((2, 2, 4), 1)), 16 + 2 + 1),
    "cube": (lambda gl: gl.texture_cube((2, 2), 4), 96),
    "multisampled renderbuffer": (lambda gl: gl.renderbuffer((2, 2), samples=4), 64),
    "depth renderbuffer": (lambda gl: gl.depth_renderbuffer((2, 2)), 16),
}


@pytest.mark.parametrize("name", GL_SIZES)
def test_a_gl_object_has_its_size_until_it_is_released(watcher, context, name):
    make, size = GL_SIZES[name]
    made = make(context)
    assert watcher.live(context) == (1, size)
    made.release()
    assert (watcher.live(context), states(watcher)) == ((0, 0), [State.RELEASED])


@pytest.mark.parametrize(
    ("descriptor", "size"),
    [
        ({"size": (8, 2, 3), "format": "rgba8unorm", "mip_level_count": 2}, 3 * (64 + 16)),
        ({"size": (2, 2, 4), "format": "r8unorm", "mip_level_count": 3, "dimension": "3d"}, 16 + 2 + 1),
        ({"size": (2, 2, 1), "format": "depth32float", "sample_count": 4, "usage": "RENDER_ATTACHMENT"}, 64),
    ],
)
def test_a_wgpu_texture_has_its_size_until_it_is_destroyed(watcher, device, descriptor, size):
    texture = device.create_texture(**{"usage": "COPY_DST", **descriptor})
    assert watcher.live(device) == (1, size)
    texture.destroy()
    assert (watcher.live(device), states(watcher)) == ((0, 0), [State.RELEASED])


@pytest.mark.parametrize(
    ("mode", "at_once", "after_gc"), [(None, 1, 1), ("context_gc", 1, 0), ("auto", 0, 0)]
)
def test_a_dropped_gl_texture_is_freed_when_the_driver_frees_it(watcher, context, mode, at_once, after_gc):
    from OpenGL import GL

    context.gc_mode = mode
    texture = context.texture((1, 1), 4)
    texture.use(0)
    name, reference = texture.glo, weakref.ref(texture)
    del texture
    assert reference() is None
    assert watcher.live(context)[0] == GL.glIsTexture(name) == at_once
    context.gc()
    assert watcher.live(context)[0] == GL.glIsTexture(name) == after_gc


def test_pyopengl_makes_resizes_and_deletes_storage(watcher, context):
    from OpenGL import GL

    texture, buffer = GL.glGenTextures(1), GL.glGenBuffers(1)
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
    GL.glBufferData(GL.GL_ARRAY_BUFFER, bytes(100), GL.GL_STATIC_DRAW)
    for side in (2, 4):
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RG8, side, side, 0, GL.GL_RG, GL.GL_UNSIGNED_BYTE, None)
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    assert watcher.live(context) == (2, 100 + 32 + 8 + 2)
    GL.glDeleteTextures([texture])
    GL.glDeleteBuffers(1, [buffer])
    assert watcher.live(context) == (0, 0)


def test_storage_is_lost_with_its_own_context_or_device(watcher, device, context):
    kept = context.buffer(reserve=4), device.create_buffer(size=8, usage="UNIFORM")
    device.destroy()
    assert (watcher.live(context), watcher.live(device)) == ((1, kept[0].size), (0, 0))
    other = moderngl.create_context(standalone=True, backend="egl")
    other.buffer(reserve=4)
    other.release()
    assert states(watcher) == [State.LIVE, State.LOST, State.LOST]


def test_a_gl_draw_names_the_freed_texture_that_it_had_bound(watcher, context):
    program = context.program(
        "#version 330\nvoid main() { gl_Position = vec4(0); }",
        "#version 330\nuniform sampler2D map; out vec4 c; void main() { c = texture(map, vec2(0)); }",
    )
    sampled, unused, target = textures = [context.texture((1, 1), 4) for _ in range(3)]
    for texture, label in zip(textures, ("sampled", "unused", "target"), strict=True):
        texture.label = label
    context.framebuffer(target).use()
    sampled.use(0)
    unused.use(1)
    sampled.release()
    context.vertex_array(program, []).render(vertices=3)
    assert watcher.listener.draws == [{"sampled": State.RELEASED, "target": State.LIVE}]


def test_a_bind_group_keeps_a_dropped_wgpu_buffer_and_the_watcher_does_not(watcher, device):
    module = device.create_shader_module(
        code="""@group(0) @binding(0) var<uniform> color: vec4f;
        @vertex fn v() -> @builtin(position) vec4f { return vec4f(0); }
        @fragment fn f() -> @location(0) vec4f { return color; }"""
    )
    fragment = {"module": module, "targets": [{"format": "rgba8unorm"}]}
    pipeline = device.create_render_pipeline(layout="auto", vertex={"module": module}, fragment=fragment)
    target = device.create_texture(label="target", size=(1, 1, 1), format="rgba8unorm", usage=0x10)

    def draw():
        buffer = device.create_buffer(label="color", size=16, usage="UNIFORM")
        reference, layout = weakref.ref(buffer), pipeline.get_bind_group_layout(0)
        group = device.create_bind_group(layout=layout, entries=[{"binding": 0, "resource": buffer}])
        del buffer
        assert reference() is None
        encoder = device.create_command_encoder()
        attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
        render_pass = encoder.begin_render_pass(color_attachments=[attachment])
        render_pass.set_pipeline(pipeline)
        render_pass.set_bind_group(0, group)
        render_pass.draw(3)
        render_pass.end()
        device.queue.submit([encoder.finish()])

    draw()
    gc.collect()
    assert watcher.listener.draws == [{"color": State.LIVE, "target": State.LIVE}]
    assert (watcher.live(device), states(watcher)) == ((1, 4), [State.LIVE, State.COLLECTED])


def test_pyopengl_makes_every_shape_of_storage(watcher, context):
    from OpenGL import GL

    cube, volume, blocks = textures = GL.glGenTextures(3)
    GL.glBindTexture(GL.GL_TEXTURE_CUBE_MAP, cube)
    GL.glTexStorage2D(GL.GL_TEXTURE_CUBE_MAP, 2, GL.GL_R8, 2, 2)
    GL.glBindTexture(GL.GL_TEXTURE_3D, volume)
    GL.glTexImage3D(GL.GL_TEXTURE_3D, 0, GL.GL_R32F, 3, 2, 2, 0, GL.GL_RED, GL.GL_FLOAT, None)
    GL.glBindTexture(GL.GL_TEXTURE_2D, blocks)
    GL.glCompressedTexImage2D(GL.GL_TEXTURE_2D, 0, 0x83F1, 8, 4, 0, bytes(16))
    GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer := GL.glGenRenderbuffers(1))
    GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, 4, GL.GL_RGBA8, 2, 2)
    assert [each.size for each in watcher.listener.resources] == [6 * 5, 48, 16, 64]
    GL.glDeleteTextures(textures)
    GL.glDeleteRenderbuffers(1, [renderbuffer])
    assert watcher.live(context) == (0, 0)


def test_an_external_texture_is_counted_once_and_releasing_it_frees_nothing(watcher, context):
    from OpenGL import GL

    GL.glBindTexture(GL.GL_TEXTURE_2D, name := int(GL.glGenTextures(1)))
    GL.glTexStorage2D(GL.GL_TEXTURE_2D, 1, GL.GL_RGBA8, 1, 1)
    external = context.external_texture(name, (1, 1), 4, 0, "f1")
    external.use(0)
    external.release()
    assert GL.glIsTexture(name)
    assert states(watcher) == [State.LIVE]


def test_a_gl_draw_does_not_name_a_freed_texture_that_pyopengl_has_replaced(watcher, context):
    from OpenGL import GL

    program = context.program(
        "#version 330\nvoid main() { gl_Position = vec4(0); }",
        "#version 330\nuniform sampler2D map; out vec4 c; void main() { c = texture(map, vec2(0)); }",
    )
    old, new, target = (context.texture((1, 1), 4) for _ in range(3))
    old.label = "old"
    context.framebuffer(target).use()
    old.use(0)
    old.release()
    GL.glBindTexture(GL.GL_TEXTURE_2D, new.glo)
    context.vertex_array(program, []).render(vertices=3)
    assert watcher.listener.draws == [{"": State.LIVE}]
