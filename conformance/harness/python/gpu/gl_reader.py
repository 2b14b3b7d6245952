"""Reads GL textures and buffers back. It calls GL directly, and puts back every binding that it changes."""

import ctypes
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from math import prod
from operator import index
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance.harness.python.gpu.interface import (
    TEXEL_BYTES,
    require_frame_size,
    require_readable,
    split_levels,
    within_lod_range,
)
from conformance.harness.python.rows import BUFFER_ROW_BYTES, JsonData, packed
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl.bindings import TEXTURE_BINDINGS
from refmodel.core.encodings import Scalar
from refmodel.resources.requests import ReadsTexture

from OpenGL import GL  # isort: skip
from OpenGL.GL import shaders  # isort: skip
from OpenGL.raw.GL.VERSION import GL_1_5 as raw  # isort: skip
from OpenGL.raw.GL.VERSION.GL_1_0 import glReadPixels as read_pixels  # isort: skip
from OpenGL.error import GLError  # isort: skip

SHADER = Path(__file__).with_name("fetch.glsl").read_text()
SAMPLER_PREFIXES = {"float": "", "uint": "u", "sint": "i"}
FEEDBACK = GL.GL_TRANSFORM_FEEDBACK_BUFFER
FLAT = GL.GL_TEXTURE_2D
PACKING = {
    GL.GL_PACK_ALIGNMENT: 4,
    GL.GL_PACK_ROW_LENGTH: 0,
    GL.GL_PACK_SKIP_PIXELS: 0,
    GL.GL_PACK_SKIP_ROWS: 0,
}
LOD_RANGE = GL.GL_TEXTURE_MIN_LOD, GL.GL_TEXTURE_MAX_LOD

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


class Shape(NamedTuple):
    target: int
    sampler: str
    macro: str


SHAPES = {
    "2d": Shape(GL.GL_TEXTURE_2D, "sampler2D", "FLAT"),
    "array": Shape(GL.GL_TEXTURE_2D_ARRAY, "sampler2DArray", "LAYERED"),
    "cube": Shape(GL.GL_TEXTURE_CUBE_MAP, "samplerCube", "CUBE"),
    "3d": Shape(GL.GL_TEXTURE_3D, "sampler3D", "VOLUME"),
}


def gl_name(handle: object) -> int:
    try:
        return 0 if handle is None else index(getattr(handle, "glo", handle))  # type: ignore[arg-type]
    except TypeError:
        raise Unfollowed(f"{type(handle).__name__} is not a GL name, and has none as `glo`") from None


