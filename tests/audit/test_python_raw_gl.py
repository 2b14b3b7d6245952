"""PyOpenGL's calls under `recording()`, alone and on moderngl's objects."""

import ctypes
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.audit import recording
from conformance.messages.errors import CannotJudge
from tests.audit.python_programs import NEEDED, RESENT, RESENT_TEXTURE, A, B, Gl, marked, ramp, record

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
from OpenGL import GL
from OpenGL.GL.shaders import compileProgram, compileShader
from OpenGL.raw.GL.VERSION import GL_1_2, GL_1_3

ARRAY, FLAT, VOLUME = GL.GL_ARRAY_BUFFER, GL.GL_TEXTURE_2D, GL.GL_TEXTURE_3D
RGBA = GL.GL_RGBA, GL.GL_UNSIGNED_BYTE
RGTC1 = GL.GL_COMPRESSED_RED_RGTC1
LARGE = ramp(1024)
VERTEX = "#version 430\nout float v; void main() { v = 1; gl_Position = vec4(0); }"
FRAGMENT = "#version 430\nuniform mat4 tint; out vec4 c; void main() { c = tint[0]; }"


class Raw:
    """Its buffer and its texture are bound, and they are older than the recording."""

    def __init__(self):
        self.buffer, self.other = GL.glGenBuffers(2)
        for name in (self.other, self.buffer):
            GL.glBindBuffer(ARRAY, name)
            GL.glBufferData(ARRAY, 64, None, GL.GL_DYNAMIC_DRAW)
        self.source, self.texture = GL.glGenTextures(2)
        for name in (self.source, self.texture):
            GL.glBindTexture(FLAT, name)
            GL.glTexImage2D(FLAT, 0, GL.GL_RGBA8, 4, 4, 0, *RGBA, None)
            GL.glGenerateMipmap(FLAT)
        self.screen, self.framebuffer = GL.glGenFramebuffers(2)
        for framebuffer, texture in ((self.framebuffer, self.texture), (self.screen, self.source)):
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, FLAT, texture, 0)
        GL.glBindVertexArray(GL.glGenVertexArrays(1))
        shaders = compileShader(VERTEX, GL.GL_VERTEX_SHADER), compileShader(FRAGMENT, GL.GL_FRAGMENT_SHADER)
        self.program = compileProgram(*shaders)
        GL.glUseProgram(self.program)
        self.spare = {target: GL.glGenTextures(1) for target in TARGETS}

    def write(self, data=A):
        GL.glBufferSubData(ARRAY, 0, data)

    def send(self, data=A, pixel=RGBA, level=0):
        GL.glTexSubImage2D(FLAT, level, 0, 0, 4 >> level, 4 >> level, *pixel, data)

    def on(self, target):
        GL.glBindTexture(target, self.spare[target])
        return target

    def onto_texture(self, output):
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self.framebuffer)
        output()
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self.screen)

    def through(self, target, call):
        GL.glBindBuffer(target, self.buffer)
        call()
        GL.glBindBuffer(target, 0)

    def compute(self, declaration, body, access=GL.GL_WRITE_ONLY):
        source = f"#version 430\nlayout(local_size_x = 1) in; {declaration}; void main() {{ {body}; }}"
        GL.glUseProgram(compileProgram(compileShader(source, GL.GL_COMPUTE_SHADER)))
        for target in (GL.GL_SHADER_STORAGE_BUFFER, GL.GL_ATOMIC_COUNTER_BUFFER):
            GL.glBindBufferBase(target, 1, self.buffer)
        GL.glBindImageTexture(1, self.texture, 0, False, 0, access, GL.GL_RGBA8)
        GL.glDispatchCompute(1, 1, 1)

    def feed_back(self):
        names = ctypes.cast((ctypes.c_char_p * 1)(b"v"), ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
        GL.glAttachShader(program := GL.glCreateProgram(), compileShader(VERTEX, GL.GL_VERTEX_SHADER))
        GL.glTransformFeedbackVaryings(program, 1, names, GL.GL_SEPARATE_ATTRIBS)
        GL.glLinkProgram(program)
        GL.glUseProgram(program)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, self.buffer)
        GL.glBeginTransformFeedback(GL.GL_POINTS)
        draw()
        GL.glEndTransformFeedback()


