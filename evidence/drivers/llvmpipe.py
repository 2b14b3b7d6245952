"""Runs calls through the Python WebGL2 object, and asks Mesa itself what they changed."""

import ctypes
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_3, GL_1_5

from backends.targets.moderngl import ModernglTarget
from conformance.harness.python.profiles.counters.webgl_calls import WebGLSurface
from conformance.harness.python.profiles.requests import CountersStep
from evidence.drivers.memory import SOURCE_BYTE, fill_sources
from evidence.drivers.outcome import Record
from refmodel.calls.destinations import BUFFER_BYTES

FACES = range(GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X, GL.GL_TEXTURE_CUBE_MAP_NEGATIVE_Z + 1)
SIDES = (GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT, GL.GL_TEXTURE_DEPTH)
NOT_IN_THE_CORE_PROFILE = (GL.GL_ALPHA, GL.GL_LUMINANCE, GL.GL_LUMINANCE_ALPHA)
FAMILY_EXTENSIONS = {
    "S3TC": "GL_EXT_texture_compression_s3tc",
    "RGTC": "GL_ARB_texture_compression_rgtc",
    "BPTC": "GL_ARB_texture_compression_bptc",
    "ETC1": "GL_OES_compressed_ETC1_RGB8_texture",
    "ETC2": "GL_ARB_ES3_compatibility",
    "ASTC": "GL_KHR_texture_compression_astc_ldr",
    "PVRTC": "GL_IMG_texture_compression_pvrtc",
}


def observe(requests: list[Record]) -> Record:
    surface = FreshDestinations(ModernglTarget())
    return {
        "version": f"{surface.ctx.info['GL_RENDERER']}, OpenGL {surface.ctx.info['GL_VERSION']}",
        "families": [name for name, each in FAMILY_EXTENSIONS.items() if each in surface.ctx.extensions],
        "observations": [surface.observe(request) for request in requests],
    }


class FreshDestinations(WebGLSurface):
    def observe(self, request: Record) -> Record:
        if not request.get("readBack"):
            return {"refused": self._run(self.prepare(cast(CountersStep, request)), request, SOURCE_BYTE)}
        self._delete_destinations()
        call = self.prepare(cast(CountersStep, request))
        destination = next(iter(self._destinations.values()))
        if "Sub" not in request["call"]:
            self._run(call, request, 0)
        before = _read(destination, request)
        if refused := self._run(call, request, SOURCE_BYTE):
            return {"refused": refused}
        changed = int((_read(destination, request) != before).any(axis=1).sum())
        if request["call"].startswith("tex"):
            changed *= _bytes_per_pixel(*request["layout"])
        return {"refused": None, "changed": changed}

    def _run(self, call: Any, request: Record, byte: int) -> str | None:
        fill_sources(call.args, byte)
        if "pixelBuffer" in request:
            self.wrapped.buffer_sub_data(GL.GL_PIXEL_UNPACK_BUFFER, 0, np.full(BUFFER_BYTES, byte, np.uint8))
        assert not self.wrapped.get_error(), f"the destination could not be made for {request}"
        getattr(call.receiver, call.name)(*call.args)
        error = self.wrapped.get_error()
        return f"GL error {error:#x}" if error else None

    def _delete_destinations(self) -> None:
        for each in self._destinations.values():
            (self.wrapped.delete_texture if hasattr(each, "levels") else self.wrapped.delete_buffer)(each)
        self._destinations.clear()


def _read(destination: Any, request: Record) -> NDArray[Any]:
    """All of a destination: one row for each byte of a buffer or of compressed data, or for each texel."""
    if request["call"].startswith("buffer"):
        GL.glBindBuffer(GL.GL_COPY_READ_BUFFER, destination.glo)
        size = GL.GLint()
        GL_1_5.glGetBufferParameteriv(GL.GL_COPY_READ_BUFFER, GL.GL_BUFFER_SIZE, size)
        data = np.zeros((size.value, 1), np.uint8)
        GL_1_5.glGetBufferSubData(GL.GL_COPY_READ_BUFFER, 0, data.size, _pointer(data))
        return data
    GL.glBindTexture(destination.target, destination.glo)
    images = FACES if destination.target == GL.GL_TEXTURE_CUBE_MAP else [destination.target]
    return np.concatenate([_read_image(image, level, request) for image in images for level in range(3)])


def _read_image(image: int, level: int, request: Record) -> NDArray[Any]:
    texels = int(np.prod([GL.glGetTexLevelParameteriv(image, level, side) for side in SIDES]))
    if request["call"].startswith("compressed"):
        size = texels and GL.glGetTexLevelParameteriv(image, level, GL.GL_TEXTURE_COMPRESSED_IMAGE_SIZE)
        data: NDArray[Any] = np.zeros((size, 1), np.uint8)
        if size:
            GL_1_3.glGetCompressedTexImage(image, level, _pointer(data))
        return data
    if request["layout"][1] in (GL.GL_DEPTH_COMPONENT, GL.GL_DEPTH_STENCIL):
        channels, format, type = 1, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT
    elif request["sampler"]:
        channels, format, type = 4, GL.GL_RGBA_INTEGER, GL.GL_UNSIGNED_INT
    else:
        channels, format, type = 4, GL.GL_RGBA, GL.GL_FLOAT
    data = np.zeros((texels, channels), np.uint32)
    if texels:
        GL_1_0.glGetTexImage(image, level, format, type, _pointer(data))
    return data


@cache
def _bytes_per_pixel(internal_format: int, format: int, type: int) -> int:
    """The smallest pixel buffer from which raw GL takes one pixel."""
    if internal_format in NOT_IN_THE_CORE_PROFILE:
        internal_format = GL.GL_RGBA8
    GL.glBindTexture(GL.GL_TEXTURE_2D, 0)
    GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, GL.glGenBuffers(1))
    for size in range(1, 33):
        GL.glBufferData(GL.GL_PIXEL_UNPACK_BUFFER, size, None, GL.GL_STATIC_DRAW)
        try:
            GL_1_0.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal_format, 1, 1, 0, format, type, None)
        except GL.GLError:
            continue
        GL.glBindBuffer(GL.GL_PIXEL_UNPACK_BUFFER, 0)
        return size
    raise AssertionError(f"GL takes no pixel of format {format:#x} and type {type:#x}")


def _pointer(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)