class GlReader:
    def __init__(self, unit: int) -> None:
        self._unit = unit
        self._programs: dict[tuple[str, Scalar], int] = {}
        self._array, self._output = GL.glGenVertexArrays(1), GL.glGenBuffers(1)
        self._one_level, self._all_levels = map(
            _nearest_sampler, (GL.GL_NEAREST, GL.GL_NEAREST_MIPMAP_NEAREST)
        )
        # A draw needs a complete framebuffer, even if it touches no pixel.
        self._framebuffer, color = GL.glGenFramebuffers(1), GL.glGenRenderbuffers(1)
        self.storage = [("buffer", int(self._output)), ("renderbuffer", int(color))]
        with ExitStack() as undo:
            _bind(undo, partial(GL.glBindRenderbuffer, GL.GL_RENDERBUFFER), GL.GL_RENDERBUFFER_BINDING, color)
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, 1, 1)
            self._bind_framebuffer(undo)
            GL.glFramebufferRenderbuffer(
                GL.GL_DRAW_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, color
            )

    def read_buffer(self, buffer: int, offset: int, most_bytes: int) -> JsonData:
        target = GL.GL_COPY_READ_BUFFER
        with ExitStack() as undo:
            _bind(undo, partial(GL.glBindBuffer, target), GL.GL_COPY_READ_BUFFER_BINDING, buffer)
            size = gl_queries.buffer_parameter(target, GL.GL_BUFFER_SIZE)
            return packed(
                _buffer_bytes(target, offset, min(max(size - offset, 0), most_bytes)), BUFFER_ROW_BYTES
            )

    def read_texture(self, texture: int, sampler: int, reads: ReadsTexture) -> Observation:
        dimension, target = reads.dimension, SHAPES[reads.dimension].target
        with ExitStack() as undo:
            _bind(undo, GL.glActiveTexture, GL.GL_ACTIVE_TEXTURE, GL.GL_TEXTURE0 + self._unit)
            try:
                _bind(undo, partial(GL.glBindTexture, target), TEXTURE_BINDINGS[target], texture)
            except GLError:
                raise Unfollowed(f"the draw bound a texture whose dimension is not {dimension}") from None
            (sizes, has_every_level), state = _levels(target), sampler_state(target, sampler)
            if not sizes:
                raise ValueError("the draw bound a texture that has no storage")
            least, most = (parameter(target, sampler, each) for each in LOD_RANGE)
            sizes, lod = within_lod_range(sizes[: reads.levels], least, most)
            require_readable(sizes)
            # What the draw's own filters make incomplete must read as the draw read it.
            filters = state["filter"] + state["minFilter"]
            if (has_every_level or "mipmap" not in filters) and (
                reads.scalar == "float" or "linear" not in filters
            ):
                sampler = self._all_levels if len(sizes) > 1 else self._one_level
            _bind(undo, partial(GL.glBindSampler, self._unit), GL.GL_SAMPLER_BINDING, sampler)
            values = self._fetch(undo, self._program(dimension, reads.scalar), sizes)
        return {"sizes": sizes, "values": values, **state, **lod}

    def _fetch(self, undo: ExitStack, program: int, sizes: list[list[int]]) -> list[JsonData]:
        count = sum(map(prod, sizes))
        self._bind_framebuffer(undo)
        _bind(undo, GL.glBindVertexArray, GL.GL_VERTEX_ARRAY_BINDING, self._array)
        _bind(undo, GL.glUseProgram, GL.GL_CURRENT_PROGRAM, program)
        _bind(undo, partial(GL.glBindBuffer, FEEDBACK), GL.GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, self._output)
        slot = gl_queries.indexed_integer(GL.GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0)
        undo.callback(GL.glBindBufferBase, FEEDBACK, 0, slot)
        GL.glBindBufferBase(FEEDBACK, 0, self._output)
        GL.glBufferData(FEEDBACK, count * TEXEL_BYTES, None, GL.GL_STREAM_READ)
        if not GL.glIsEnabled(GL.GL_RASTERIZER_DISCARD):
            GL.glEnable(GL.GL_RASTERIZER_DISCARD)
            undo.callback(GL.glDisable, GL.GL_RASTERIZER_DISCARD)
        GL.glUniform1i(GL.glGetUniformLocation(program, b"map"), self._unit)
        GL.glUniform3i(GL.glGetUniformLocation(program, b"extent"), *sizes[0])
        GL.glBeginTransformFeedback(GL.GL_POINTS)
        try:
            GL.glDrawArrays(GL.GL_POINTS, 0, count)
        finally:
            GL.glEndTransformFeedback()
        return split_levels(_buffer_bytes(FEEDBACK, 0, count * TEXEL_BYTES), sizes)

    def _bind_framebuffer(self, undo: ExitStack) -> None:
        bind = partial(GL.glBindFramebuffer, GL.GL_DRAW_FRAMEBUFFER)
        _bind(undo, bind, GL.GL_DRAW_FRAMEBUFFER_BINDING, self._framebuffer)

    def _program(self, dimension: str, scalar: Scalar) -> int:
        if (dimension, scalar) not in self._programs:
            _, sampler, macro = SHAPES[dimension]
            header = f"#version 330\n#define {macro}\n#define SAMPLER {SAMPLER_PREFIXES[scalar]}{sampler}\n"
            program = GL.glCreateProgram()
            GL.glAttachShader(program, shaders.compileShader(header + SHADER, GL.GL_VERTEX_SHADER))
            names = ctypes.cast((ctypes.c_char_p * 1)(b"texel"), ctypes.POINTER(ctypes.POINTER(GL.GLchar)))
            GL.glTransformFeedbackVaryings(program, 1, names, GL.GL_INTERLEAVED_ATTRIBS)
            GL.glLinkProgram(program)
            self._programs[dimension, scalar] = program
        return self._programs[dimension, scalar]