TARGETS = (
    GL.GL_TEXTURE_1D,
    FLAT,
    VOLUME,
    GL.GL_TEXTURE_2D_ARRAY,
    GL.GL_TEXTURE_RECTANGLE,
    GL.GL_TEXTURE_CUBE_MAP,
)


def draw():
    GL.glDrawArrays(GL.GL_POINTS, 0, 3)


def clear():
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)


def define(data, size=None):
    GL.glBufferData(ARRAY, size or len(data), data, GL.GL_STREAM_DRAW)


def define_faces(it, data):
    it.on(GL.GL_TEXTURE_CUBE_MAP)
    for face in range(6):
        GL.glTexImage2D(GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL.GL_RGBA8, 16, 16, 0, *RGBA, data)


def new_texture(it, number):
    GL.glBindTexture(FLAT, name := GL.glGenTextures(1))
    GL.glTexImage2D(FLAT, 0, GL.GL_RGBA8, 16, 16, 0, *RGBA, bytes(1024))
    GL.glTexSubImage2D(FLAT, 0, 0, 0, 16, 16, *RGBA, LARGE)
    GL.glDeleteTextures([name])


def map_and_write(it, access):
    it.write()
    address = GL.glMapBufferRange(ARRAY, 16, 32, access)
    if access & GL.GL_MAP_WRITE_BIT:
        ctypes.memset(address, 9, 32)
    GL.glUnmapBuffer(ARRAY)


