"""Watches uploads and draws made through moderngl and PyOpenGL. Importing it installs the watch."""

from typing import Any

import moderngl

from conformance.harness.python import gl_context  # noqa: F401 (chooses PyOpenGL's platform)
from conformance.harness.python.traffic import Traffic, watch

from OpenGL import GL  # isort: skip

TEXEL_BYTES = 4
BC1_TEXELS_PER_BYTE = 2


@watch(moderngl.Context, "buffer")
@watch(moderngl.Buffer, "write", "write_chunks")
def _buffer_write(traffic: Traffic, receiver: Any, data: Any = None, *_: Any, **__: Any) -> None:
    if data is not None:
        traffic.to_buffer(data)


@watch(moderngl.Uniform, "write")
def _uniform_write(traffic: Traffic, uniform: Any, data: Any) -> None:
    traffic.to_buffer(data, "uniform")


@watch(moderngl.Context, "texture")
def _new_texture(
    traffic: Traffic, ctx: Any, size: Any, components: int, data: Any = None, *_: Any, **__: Any
) -> None:
    if data is not None:
        traffic.to_texture(size, 0, size[0] * size[1] * TEXEL_BYTES)


@watch(moderngl.Texture, "write")
def _texture_write(
    traffic: Traffic, texture: Any, data: Any, viewport: Any = None, level: int = 0, *_: Any, **__: Any
) -> None:
    width, height = (viewport or texture.size)[-2:]
    traffic.to_texture(texture.size, level, width * height * TEXEL_BYTES)


@watch(moderngl.VertexArray, "render")
def _draw(
    traffic: Traffic, array: Any, mode: Any = None, vertices: int = -1, first: int = 0, instances: int = -1
) -> None:
    traffic.draws.append(
        {"size": list(array.ctx.fbo.size), "instances": array.instances if instances < 0 else instances}
    )


@watch(GL, "glBufferData", "glBufferSubData")
def _raw_buffer_write(traffic: Traffic, target: int, *args: Any) -> None:
    for data in args:
        if data is not None and not isinstance(data, int):
            traffic.to_buffer(data)


@watch(GL, "glTexImage2D")
def _raw_define(
    traffic: Traffic, target: int, level: int, format: int, width: int, height: int, *rest: Any
) -> None:
    traffic.has_allocated |= level == 0
    if rest[-1] is not None or GL.glGetIntegerv(GL.GL_PIXEL_UNPACK_BUFFER_BINDING):
        traffic.to_texture((width, height), level, width * height * TEXEL_BYTES)


@watch(GL, "glTexSubImage2D")
def _raw_write(
    traffic: Traffic, target: int, level: int, x: int, y: int, width: int, height: int, *_: Any
) -> None:
    traffic.to_texture(level_size(0), level, width * height * TEXEL_BYTES)


@watch(GL, "glCompressedTexImage2D")
def _raw_define_blocks(
    traffic: Traffic, target: int, level: int, format: int, width: int, height: int, *_: Any
) -> None:
    traffic.to_texture((width, height), level, width * height // BC1_TEXELS_PER_BYTE)


@watch(GL, "glCompressedTexSubImage2D")
def _raw_write_blocks(
    traffic: Traffic, target: int, level: int, x: int, y: int, width: int, height: int, *_: Any
) -> None:
    traffic.to_texture(level_size(0), level, width * height // BC1_TEXELS_PER_BYTE)


def level_size(level: int) -> list[int]:
    """Of the bound texture; zeros if it has no such level."""
    return [
        int(GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, level, side))
        for side in (GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT)
    ]
