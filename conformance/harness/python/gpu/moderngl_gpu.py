"""A moderngl context that the harness opens, and gives to a target."""

from functools import cached_property
from typing import Any, cast

import moderngl
import numpy as np

from conformance.adapter import Bound
from conformance.harness.python.gpu.gl_context import GlContext
from conformance.harness.python.gpu.gl_gpu import GlGpu
from conformance.harness.python.gpu.gl_reader import parameter, sampler_state
from conformance.harness.python.steps import Observation
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python.gl.queries import level_sizes

from OpenGL import GL  # isort: skip
from OpenGL.raw.GL.VERSION import GL_1_0 as raw  # isort: skip

MAX_PROBES = 12
MAX_ANISOTROPY = 0x84FE
VERTEX_SHADER = """#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"""
FRAGMENT_SHADER = f"""#version 330
uniform sampler2D map; uniform vec3 probes[{MAX_PROBES}]; out vec4 color;
void main() {{ vec3 probe = probes[int(gl_FragCoord.x)]; color = textureLod(map, probe.xy, probe.z); }}"""
PIXEL_STORE_DEFAULTS = {
    getattr(GL, f"GL_{direction}_{name}"): 4 if name == "ALIGNMENT" else 0
    for direction in ("PACK", "UNPACK")
    for name in (
        *("ALIGNMENT", "ROW_LENGTH", "IMAGE_HEIGHT", "SWAP_BYTES"),
        *("SKIP_PIXELS", "SKIP_ROWS", "SKIP_IMAGES"),
    )
}


class _Context(GlContext):
    @cached_property
    def probe(self) -> tuple[moderngl.VertexArray, moderngl.Framebuffer]:
        program = self.ctx.program(VERTEX_SHADER, FRAGMENT_SHADER)
        program["map"] = self.ctx.default_texture_unit
        return self.ctx.vertex_array(program, []), self.ctx.simple_framebuffer((MAX_PROBES, 1))


class ModernglGpu(GlGpu):
    _context: _Context | None = None

    @property
    def handle(self) -> Any:
        assert self._context
        return self._context.ctx

    def activate(self) -> None:
        self._context = self._context or _Context()
        self._context.activate()

    def open(self) -> None:
        if self._context:
            self._reset(self._context)
        self.activate()
        super().open()

    def discard(self) -> None:
        if self._context:
            self.lose()

    def lose(self) -> None:
        assert self._context
        # Or moderngl would delete the names of dropped objects in whichever context is current by then.
        self.handle.gc_mode = None
        self._context.close()
        self._context = None

    def finish(self) -> None:
        if self._context:
            self.handle.gc()
            self.handle.gc_mode = None

    def inspect(self, use: Bound, probes: list[list[float]], seen: Observation) -> None:
        self._raise_moderngl_error()
        # The unit that moderngl keeps for its own work, so that nothing of the target's is unbound.
        unit, sampler = self.handle.default_texture_unit, use.sampler
        use.texture.use(unit)
        sizes = level_sizes()
        format = GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, 0, GL.GL_TEXTURE_INTERNAL_FORMAT)
        seen.update(sizes=sizes, texels=[_read_level(level, *size) for level, size in enumerate(sizes)])
        sampler_name = sampler.glo if sampler else 0
        state = sampler_state(GL.GL_TEXTURE_2D, sampler_name)
        seen.update(
            state,
            wrap=state["wrap"][:2],
            anisotropy=parameter(GL.GL_TEXTURE_2D, sampler_name, MAX_ANISOTROPY),
            srgb=bool(format == GL.GL_SRGB8_ALPHA8),
            maxAnisotropy=self.handle.max_anisotropy,
        )
        if probes:
            if sampler:
                sampler.use(unit)
            seen["samples"] = self._sample(probes)
            GL.glBindSampler(unit, 0)

    def read_pictures(self, textures: list[Any], seen: Observation) -> None:
        self._raise_moderngl_error()
        seen["pictures"] = [texture.read().hex() for texture in textures]

    def _raise_moderngl_error(self) -> None:
        WATCHER.raise_deferred()
        if (error := self.handle.error) != "GL_NO_ERROR":
            raise moderngl.Error(error)

    def _sample(self, probes: list[list[float]]) -> str:
        assert self._context
        array, framebuffer = self._context.probe
        cast(moderngl.Uniform, array.program["probes"]).write(
            np.resize(np.array(probes, np.float32), (MAX_PROBES, 3))
        )
        with self.handle.scope(framebuffer, moderngl.NOTHING):
            array.render(vertices=3)
        return str(framebuffer.read((len(probes), 1), components=4).hex())

    def _reset(self, context: _Context) -> None:
        context.activate()
        context.forget_framebuffer()
        # PyOpenGL would raise them.
        self._take_errors()
        for name, value in PIXEL_STORE_DEFAULTS.items():
            GL.glPixelStorei(name, value)
        for target in (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
            GL.glBindBuffer(target, 0)
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_FRAMEBUFFER_SRGB):
            GL.glDisable(capability)
        self.handle.enable_only(moderngl.NOTHING)
        self.handle.clear_samplers()
        GL.glActiveTexture(GL.GL_TEXTURE0)


def _read_level(level: int, width: int, height: int) -> str:
    texels = np.empty(4 * width * height, np.uint8)
    raw.glGetTexImage(GL.GL_TEXTURE_2D, level, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    return texels.data.hex()
