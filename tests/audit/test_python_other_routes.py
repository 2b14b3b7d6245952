"""Bytes that reach the GPU by no upload call: through mappings, and as uniforms."""

import ctypes
import os

import numpy as np
import pytest

from tests.audit.python_programs import A, Gl, Wgpu, marked, ramp, record

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
from OpenGL import GL

CLEAN, RESENT, RESENT_TEXTURE = (0, 0, 0), (0, 0, 64, "FRAME-2 resent"), (0, 0, 64, "CACHE-2 resent")
BONES = "#version 330\nuniform vec4 bones[64]; void main() { gl_Position = bones[gl_VertexID]; }"


def to_buffer(it, data):
    """The staging buffer is dropped before the copy is submitted."""

    def copy(encoder):
        staging = it.device.create_buffer_with_data(data=data, usage="COPY_SRC")
        encoder.copy_buffer_to_buffer(staging, 0, it.buffer, 0, 64)

    it.submit(copy)


def to_texture(it, data):
    source = {"buffer": it.device.create_buffer_with_data(data=data, usage="COPY_SRC"), "bytes_per_row": 256}
    it.submit(lambda encoder: encoder.copy_buffer_to_texture(source, {"texture": it.texture}, (4, 4, 1)))


def through_a_ring(it, data):
    it.ring = getattr(it, "ring", None) or it.device.create_buffer(size=128, usage="MAP_WRITE|COPY_SRC")
    it.ring.map_sync("WRITE", 64)
    it.ring.write_mapped(data)
    it.ring.unmap()
    it.submit(lambda encoder: encoder.copy_buffer_to_buffer(it.ring, 64, it.buffer, 0, 64))


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (lambda it, n: to_buffer(it, A), RESENT),
        (lambda it, n: to_buffer(it, ramp(64, n)), CLEAN),
        (lambda it, n: through_a_ring(it, A), RESENT),
        (lambda it, n: through_a_ring(it, ramp(64, n)), CLEAN),
        (lambda it, n: to_texture(it, marked(ramp(1024), 16, n)), RESENT_TEXTURE),
        (lambda it, n: to_texture(it, marked(ramp(1024), 256, n)), CLEAN),
    ],
)
def test_staged_bytes_are_compared_where_they_arrive(device, summary, frame, expected):
    assert summary(record(frame, Wgpu(device)).report()) == expected


@pytest.mark.parametrize("access", [0, GL.GL_MAP_INVALIDATE_RANGE_BIT])
@pytest.mark.parametrize(("changes", "expected"), [(0, RESENT), (1, CLEAN)])
def test_a_mapped_gl_buffer_is_compared(context, summary, access, changes, expected):
    def frame(it, number):
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, it.buffer.glo)
        address = GL.glMapBufferRange(GL.GL_ARRAY_BUFFER, 0, 64, GL.GL_MAP_WRITE_BIT | access)
        ctypes.memmove(address, ramp(64, number * changes).tobytes(), 64)
        GL.glUnmapBuffer(GL.GL_ARRAY_BUFFER)

    assert summary(record(frame, Gl(context)).report()) == expected


@pytest.mark.parametrize("is_raw", [False, True])
@pytest.mark.parametrize("change", [None, "data", "element"])
def test_a_large_uniform_is_compared(context, summary, is_raw, change):
    program, data = context.program(BONES), np.ones(256, "f4")
    location = program["bones"].location

    def frame(it, number):
        data[9] = number if change == "data" else 1
        if is_raw:
            GL.glProgramUniform4fv(program.glo, location, 64, data)
        else:
            program["bones"].write(data)
        if change == "element":
            GL.glProgramUniform4f(program.glo, location + 5, 2, 2, 2, 2)

    assert summary(record(frame, Gl(context)).report()) == (
        CLEAN if change else (0, 0, 1024, "FRAME-2 resent")
    )


COMPILED = """
import ctypes
import moderngl
from conformance.audit import mark_frame
from conformance.observe.python.gl.library import function

context = moderngl.create_context(standalone=True, backend="egl")
function("glGenBuffers", ctypes.c_int, ctypes.c_void_p)(1, ctypes.addressof(name := ctypes.c_uint()))
function("glBindBuffer", ctypes.c_int, ctypes.c_int)(0x8892, name.value)
buffer = context.buffer(reserve=4)
for frame in range(20):
    buffer.write(bytes([frame] * 4))
    mark_frame()
"""


def test_storage_of_compiled_code_is_a_gap(command):
    result = command(
        "app.py", "--budget=b.toml", "--frames=10", files={"app.py": COMPILED, "b.toml": "findings = 0"}
    )
    assert (result.returncode, "Compiled code has made GL buffers" in result.stderr) == (2, True), (
        result.stderr
    )
