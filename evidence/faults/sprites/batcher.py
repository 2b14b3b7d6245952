"""Draws many quads in one call, for as long as they blend alike and their pages fit the texture slots."""

from collections.abc import Sequence

import moderngl
import numpy as np

from backends.renderer import built_once
from evidence.faults.sprites.pages import Page

SLOTS, FLOATS_IN_A_QUAD = 8, 10
_VERTEX_SHADER = """#version 330
uniform vec2 frame;
in vec4 corners, coordinates;
in vec2 source;
out vec3 uv;
flat out int slot;
void main() {
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
    uv = vec3(mix(coordinates.xy, coordinates.zw, corner), source.x);
    slot = int(source.y);
    gl_Position = vec4((mix(corners.xy, corners.zw, corner) / frame * 2 - 1) * vec2(1, -1), 0, 1);
}"""

Blend = tuple[int, int] | None


class Batcher:
    capacity = 1024
    sampler, coordinates = "sampler2D", "uv.xy"

    def __init__(self, ctx: moderngl.Context) -> None:
        self._ctx, self._program = ctx, built_once(ctx, self._create_program)
        self._buffer = ctx.buffer(reserve=4 * FLOATS_IN_A_QUAD * self.capacity)
        layout = self._buffer, "4f 4f 2f/i", "corners", "coordinates", "source"
        self._array = ctx.vertex_array(self._program, [layout])
        self._quads: list[Sequence[float]] = []
        self._slots: list[Page] = []
        self._blend: Blend = None

    def begin(self, width: int, height: int) -> None:
        self._program["frame"] = width, height

    def add(self, page: Page, quad: Sequence[float], blend: Blend) -> None:
        """A quad has two corners, their texture coordinates, and a layer."""
        if self._ends_the_batch(page, blend):
            self.flush()
        self._blend = blend
        slot = self._slot_of(page)
        self._quads.append((*quad, slot))

    def flush(self) -> None:
        if self._quads:
            self._bind()
            self._buffer.write(np.array(self._quads, np.float32))
            self._array.render(moderngl.TRIANGLE_STRIP, vertices=4, instances=len(self._quads))
        self._quads, self._slots = [], []

    def release(self) -> None:
        self._array.release()
        self._buffer.release()

    def _ends_the_batch(self, page: Page, blend: Blend) -> bool:
        has_a_slot = page in self._slots or len(self._slots) < SLOTS
        return blend != self._blend or len(self._quads) == self.capacity or not has_a_slot

    def _slot_of(self, page: Page) -> int:
        if page not in self._slots:
            self._slots.append(page)
        return self._slots.index(page)

    def _bind(self) -> None:
        self._ctx.enable_only(moderngl.BLEND if self._blend else moderngl.NOTHING)
        if self._blend:
            self._ctx.blend_func = self._blend
        for slot, page in enumerate(self._slots):
            page.texture.use(slot)

    @classmethod
    def _create_program(cls, ctx: moderngl.Context) -> moderngl.Program:
        cases = (f"if (slot == {n}) pixel = texture(pages[{n}], {cls.coordinates});" for n in range(SLOTS))
        fragment_shader = f"""#version 330
            uniform {cls.sampler} pages[{SLOTS}];
            in vec3 uv;
            flat in int slot;
            out vec4 pixel;
            void main() {{ {" ".join(cases)} }}"""
        program = ctx.program(_VERTEX_SHADER, fragment_shader)
        program["pages"] = list(range(SLOTS))
        return program
