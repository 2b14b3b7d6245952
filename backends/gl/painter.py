"""Draws the scene of the `frame` profile on a moderngl context."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import moderngl
from OpenGL import GL

from backends.frame import InstancedDraw, viewport_width
from backends.renderer import built_once
from conformance.adapter import Image

_BC1 = 0x83F1  # COMPRESSED_RGBA_S3TC_DXT1_EXT
_SHARED_BINDING = 0
_MATERIAL_BINDING = 1
_VERTEX_SHADER = """
in vec4 color;
in mat4 matrix;
out float column;
flat out vec4 instance_color;

void main() {
    vec4 corner = vec4(4 * (gl_VertexID & 1), (gl_VertexID & 2) - 1, 0, 1);
    vec4 placed = matrix * corner;
    gl_Position = vec4(2.0 * placed.x / float(WIDTH) - 1.0, placed.y, 0, 1);
    column = corner.x;
    instance_color = color;
}
"""
_FRAGMENT_SHADER = """#version 330
layout(std140) uniform Shared { vec4 shared_color; };
layout(std140) uniform Material { vec4 material_color; };
uniform sampler2D map;
in float column;
flat in vec4 instance_color;
out vec4 pixel;

void main() {
    vec4 columns[4] = vec4[](instance_color, shared_color, material_color, texelFetch(map, ivec2(0), 0));
    pixel = columns[clamp(int(column), 0, 3)];
}
"""

Owned = TypeVar("Owned")


class ModernglPainter:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._owned: list[Any] = []
        self._framebuffers: dict[moderngl.Texture, moderngl.Framebuffer] = {}
        self._vertex_arrays: dict[tuple[object, object], moderngl.VertexArray] = {}

    def create_buffer(self, size: int) -> moderngl.Buffer:
        return self._own(self._ctx.buffer(reserve=size))

    def write_buffer(self, buffer: moderngl.Buffer, offset: int, data: memoryview) -> None:
        buffer.write(data, offset)

    def create_texture(self, width: int, height: int) -> moderngl.Texture:
        return self._own(self._ctx.texture((width, height), 4))

    def write_texture(self, texture: moderngl.Texture, image: Image) -> None:
        texture.write(image.data)

    def upload_atlas(self, image: Image) -> moderngl.Texture:
        texture = self._own(self._ctx.texture((image.width, image.height), 4, internal_format=_BC1))
        texture.use(self._ctx.default_texture_unit)
        # PyOpenGL's public function, so that tools which watch uploads see this one.
        # It works out imageSize itself, although its type stub asks for one.
        upload: Any = GL.glCompressedTexSubImage2D
        upload(GL.GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, _BC1, bytes(image.data))
        return texture

    def draw(self, texture: moderngl.Texture, draws: Sequence[InstancedDraw]) -> None:
        program = built_once(self._ctx, _create_program, viewport_width(texture.width))
        blank = built_once(self._ctx, _create_blank_texture)
        self._ctx.enable_only(moderngl.NOTHING)
        self._ctx.clear_samplers(0, 1)
        with _drawing_to(self._ctx, self._framebuffer(texture)):
            for draw in draws:
                draw.shared.bind_to_uniform_block(_SHARED_BINDING)
                draw.material.bind_to_uniform_block(_MATERIAL_BINDING)
                (draw.map or blank).use(0)
                self._vertex_array(program, draw).render(moderngl.TRIANGLE_STRIP, 4, instances=draw.count)

    def release(self) -> None:
        self._framebuffers.clear()
        self._vertex_arrays.clear()
        while self._owned:
            self._owned.pop().release()

    def _own(self, resource: Owned) -> Owned:
        self._owned.append(resource)
        return resource

    def _framebuffer(self, texture: moderngl.Texture) -> moderngl.Framebuffer:
        if texture not in self._framebuffers:
            self._framebuffers[texture] = self._own(self._ctx.framebuffer([texture]))
            self._framebuffers[texture].viewport = (0, 0, viewport_width(texture.width), texture.height)
        return self._framebuffers[texture]

    def _vertex_array(self, program: moderngl.Program, draw: InstancedDraw) -> moderngl.VertexArray:
        key = (draw.colors, draw.matrices)
        if key not in self._vertex_arrays:
            content = [(draw.colors, "4f1/i", "color"), (draw.matrices, "16f/i", "matrix")]
            self._vertex_arrays[key] = self._own(self._ctx.vertex_array(program, content))
        return self._vertex_arrays[key]


@contextmanager
def _drawing_to(ctx: moderngl.Context, framebuffer: moderngl.Framebuffer) -> Iterator[None]:
    """Binds and clears `framebuffer`. It must not stay bound: moderngl would rebind it after its release."""
    previous = ctx.fbo
    if previous is None or isinstance(previous.mglo, moderngl.InvalidObject):
        previous = built_once(ctx, _create_idle_framebuffer)
    framebuffer.use()
    try:
        framebuffer.clear()
        yield
    finally:
        previous.use()


def _create_idle_framebuffer(ctx: moderngl.Context) -> moderngl.Framebuffer:
    """A headless context has no screen to go back to."""
    return ctx.simple_framebuffer((1, 1))


def _create_blank_texture(ctx: moderngl.Context) -> moderngl.Texture:
    texture = ctx.texture((1, 1), 4)
    framebuffer = ctx.framebuffer([texture])
    framebuffer.clear()
    framebuffer.release()
    return texture


def _create_program(ctx: moderngl.Context, width: int) -> moderngl.Program:
    vertex_shader = f"#version 330\n#define WIDTH {width}{_VERTEX_SHADER}"
    program = ctx.program(vertex_shader=vertex_shader, fragment_shader=_FRAGMENT_SHADER)
    for name, binding in (("Shared", _SHARED_BINDING), ("Material", _MATERIAL_BINDING)):
        cast(moderngl.UniformBlock, program[name]).binding = binding
    return program