BLOCK = "layout(binding = 1) buffer Data { uint data[]; }"
READ_ONLY_BLOCK = "layout(binding = 1) readonly buffer Data { uint data[]; }; shared uint x"
IMAGE = "layout(binding = 1, rgba8) uniform image2D image"
PROGRAMS = {
    "unchanged": (lambda it, n: it.write(), RESENT),
    "changed": (lambda it, n: it.write(ramp(64, n)), NEEDED),
    "defined again": (lambda it, n: define(A), RESENT),
    "orphaned": (lambda it, n: (define(None, 1024), it.write(LARGE)), (2, 2048, 1024, "FRAME-2 recreated")),
    "orphaned for new bytes": (lambda it, n: (define(None, 1024), it.write(ramp(1024, n))), (2, 2048, 0)),
    "mapped for writing": (lambda it, n: map_and_write(it, GL.GL_MAP_WRITE_BIT), NEEDED),
    "mapped for reading": (lambda it, n: map_and_write(it, GL.GL_MAP_READ_BIT), RESENT),
    "copied within": (lambda it, n: (it.write(), GL.glCopyBufferSubData(ARRAY, ARRAY, 0, 60, 4)), NEEDED),
    "a buffer cleared": (
        lambda it, n: (it.write(), GL.glClearBufferData(ARRAY, GL.GL_RGBA8, *RGBA, None)),
        NEEDED,
    ),
    "read into": (
        lambda it, n: (
            it.write(),
            it.through(GL.GL_PIXEL_PACK_BUFFER, lambda: GL.glReadPixels(0, 0, 1, 1, *RGBA, 0)),
        ),
        NEEDED,
    ),
    "transform feedback": (lambda it, n: (it.write(), it.feed_back()), NEEDED),
    "a storage block": (lambda it, n: (it.write(), it.compute(BLOCK, "data[0]++")), NEEDED),
    "a read-only block": (lambda it, n: (it.write(), it.compute(READ_ONLY_BLOCK, "x = data[0]")), RESENT),
    "an atomic counter": (
        lambda it, n: (
            it.write(),
            it.compute("layout(binding = 1) uniform atomic_uint c", "atomicCounterIncrement(c)"),
        ),
        NEEDED,
    ),
    "an unchanged texture": (lambda it, n: it.send(), RESENT_TEXTURE),
    "a texture defined again": (
        lambda it, n: GL.glTexImage2D(FLAT, 0, GL.GL_RGBA8, 4, 4, 0, *RGBA, A),
        RESENT_TEXTURE,
    ),
    "defined in other formats": (
        lambda it, n: GL.glTexImage2D(FLAT, 0, (GL.GL_RGBA8, GL.GL_RGBA16F)[n % 2], 4, 4, 0, *RGBA, A),
        NEEDED,
    ),
    "the same bytes in another order": (
        lambda it, n: (it.send(), it.send(A, (GL.GL_BGRA, GL.GL_UNSIGNED_BYTE))),
        (2, 128, 0),
    ),
    "packed pixels": (
        lambda it, n: it.send(A.view(np.uint32), (GL.GL_BGRA, GL.GL_UNSIGNED_INT_8_8_8_8_REV)),
        RESENT_TEXTURE,
    ),
    "a line": (
        lambda it, n: GL.glTexImage1D(it.on(TARGETS[0]), 0, GL.GL_RGBA8, 16, 0, *RGBA, A),
        RESENT_TEXTURE,
    ),
    "a rectangle": (
        lambda it, n: GL.glTexImage2D(it.on(GL.GL_TEXTURE_RECTANGLE), 0, GL.GL_RGBA8, 4, 4, 0, *RGBA, A),
        RESENT_TEXTURE,
    ),
    "layers": (
        lambda it, n: GL.glTexImage3D(it.on(GL.GL_TEXTURE_2D_ARRAY), 0, GL.GL_RGBA8, 2, 2, 4, 0, *RGBA, A),
        RESENT_TEXTURE,
    ),
    "an unchanged cube": (lambda it, n: define_faces(it, LARGE), (6, 6144, 6144, "CACHE-2 resent")),
    "a changing cube": (lambda it, n: define_faces(it, ramp(1024, n)), (6, 6144, 0)),
    "blocks": (
        lambda it, n: GL_1_3.glCompressedTexImage2D(it.on(FLAT), 0, RGTC1, 16, 8, 0, 64, A),
        RESENT_TEXTURE,
    ),
    "changing blocks": (
        lambda it, n: GL_1_3.glCompressedTexImage2D(
            it.on(FLAT), 0, RGTC1, 16, 8, 0, 64, marked(ramp(64), 63, n)
        ),
        NEEDED,
    ),
    "a new texture, blanked first": (new_texture, (2, 2048, 1024, "CACHE-2 recreated")),
    "from an unpack buffer": (
        lambda it, n: (it.send(), it.through(GL.GL_PIXEL_UNPACK_BUFFER, lambda: it.send(None))),
        (2, 64, 0),
    ),
    "drawn over": (lambda it, n: (it.send(), it.onto_texture(draw)), NEEDED),
    "drawn beside": (lambda it, n: (it.send(), draw()), RESENT_TEXTURE),
    "a texture cleared": (lambda it, n: (it.send(), it.onto_texture(clear)), NEEDED),
    "blitted over": (
        lambda it, n: (
            it.send(),
            it.onto_texture(
                lambda: GL.glBlitFramebuffer(*[0, 0, 4, 4] * 2, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
            ),
        ),
        NEEDED,
    ),
    "texels copied": (lambda it, n: (it.send(), GL.glCopyTexSubImage2D(FLAT, 0, 0, 0, 0, 0, 1, 1)), NEEDED),
    "an image copied": (
        lambda it, n: (
            it.send(),
            GL.glCopyImageSubData(it.source, FLAT, 0, 0, 0, 0, it.texture, FLAT, 0, 0, 0, 0, 1, 1, 1),
        ),
        NEEDED,
    ),
    "mipmaps": (
        lambda it, n: (it.send(), it.send(A[:16], level=1), GL.glGenerateMipmap(FLAT)),
        (2, 80, 64, "CACHE-2 resent"),
    ),
    "an image store": (
        lambda it, n: (it.send(), it.compute(IMAGE, "imageStore(image, ivec2(0), vec4(1))")),
        NEEDED,
    ),
    "an image load": (
        lambda it, n: (
            it.send(),
            it.compute(f"{IMAGE}; shared vec4 x", "x = imageLoad(image, ivec2(0))", GL.GL_READ_ONLY),
        ),
        RESENT_TEXTURE,
    ),
}


@pytest.fixture
def raw(context):
    return Raw()


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_exactly_its_waste(raw, summary, name):
    frame, expected = PROGRAMS[name]
    assert summary(record(frame, raw).report()) == expected


def test_draws_passes_mappings_and_uniforms_are_counted(raw):
    def frame(it, number):
        GL.glUniformMatrix4fv(0, 1, False, np.full(16, 0.5, "f4"))
        GL.glProgramUniformMatrix4fv(it.program, 0, 1, False, np.full(16, number, "f4"))
        map_and_write(it, GL.GL_MAP_WRITE_BIT)
        clear(), draw(), draw(), clear(), draw(), it.onto_texture(draw)

    steady = record(frame, raw).report()["steady"]
    assert [steady[each] for each in ("draws", "passes", "mapped_bytes", "uniform_bytes")] == [4, 3, 32, 128]


def test_an_upload_is_redundant_exactly_when_the_driver_already_held_it(raw):
    names = "ROW_LENGTH", "IMAGE_HEIGHT", "SKIP_PIXELS", "SKIP_ROWS", "SKIP_IMAGES", "ALIGNMENT"
    length, skip = st.sampled_from([0, 3]), st.integers(0, 1)
    unpack = st.tuples(length, length, skip, skip, skip, st.sampled_from([1, 4]))
    pixel = GL.GL_RGB, GL.GL_UNSIGNED_BYTE
    raw.on(VOLUME)

    @settings(max_examples=15, derandomize=True, deadline=None, database=None)
    @given(unpack)
    def check(state):
        for name, value in zip(names, state, strict=True):
            GL.glPixelStorei(getattr(GL, f"GL_UNPACK_{name}"), value)
        data, held = np.zeros(128, np.uint8), []
        GL_1_2.glTexImage3D(VOLUME, 0, GL.GL_RGB8, 2, 2, 2, 0, *pixel, None)
        with recording() as audit:
            for index in range(len(data)):
                before = GL.glGetTexImage(VOLUME, 0, *RGBA)
                GL_1_2.glTexSubImage3D(
                    VOLUME,
                    0,
                    0,
                    0,
                    0,
                    2,
                    2,
                    2,
                    *pixel,
                    marked(data, index, 1).ctypes.data_as(ctypes.c_void_p),
                )
                held.append(int(index > 0 and bytes(GL.glGetTexImage(VOLUME, 0, *RGBA)) == bytes(before)))
                audit.mark_frame()
        assert [frame["redundant_calls"] for frame in audit.report()["frames"]] == held

    check()


def write_raw(it, data):
    GL.glBindBuffer(ARRAY, it.buffer.glo)
    GL.glBufferSubData(ARRAY, 0, data)


def send_raw(it, data):
    GL.glBindTexture(FLAT, it.texture.glo)
    GL.glTexSubImage2D(FLAT, 0, 0, 0, 4, 4, *RGBA, data)


def draw_in_two_viewports(it, number):
    for width in (1, 2):
        it.framebuffer.use()
        it.context.clear()
        GL.glViewport(0, 0, width, 1)
        it.triangle.render(vertices=3)


def store_by_raw_binding(it, number):
    it.buffer.write(A)
    it.other.bind_to_storage_buffer(1)
    GL.glBindBufferBase(GL.GL_SHADER_STORAGE_BUFFER, 1, it.buffer.glo)
    source = f"#version 430\nlayout(local_size_x = 1) in; {BLOCK}; void main() {{ data[0]++; }}"
    it.context.compute_shader(source).run()


MIXED = {
    "a buffer by turns": (lambda it, n: (it.buffer.write(A), write_raw(it, B)), (2, 128, 0)),
    "a buffer by both": (
        lambda it, n: (write_raw(it, ramp(64, n)), it.buffer.write(ramp(64, n))),
        (2, 128, 64, "FRAME-2 sent-per-use"),
    ),
    "a texture by turns": (lambda it, n: (send_raw(it, B), it.texture.write(A)), (2, 128, 0)),
    "a texture by both": (
        lambda it, n: (it.texture.write(ramp(64, n)), send_raw(it, ramp(64, n))),
        (2, 128, 64, "CACHE-2 sent-per-use"),
    ),
    "a raw clear of its target": (lambda it, n: (it.texture.write(A), it.framebuffer.use(), clear()), NEEDED),
    "its draw on a raw target": (
        lambda it, n: (
            it.texture.write(A),
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, it.framebuffer.glo),
            it.triangle.render(vertices=3),
        ),
        NEEDED,
    ),
    "its shader on a raw binding": (store_by_raw_binding, NEEDED),
    "its passes in raw viewports": (draw_in_two_viewports, (0, 0, 0)),
}


