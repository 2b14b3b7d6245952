"""Small real targets. FAULT, in the environment, picks how one departs from its plain design."""

import logging
import os
from types import SimpleNamespace

import numpy as np

FAULT = os.environ.get("FAULT")
KEPT = []


class Source:
    def __init__(self, width, height, color_space, filter, min_filter, wrap, mipmaps, data=None):
        vars(self).update({name: value for name, value in locals().items() if name != "self"})


class Texture:
    """Only the members that the cache profile needs."""

    def __init__(self, source):
        self.version, self.on_dispose, self.source = 0, [], source

    def __setattr__(self, name, value):
        vars(self)[name] = value
        if name == "source":
            assert type(value) is Source
            self.mark_dirty()

    def mark_dirty(self, region=None):
        self.version += 1

    def dispose(self):
        while self.on_dispose:
            self.on_dispose.pop()(self)


class CacheRenderer:
    def __init__(self, ctx):
        self.restore(ctx)

    def restore(self, ctx):
        self.ctx, self.stored = ctx, {}

    def use(self, texture):
        if texture not in self.stored:
            texture.on_dispose.append(self.free)
        self.free(texture)
        self.stored[texture] = self.upload(texture.source)
        return SimpleNamespace(texture=self.stored[texture])

    def upload(self, source):
        from OpenGL import GL

        stored_as = GL.GL_SRGB8_ALPHA8 if source.color_space == "srgb" else GL.GL_RGBA8
        made = self.ctx.texture((source.width, source.height), 4, source.data, internal_format=stored_as)
        if source.mipmaps:
            made.build_mipmaps()
        made.use(0)
        words = {"MIN_FILTER": source.min_filter, "MAG_FILTER": source.filter}
        for name, word in (words | dict.fromkeys(("WRAP_S", "WRAP_T", "WRAP_R"), source.wrap)).items():
            value = getattr(GL, "GL_" + word.upper().replace("-", "_"))
            GL.glTexParameteri(GL.GL_TEXTURE_2D, getattr(GL, f"GL_TEXTURE_{name}"), value)
        return made

    def free(self, texture):
        if FAULT == "keeps the data":
            KEPT.append(texture.source.data)
        if (storage := self.stored.pop(texture, None)) and FAULT != "frees nothing":
            storage.release()

    def dispose(self):
        for texture in list(self.stored):
            self.free(texture)


class CacheTarget:
    Texture, TextureSource, moderngl_renderer = Texture, Source, CacheRenderer


class Resource:
    def __init__(self, description):
        self.description, self.storage = description, None


class Engine:
    """It uploads at each draw. A subclass has `draw`, and `free` for its storage."""

    def __init__(self, gpu):
        self.gpu, self.resources = gpu, set()

    def create(self, description):
        self.resources.add(resource := Resource(description))
        return resource

    def announce(self, resource, change):
        """The next draw reads the array again."""

    def dispose(self, resource):
        self.resources.remove(resource)
        self.free(resource)
        if FAULT == "keeps the resource":
            resource.description = None
            KEPT.append(resource)
        elif FAULT == "keeps a slice":
            KEPT.append(resource.description.data[0][:1])

    def close(self):
        for resource in self.resources:
            self.free(resource)


class RawGlEngine(Engine):
    def draw(self, resource, through):
        self.free(resource)
        texture, name = resource.description, int(GL.glGenTextures(1))
        if FAULT == "checks its state" and KEPT:
            assert KEPT.pop() == gl_state()
        GL.glBindTexture(GL.GL_TEXTURE_2D, name)
        GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, 0)
        GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, 0)
        size, pixels = (texture.width, texture.height), (GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
        if FAULT == "allocates unseen":
            GL.glTextureStorage2D(name, 1, GL.GL_RGBA8, *size)
        else:
            glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, *size, 0, *pixels, texture.data[0])
        if FAULT != "is incomplete":
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_NEAREST)
        resource.storage = name
        if FAULT == "checks its state":
            self.leave_awkward_state()
        elif FAULT == "frees at once":
            self.free(resource)
        return {"binds nothing": SimpleNamespace(), "returns nothing": None}.get(
            FAULT, SimpleNamespace(texture=name)
        )

    def announce(self, resource, change):
        if FAULT == "leaves an error":
            self.gpu.enable_direct(0xDEAD)

    def leave_awkward_state(self):
        buffer, array, sampler = GL.glGenBuffers(1), GL.glGenVertexArrays(1), GL.glGenSamplers(1)
        for target in (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER, GL.GL_COPY_READ_BUFFER):
            GL.glBindBuffer(target, buffer)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer)
        GL.glBindVertexArray(array)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
        GL.glBindSampler(self.gpu.default_texture_unit, sampler)
        for name in (GL.GL_PACK_ROW_LENGTH, GL.GL_PACK_SKIP_ROWS, GL.GL_UNPACK_ROW_LENGTH):
            GL.glPixelStorei(name, 7)
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_BLEND, GL.GL_FRAMEBUFFER_SRGB):
            GL.glEnable(capability)
        GL.glScissor(0, 0, 0, 0)
        GL.glActiveTexture(GL.GL_TEXTURE0 + self.gpu.default_texture_unit)
        KEPT.append(gl_state())

    def lost(self):
        assert not EGL.eglGetCurrentContext()
        for resource in self.resources:
            resource.storage = None

    def restore(self, gpu):
        assert gpu is not self.gpu
        self.gpu = gpu

    def free(self, resource):
        if resource.storage and FAULT not in ("frees nothing", "checks its state"):
            glDeleteTextures([resource.storage])
        resource.storage = None


