"""Draws sprites and meshes into the framebuffer of a moderngl context that is in use."""

from collections.abc import Sequence

import moderngl
from OpenGL import GL

from backends.gl import driver
from backends.renderer import built_once
from backends.resources.meshes import Drawn, placing

_SPRITE_SHADERS = (
    """#version 330
    uniform vec4 placing[2];
    out vec2 uv;
    void main() {
        vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
        uv = corner * placing[1].z;
        gl_Position = vec4(corner * placing[1].xy * placing[0].xy + placing[0].zw, 0, 1);
    }""",
    """#version 330
    uniform sampler2D map;
    in vec2 uv;
    out vec4 pixel;
    void main() { pixel = texture(map, uv); }""",
)
_MESH_SHADERS = (
    """#version 330
    uniform vec4 placing;
    in vec3 position, color, offset;
    out vec3 tint;
    void main() {
        tint = color;
        gl_Position = vec4((position + offset).xy * placing.xy + placing.zw, 0, 1);
    }""",
    """#version 330
    in vec3 tint;
    out vec4 pixel;
    void main() { pixel = vec4(tint, 1); }""",
)


def paint(
    ctx: moderngl.Context, sprites: Sequence[Drawn], size: tuple[int, int], *, is_flipped: bool
) -> None:
    ctx.clear_samplers(ctx.default_texture_unit, ctx.default_texture_unit + 1)
    for drawn in sprites:
        place = tuple(placing(drawn.sprite, *size, is_flipped=is_flipped))
        ctx.enable_only(moderngl.BLEND if drawn.sprite.translucent else moderngl.NOTHING)
        if drawn.sprite.mesh:
            _draw_mesh(ctx, drawn, place)
        else:
            _draw_quad(ctx, drawn, place)


def _draw_quad(ctx: moderngl.Context, drawn: Drawn, place: tuple[float, ...]) -> None:
    quad, texture = built_once(ctx, _create_quad), drawn.bound[0].texture
    ctx.blend_func = (
        moderngl.ONE if drawn.is_premultiplied else moderngl.SRC_ALPHA,
        moderngl.ONE_MINUS_SRC_ALPHA,
    )
    driver.active_texture(GL.GL_TEXTURE0 + ctx.default_texture_unit)
    driver.bind_texture(GL.GL_TEXTURE_2D, getattr(texture, "glo", texture))
    quad.program["placing"] = [place[:4], place[4:]]
    quad.render(moderngl.TRIANGLE_STRIP, vertices=4)


def _draw_mesh(ctx: moderngl.Context, drawn: Drawn, place: tuple[float, ...]) -> None:
    program, mesh = built_once(ctx, _create_mesh_program), drawn.sprite.mesh
    positions, colors, offsets, indices = (each.buffer for each in drawn.bound)
    attributes = [
        (positions, "3f", "position"),
        (colors, "3f1 x" if mesh.has_byte_colors else "3f", "color"),
        (offsets, "3f/i", "offset"),
    ]
    array = ctx.vertex_array(program, attributes, indices, mesh.index_bytes)
    program["placing"] = place[:4]
    array.render(vertices=mesh.indices, instances=mesh.instances)
    array.release()


def _create_quad(ctx: moderngl.Context) -> moderngl.VertexArray:
    program = ctx.program(*_SPRITE_SHADERS)
    program["map"] = ctx.default_texture_unit
    return ctx.vertex_array(program, [])


def _create_mesh_program(ctx: moderngl.Context) -> moderngl.Program:
    return ctx.program(*_MESH_SHADERS)