@pytest.mark.parametrize("name", MIXED)
def test_moderngl_and_raw_calls_share_their_objects(context, summary, name):
    frame, expected = MIXED[name]
    audit = record(frame, Gl(context)).report()
    assert (summary(audit), audit["contexts"]) == (expected, 1)


def map_persistently(it):
    GL.glBindBuffer(ARRAY, GL.glGenBuffers(1))
    GL.glBufferStorage(ARRAY, 64, None, flags := GL.GL_MAP_WRITE_BIT | GL.GL_MAP_PERSISTENT_BIT)
    GL.glMapBufferRange(ARRAY, 0, 64, flags)
    GL.glBindBuffer(ARRAY, it.buffer)


UNFOLLOWED = {
    "glNamedBufferSubData": lambda it: GL.glNamedBufferSubData(it.buffer, 0, 64, B),
    "glTextureSubImage2D": lambda it: GL.glTextureSubImage2D(it.texture, 0, 0, 0, 4, 4, *RGBA, B),
    "glMapBufferRange": map_persistently,
    "glCompressedTexImage2D": lambda it: GL_1_3.glCompressedTexImage2D(
        it.on(FLAT), 0, 0x86B0, 16, 8, 0, 64, A
    ),
}


@pytest.mark.parametrize("call", UNFOLLOWED)
def test_a_call_that_is_not_followed_is_named_and_passes_no_budget(raw, call):
    audit = record(lambda it, n: (it.write(), UNFOLLOWED[call](it)), raw)
    assert audit.report()["peak"]["redundant_bytes"] == 0
    with pytest.raises(CannotJudge, match=rf"{call} in \S+ \(tests/audit/test_python_raw_gl.py:\d+\): "):
        audit.assert_budget(calls=99)