def gl_state():
    names = """ACTIVE_TEXTURE TEXTURE_BINDING_2D SAMPLER_BINDING CURRENT_PROGRAM VERTEX_ARRAY_BINDING
    DRAW_FRAMEBUFFER_BINDING READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING TRANSFORM_FEEDBACK_BUFFER_BINDING
    PIXEL_PACK_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING PACK_ROW_LENGTH UNPACK_ROW_LENGTH PACK_ALIGNMENT"""
    numbers = [int(GL.glGetIntegerv(getattr(GL, f"GL_{name}"))) for name in names.split()]
    return numbers, GL.glIsEnabled(GL.GL_RASTERIZER_DISCARD), GL.glIsEnabled(GL.GL_SCISSOR_TEST)


class RawGlTarget:
    kinds = ("loss", "shared-sources")
    moderngl_engine = RawGlEngine

    def __init__(self):
        # As `from OpenGL.GL import *` would: before the harness has started to watch.
        global EGL, GL, glDeleteTextures, glTexImage2D
        os.environ["PYOPENGL_PLATFORM"] = "egl"
        from OpenGL import EGL, GL
        from OpenGL.GL import glDeleteTextures, glTexImage2D


WGSL = """
@group(0) @binding(0) var map: texture_2d<f32>;
@group(0) @binding(1) var<uniform> tint: vec4f;
@vertex fn place() -> @builtin(position) vec4f { return vec4f(0); }
@fragment fn shade() -> @location(0) vec4f { return textureLoad(map, vec2(0), 0) * tint; }
"""


class DrawingEngine(Engine):
    """It returns nothing from `draw`, and frees storage only by dropping it."""

    def __init__(self, device):
        super().__init__(device)
        bindings = {"texture": {}}, {"buffer": {"has_dynamic_offset": True}}
        self.layout = device.create_bind_group_layout(
            entries=[{"binding": at, "visibility": "FRAGMENT", **each} for at, each in enumerate(bindings)]
        )
        module = device.create_shader_module(code=WGSL)
        self.pipeline = device.create_render_pipeline(
            layout=device.create_pipeline_layout(bind_group_layouts=[self.layout]),
            vertex={"module": module},
            fragment={"module": module, "targets": [{"format": "rgba8unorm"}]},
        )
        self.screen = self.texture(1, 1)

    def texture(self, width, height):
        usage = "TEXTURE_BINDING|COPY_DST|COPY_SRC|RENDER_ATTACHMENT"
        return self.gpu.create_texture(size=(width, height, 1), format="rgba8unorm", usage=usage)

    def draw(self, resource, through):
        device, it = self.gpu, resource.description
        is_texture = it.type == "texture"
        texture = resource.storage = self.texture(it.width, it.height) if is_texture else self.texture(1, 1)
        data = np.zeros(16, np.uint8) if is_texture else it.data
        buffer = device.create_buffer_with_data(
            data=bytes(512) + data.tobytes(), usage="UNIFORM|VERTEX|INDEX"
        )

        def upload():
            layout = {"bytes_per_row": 4 * it.width}
            device.queue.write_texture({"texture": texture}, it.data[0], layout, texture.size)

        if is_texture and FAULT != "uploads too late":
            upload()
        if is_texture or it.role == "uniform":
            tint, moved = {"buffer": buffer, "offset": 256, "size": 16}, 256
        else:
            tint, moved = {"buffer": device.create_buffer(size=16, usage="UNIFORM")}, 0
        entries = [{"binding": 0, "resource": texture.create_view()}, {"binding": 1, "resource": tint}]
        encoder = device.create_command_encoder()
        screen = {"view": self.screen.create_view(), "load_op": "clear", "store_op": "store"}
        render = encoder.begin_render_pass(color_attachments=[screen])
        render.set_pipeline(self.pipeline)
        render.set_bind_group(0, device.create_bind_group(layout=self.layout, entries=entries), [moved])
        if not is_texture and it.role == "vertex":
            render.set_vertex_buffer(0, buffer, 512)
        elif not is_texture and it.role == "index":
            render.set_index_buffer(buffer, "uint16", offset=512)
        render.draw(3)
        render.end()
        if FAULT == "destroys before submitting":
            texture.destroy()
        if FAULT != "submits nothing":
            device.queue.submit([encoder.finish()])
        if FAULT == "uploads too late":
            upload()
        elif FAULT == "destroys after submitting":
            texture.destroy()

    def announce(self, resource, change):
        if FAULT == "leaves an error":
            logging.getLogger("wgpu").error("Validation Error")

    def free(self, resource):
        if FAULT == "leaves it to the collector":
            cycle = [resource.storage]
            cycle.append(cycle)
        resource.storage = None


class DrawingTarget:
    kinds = {"wgpu": ["vertex-buffers", "index-buffers", "uniform-buffers"], "webgl": ["cube"]}  # noqa: RUF012
    wgpu_engine = DrawingEngine
