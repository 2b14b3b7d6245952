"""The smallest programs that draw with a texture or a buffer."""

from functools import cached_property

import numpy as np
from vispy import gloo

INDEXED_VERTICES = 70_001
SAMPLERS = {"Texture2D": ("2D", "vec2"), "Texture3D": ("3D", "vec3"), "TextureCube": ("Cube", "vec3")}
# Whatever the attribute holds, the vertex is beyond the far plane.
HIDDEN = "attribute float place; void main() { gl_Position = vec4(place, 0, 2, 1); }"
PLAIN = "void main() { gl_FragColor = vec4(1); }"
SAMPLE = "uniform sampler{0} map;\nvoid main() {{ gl_FragColor = texture{0}(map, {1}(1)); }}"
COVER = "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }"
COPY = """#version 130
uniform sampler2D map;
void main() { gl_FragColor = texelFetch(map, ivec2(gl_FragCoord.xy), 0); }"""


class Painter:
    def __init__(self) -> None:
        self._samplers: dict[str, gloo.Program] = {}
        self._vertices = gloo.VertexBuffer(np.zeros(INDEXED_VERTICES, np.float32))

    @cached_property
    def _plain(self) -> gloo.Program:
        return gloo.Program(HIDDEN, PLAIN)

    @cached_property
    def _copier(self) -> gloo.Program:
        program = gloo.Program(COVER, COPY)
        program["corner"] = np.array([[-1, -1], [3, -1], [-1, 3]], np.float32)
        return program

    def draw_texture(self, texture: gloo.texture.BaseTexture) -> None:
        if (name := type(texture).__name__) not in self._samplers:
            self._samplers[name] = gloo.Program(HIDDEN, SAMPLE.format(*SAMPLERS[name]))
            self._samplers[name]["place"] = self._vertices
        _draw(self._samplers[name], "map", texture)

    def draw_vertices(self, vertices: gloo.VertexBuffer) -> None:
        _draw(self._plain, "place", vertices)

    def draw_indices(self, indices: gloo.IndexBuffer) -> None:
        _draw(self._plain, "place", self._vertices, indices)

    def copy(self, texture: gloo.texture.BaseTexture, framebuffer: gloo.FrameBuffer) -> None:
        height, width = framebuffer.shape
        with framebuffer:
            gloo.set_viewport(0, 0, width, height)
            _draw(self._copier, "map", texture)


def _draw(
    program: gloo.Program, variable: str, value: object, indices: "gloo.IndexBuffer | None" = None
) -> None:
    program[variable] = value
    try:
        program.draw("triangles", indices)
    finally:
        # A program keeps what it was given until that is unregistered.
        program[variable] = None