def test_a_call_that_is_not_followed_still_reaches_the_driver(raw):
    with recording():
        UNFOLLOWED["glTextureSubImage2D"](raw)
    assert bytes(GL.glGetTexImage(FLAT, 0, *RGBA)) == B.tobytes()


def sample_source(it):
    fragment = (
        "#version 430\nuniform sampler2D image; out vec4 c; void main() { c = texture(image, vec2(2)); }"
    )
    shaders = compileShader(VERTEX, GL.GL_VERTEX_SHADER), compileShader(fragment, GL.GL_FRAGMENT_SHADER)
    GL.glUseProgram(compileProgram(*shaders))
    GL.glBindTexture(FLAT, it.source)


def tint(it, value):
    GL.glUniformMatrix4fv(GL.glGetUniformLocation(it.program, "tint"), 1, False, [value] * 16)


# What comes before each of a frame's two passes, and whether the second then repeats the first.
BEFORE_A_PASS = {
    "nothing": (None, lambda it, n: None, True),
    "the same uniform": (None, lambda it, n: tint(it, 1), True),
    "the same texture": (sample_source, lambda it, n: None, True),
    "another uniform": (None, tint, False),
    "another viewport": (None, lambda it, n: GL.glViewport(0, 0, 1 + n % 2, 1), False),
    "another clear colour": (None, lambda it, n: GL.glClearColor(n % 2, 0, 0, 1), False),
    "other texels": (sample_source, lambda it, n: it.send(ramp(64, n)), False),
    "another wrap": (
        sample_source,
        lambda it, n: GL.glTexParameteri(
            FLAT, GL.GL_TEXTURE_WRAP_S, (GL.GL_REPEAT, GL.GL_CLAMP_TO_EDGE)[n % 2]
        ),
        False,
    ),
    "an upload to the target": (None, lambda it, n: it.send(ramp(64, n)), False),
}


@pytest.mark.parametrize("name", BEFORE_A_PASS)
def test_a_raw_pass_is_waste_exactly_when_it_repeats_the_last(raw, name):
    prepare, before, is_repeat = BEFORE_A_PASS[name]
    if prepare:
        prepare(raw)

    def frame(it, number):
        for turn in (0, 1):
            before(it, 2 * number + turn)
            it.onto_texture(lambda: (clear(), draw()))

    symptoms = [each["symptom"] for each in record(frame, raw).report()["findings"]]
    assert symptoms == (["rerendered"] if is_repeat else [])


def test_frames_that_only_clear_pass_no_budget(raw):
    with pytest.raises(CannotJudge, match="Nothing was uploaded or drawn"):
        record(lambda it, n: clear(), raw).assert_budget(findings=0)
