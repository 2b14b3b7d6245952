"""The engine for a moderngl context, with its buffers and render targets."""

from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from backends.gl import driver
from backends.gl.engine_textures import GL_FORMATS, GlTexture
from backends.gl.sprites import paint
from backends.renderer import built_once
from backends.resources.engine import KINDS, Engine
from backends.resources.layouts import BufferLayout, TargetLayout
from backends.resources.meshes import Drawn
from conformance.adapter import Bound

_DTYPES = {"rgba8unorm": "f1", "rgba16float": "f2"}
_VERTEX_SHADER = """#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }
"""
_COPY_SHADER = """#version 330
uniform sampler2D source;
out vec4 pixel;
void main() { pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }
"""


class GlBuffer:
    def __init__(self, ctx: moderngl.Context, layout: BufferLayout) -> None:
        self._buffer = ctx.buffer(reserve=layout.size)

    def write(self, offset: int, data: NDArray[np.uint8]) -> None:
        self._buffer.write(data, offset)

    def binding(self) -> Bound:
        return Bound(buffer=self._buffer)

    def release(self) -> None:
        self._buffer.release()


class GlRenderTarget:
    def __init__(self, ctx: moderngl.Context, layout: TargetLayout) -> None:
        self._ctx = ctx
        size, dtype = (layout.width, layout.height), _DTYPES[layout.format]
        self._texture = ctx.texture(size, 4, dtype=dtype)
        self._texture.filter = moderngl.NEAREST, moderngl.NEAREST
        samples = layout.samples if layout.samples > 1 else 0
        self._samples = ctx.renderbuffer(size, 4, samples, dtype) if samples else None
        self._depth = ctx.depth_renderbuffer(size, samples) if layout.depth else None
        self._framebuffer = ctx.framebuffer([self._samples or self._texture], self._depth)
        self._resolved = ctx.framebuffer([self._texture]) if samples else None
        self._framebuffer.clear()
        self._scope = ctx.scope(self._framebuffer, moderngl.NOTHING)

    def copy_from(self, texture: Bound) -> None:
        triangle, unit = built_once(self._ctx, _create_copy_triangle), self._ctx.default_texture_unit
        self._ctx.clear_samplers(unit, unit + 1)
        driver.active_texture(GL.GL_TEXTURE0 + unit)
        driver.bind_texture(GL.GL_TEXTURE_2D, getattr(texture.texture, "glo", texture.texture))
        with self._scope:
            triangle.render(vertices=3)
        if self._resolved:
            self._ctx.copy_framebuffer(self._resolved, self._framebuffer)

    def read(self) -> bytes:
        return bytes(self._texture.read())

    def paint(self, sprites: Sequence[Drawn], *, is_frame: bool) -> None:
        self._framebuffer.clear(alpha=1)
        with self._scope:
            paint(self._ctx, sprites, self._texture.size, is_flipped=not is_frame)

    def binding(self) -> Bound:
        return Bound(self._texture)

    def release(self) -> None:
        for part in (
            self._scope,
            self._framebuffer,
            self._resolved,
            self._samples,
            self._depth,
            self._texture,
        ):
            if part:
                part.release()


class ModernglEngine(Engine):
    """Its context must be current whenever it is called."""

    kinds = (*KINDS, *(format for format in GL_FORMATS if format != "rgba8unorm"))
    _texture_storage = GlTexture
    _buffer_storage = GlBuffer
    _target_storage = GlRenderTarget

    def lost(self) -> None:
        # Collected automatically, the lost objects would delete their namesakes in the new context.
        self._gpu.gc_mode = None
        super().lost()


def _create_copy_triangle(ctx: moderngl.Context) -> moderngl.VertexArray:
    program = ctx.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_COPY_SHADER)
    program["source"] = ctx.default_texture_unit
    return ctx.vertex_array(program, [])