def read_frame(shown: object, width: int, height: int) -> bytes:
    """Of a texture, of moderngl's framebuffer, or with None of the framebuffer that is bound for drawing."""
    pixels, target = np.empty((height, width, 4), np.uint8), GL.GL_READ_FRAMEBUFFER
    with ExitStack() as undo:
        is_texture = shown is not None and not hasattr(shown, "color_attachments")
        if is_texture:
            undo.callback(GL.glDeleteFramebuffers, 1, [framebuffer := int(GL.glGenFramebuffers(1))])
        else:
            framebuffer = (
                gl_queries.integer(GL.GL_DRAW_FRAMEBUFFER_BINDING) if shown is None else gl_name(shown)
            )
        _bind(undo, partial(GL.glBindFramebuffer, target), GL.GL_READ_FRAMEBUFFER_BINDING, framebuffer)
        _bind(undo, partial(GL.glBindBuffer, GL.GL_PIXEL_PACK_BUFFER), GL.GL_PIXEL_PACK_BUFFER_BINDING, 0)
        for name, value in PACKING.items():
            _bind(undo, partial(GL.glPixelStorei, name), name, value)
        try:
            if is_texture:
                _bind(undo, partial(GL.glBindTexture, FLAT), GL.GL_TEXTURE_BINDING_2D, gl_name(shown))
                size = [gl_queries.level_parameter(FLAT, 0, side) for side in gl_queries.SIDES]
                require_frame_size(size, width, height)
                GL.glFramebufferTexture2D(target, GL.GL_COLOR_ATTACHMENT0, FLAT, gl_name(shown), 0)
            read_pixels(0, 0, width, height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        except GLError as error:
            raise Unfollowed(
                f"what show() drew on cannot be read as RGBA8 (GL error {error.err:#x})"
            ) from None
    return pixels[::-1].tobytes()


def _bind(undo: ExitStack, bind: Callable[[int], object], binding: int, name: int) -> None:
    previous = gl_queries.integer(binding)
    bind(name)
    undo.callback(_rebind, bind, previous)


def _rebind(bind: Callable[[int], object], name: int) -> None:
    try:
        bind(name)
    except GLError:
        # A program that was deleted while in use is gone once it is replaced.
        bind(0)


def _nearest_sampler(min_filter: int) -> int:
    sampler = int(GL.glGenSamplers(1))
    GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MAG_FILTER, GL.GL_NEAREST)
    GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MIN_FILTER, min_filter)
    return sampler


def _buffer_bytes(target: int, offset: int, size: int) -> memoryview:
    data = ctypes.create_string_buffer(size)
    if size:
        raw.glGetBufferSubData(target, offset, size, data)
    return memoryview(data).cast("B")


def sampler_state(target: int, sampler: int) -> Observation:
    names = GL.GL_TEXTURE_MAG_FILTER, GL.GL_TEXTURE_MIN_FILTER, *WRAP_AXES
    filter, min_filter, *wrap = (WORDS.get(int(parameter(target, sampler, name)), "other") for name in names)
    if "mipmap" in min_filter and (
        parameter(target, sampler, GL.GL_TEXTURE_MAX_LOD) < 0.5
        or parameter(target, 0, GL.GL_TEXTURE_MAX_LEVEL) < 0.5
    ):
        min_filter = min_filter.partition("-")[0]
    return {"filter": filter, "minFilter": min_filter, "wrap": wrap}


def parameter(target: int, sampler: int, name: int) -> float:
    """That of the sampler, or of the bound texture if the sampler is 0."""
    return gl_queries.sampler_float(sampler, name) if sampler else gl_queries.texture_float(target, name)


def _levels(target: int) -> tuple[list[list[int]], bool]:
    """The sizes from the base level to the last one allowed, and whether none of those is missing."""
    is_cube = target == GL.GL_TEXTURE_CUBE_MAP
    image = GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X if is_cube else target
    first = gl_queries.texture_parameter(target, GL.GL_TEXTURE_BASE_LEVEL)
    sizes: list[list[int]] = []
    for level in range(first, gl_queries.texture_parameter(target, GL.GL_TEXTURE_MAX_LEVEL) + 1):
        width, height, depth = (gl_queries.level_parameter(image, level, side) for side in gl_queries.SIDES)
        if not width:
            # Immutable storage is complete with however many levels it has.
            return sizes, bool(gl_queries.texture_parameter(target, GL.GL_TEXTURE_IMMUTABLE_FORMAT))
        sizes.append([width, height, 6 if is_cube else depth])
        if max(width, height, depth if target == GL.GL_TEXTURE_3D else 1) == 1:
            break
    return sizes, True
