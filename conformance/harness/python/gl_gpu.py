"""A watched GL context, and what can be read back from it."""

from functools import cached_property
from typing import Any

import moderngl
import numpy as np

from conformance.harness.python.gl_context import GlContext
from conformance.harness.python.steps import Observation
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python.gl_queries import level_sizes

from OpenGL import GL  # isort: skip
from OpenGL.raw.GL.VERSION import GL_1_0 as raw  # isort: skip

MAX_PROBES = 12
MAX_ANISOTROPY = 0x84FE
WORDS = {
    0x2600: "nearest",
    0x2601: "linear",
    0x2700: "nearest-mipmap-nearest",
    0x2701: "linear-mipmap-nearest",
    0x2702: "nearest-mipmap-linear",
    0x2703: "linear-mipmap-linear",
    0x812F: "clamp-to-edge",
    0x2901: "repeat",
    0x8370: "mirrored-repeat",
}
WRAP_AXES = (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T, GL.GL_TEXTURE_WRAP_R)
UNPACK_STATE = (GL.GL_UNPACK_ROW_LENGTH, GL.GL_UNPACK_SKIP_ROWS, GL.GL_UNPACK_SKIP_PIXELS)
VERTEX_SHADER = """#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"""
FRAGMENT_SHADER = f"""#version 330
uniform sampler2D map; uniform vec3 probes[{MAX_PROBES}]; out vec4 color;
void main() {{ vec3 probe = probes[int(gl_FragCoord.x)]; color = textureLod(map, probe.xy, probe.z); }}"""

WATCHER.watch_gl(direct_calls=True)


class _Context(GlContext):
    @cached_property
    def probe(self) -> tuple[Any, Any]:
        program = self.ctx.program(VERTEX_SHADER, FRAGMENT_SHADER)
        program["map"] = self.ctx.default_texture_unit
        return self.ctx.vertex_array(program, []), self.ctx.simple_framebuffer((MAX_PROBES, 1))


class GlGpu:
    def __init__(self) -> None:
        self._context = _Context()
        self.driver = self._context.driver

    @property
    def handle(self) -> Any:
        return self._context.ctx

    def activate(self) -> None:
        self._context.activate()

    def reset(self) -> None:
        self._context.forget_framebuffer()
        while self.handle.error != "GL_NO_ERROR":
            pass
        for name in UNPACK_STATE:
            GL.glPixelStorei(name, 0)

    def lose(self) -> None:
        self._context.close()
        self._context = _Context()

    def flush(self) -> None:
        """GL reads back at once."""

    def inspect(self, use: Any, probes: list[list[float]], seen: Observation) -> None:
        self._raise_pending_error()
        # The unit that moderngl keeps for its own work, so that nothing of the target's is unbound.
        unit, sampler = self.handle.default_texture_unit, getattr(use, "sampler", None)
        use.texture.use(unit)
        sizes = level_sizes()
        format = GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, 0, GL.GL_TEXTURE_INTERNAL_FORMAT)
        seen.update(sizes=sizes, texels=[_read_level(level, *size) for level, size in enumerate(sizes)])
        sampler_name = sampler.glo if sampler else 0
        state = sampler_state(GL.GL_TEXTURE_2D, sampler_name)
        seen.update(
            state,
            wrap=state["wrap"][:2],
            anisotropy=_parameter(GL.GL_TEXTURE_2D, sampler_name, MAX_ANISOTROPY),
            srgb=bool(format == GL.GL_SRGB8_ALPHA8),
            maxAnisotropy=self.handle.max_anisotropy,
        )
        if probes:
            if sampler:
                sampler.use(unit)
            seen["samples"] = self._sample(probes)
            GL.glBindSampler(unit, 0)

    def read_pictures(self, textures: list[Any], seen: Observation) -> None:
        self._raise_pending_error()
        seen["pictures"] = [texture.read().hex() for texture in textures]

    def _raise_pending_error(self) -> None:
        WATCHER.raise_deferred()
        if (error := self.handle.error) != "GL_NO_ERROR":
            raise moderngl.Error(error)

    def _sample(self, probes: list[list[float]]) -> str:
        array, framebuffer = self._context.probe
        array.program["probes"].write(np.resize(np.array(probes, np.float32), (MAX_PROBES, 3)))
        with self.handle.scope(framebuffer, moderngl.NOTHING):
            array.render(vertices=3)
        return str(framebuffer.read((len(probes), 1), components=4).hex())


def _read_level(level: int, width: int, height: int) -> str:
    texels = np.empty(4 * width * height, np.uint8)
    raw.glGetTexImage(GL.GL_TEXTURE_2D, level, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    return texels.data.hex()


def sampler_state(target: int, sampler: int) -> Observation:
    """That of the sampler, or of the bound texture if the sampler is 0."""
    names = GL.GL_TEXTURE_MAG_FILTER, GL.GL_TEXTURE_MIN_FILTER, *WRAP_AXES
    filter, min_filter, *wrap = (WORDS.get(int(_parameter(target, sampler, name)), "other") for name in names)
    if "mipmap" in min_filter and (
        _parameter(target, sampler, GL.GL_TEXTURE_MAX_LOD) < 0.5
        or _parameter(target, 0, GL.GL_TEXTURE_MAX_LEVEL) < 0.5
    ):
        min_filter = min_filter.partition("-")[0]
    return {"filter": filter, "minFilter": min_filter, "wrap": wrap}


def _parameter(target: int, sampler: int, name: int) -> float:
    if sampler:
        return float(np.ravel(GL.glGetSamplerParameterfv(sampler, name))[0])
    value = GL.GLfloat()
    raw.glGetTexParameterfv(target, name, value)
    return float(value.value)
