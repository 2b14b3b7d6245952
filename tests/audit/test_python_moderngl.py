"""moderngl as applications use it: with PyGLM, scopes, integer images and moderngl-window."""

import moderngl
import pytest
from pyglm import glm

from tests.audit.python_programs import NEEDED, RESENT, RESENT_TEXTURE, A, Gl, record

MATRIX = glm.translate(glm.vec3(1, 2, 3))


def test_a_pyglm_matrix_in_a_uniform_hides_no_waste(context, summary):
    vertex = "#version 330\nuniform mat4 model; void main() { gl_Position = model[3]; }"
    program = context.program(vertex)
    audit = record(lambda it, n: (it.buffer.write(A), program["model"].write(MATRIX)), Gl(context)).report()
    assert (summary(audit), audit["steady"]["uniform_bytes"]) == (RESENT, 64)


def test_a_version_without_labels_is_watched(context, summary, monkeypatch):
    for owner in (moderngl.Buffer, moderngl.Texture):
        monkeypatch.delattr(owner, "label")
    assert summary(record(lambda it, n: it.buffer.write(A), Gl(context)).report()) == RESENT


PYGLM_WRITES = {
    "a uniform block": (lambda it, n: it.buffer.write(MATRIX), RESENT),
    "in the order of its memory": (
        lambda it, n: (it.buffer.write(MATRIX), it.buffer.write(glm.transpose(MATRIX).to_bytes())),
        (2, 128, 0),
    ),
    "an array of matrices": (lambda it, n: it.buffer.write(glm.array(*[glm.mat2(2)] * 4)), RESENT),
    "chunks": (lambda it, n: it.buffer.write_chunks(MATRIX, 0, 16, 4), RESENT),
    "texels": (lambda it, n: it.texture.write(MATRIX), RESENT_TEXTURE),
}


@pytest.mark.parametrize("name", PYGLM_WRITES)
def test_pyglm_data_is_compared(context, summary, name):
    frame, expected = PYGLM_WRITES[name]
    assert summary(record(frame, Gl(context)).report()) == expected


def test_a_framebuffer_used_inside_a_scope_is_the_target(context, summary):
    def frame(it, number):
        it.texture.write(A)
        with context.scope(it.screen):
            it.framebuffer.use()
            it.triangle.render(vertices=3)

    assert summary(record(frame, Gl(context)).report()) == NEEDED


def test_the_end_of_a_scope_restores_the_target_from_before_it(context, summary):
    def frame(it, number):
        it.screen.use()
        with context.scope(it.screen):
            it.framebuffer.use()
        it.texture.write(A)
        context.clear(1, 1, 1, 1)
        it.triangle.render(vertices=3)
        assert it.texture.read() == A.tobytes()

    assert summary(record(frame, Gl(context)).report()) == RESENT_TEXTURE


def test_an_integer_image_is_written_at_its_own_unit(context, summary):
    image = context.texture((4, 4), 1, dtype="u4")
    shader = context.compute_shader("""#version 430
        layout(local_size_x = 1) in; layout(binding = 3, r32ui) uniform uimage2D image;
        void main() { imageStore(image, ivec2(0), uvec4(1)); }""")

    def frame(it, number):
        it.texture.label = "never written"
        for texture, unit in ((it.texture, 0), (image, 3)):
            texture.write(A)
            texture.bind_to_image(unit)
        shader.run()

    findings = record(frame, Gl(context)).report()["findings"]
    assert [each["resource"]["label"] for each in findings] == ["never written"]


WINDOW = """
import moderngl_window

class App(moderngl_window.WindowConfig):
    window_size = 8, 8

    def __init__(self, **options):
        super().__init__(**options)
        self.buffers = [self.ctx.buffer(reserve=64) for _ in range(30)]

    def on_render(self, time, frame_time):
        %s

moderngl_window.run_window_config(App, args=["--window", "headless", "--backend", "egl"])
"""
CALLBACKS = {
    "an inner loop": ("for each in self.buffers: each.write(bytes(64))", 30),
    "no loop": ("self.buffers[0].write(bytes(64))", 1),
}


@pytest.mark.parametrize("name", CALLBACKS)
def test_a_frame_of_moderngl_window_is_one_of_its_own(command, name):
    body, calls = CALLBACKS[name]
    steady = command("app.py", "--frames", 10, files={"app.py": WINDOW % body}).audit["steady"]
    assert (steady["calls"], steady["redundant_calls"]) == (calls, calls)
