"""Small wgpu-py and moderngl programs under `recording()`, on a device and a context made before it."""

import moderngl
import numpy as np
import pytest
import wgpu
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.audit import recording
from conformance.messages.errors import CannotJudge
from tests.audit.python_programs import (
    NEEDED,
    RERENDERED,
    RESENT,
    RESENT_TEXTURE,
    A,
    B,
    Gl,
    Wgpu,
    marked,
    ramp,
    record,
)

ADD = {"color": {"src_factor": "one", "dst_factor": "one", "operation": "add"}, "alpha": {}}

# A frame is given the program's objects and its own number.
WGPU_PROGRAMS = {
    "unchanged": (lambda it, n: it.write(A), RESENT),
    "offsets in bytes": (
        lambda it, n: it.queue.write_buffer(it.buffer, 0, marked(np.zeros(18, "f4"), 1, n), 8, 0),
        RESENT,
    ),
    "by keyword": (
        lambda it, n: it.queue.write_buffer(
            buffer=it.buffer, buffer_offset=4, data=marked(ramp(80), 64, n), size=64
        ),
        RESENT,
    ),
    "sent for each pass": (
        lambda it, n: [it.write(ramp(64, n)) for _ in "abc"],
        (3, 192, 128, "FRAME-2 sent-per-use"),
    ),
    "a whole buffer for a byte": (
        lambda it, n: it.write(marked(ramp(4096), 9, n)),
        (1, 4096, 0, "FRAME-1 oversized"),
    ),
    "a whole buffer for both ends": (lambda it, n: it.write(marked(ramp(4096), [0, -1], n)), (1, 4096, 0)),
    "one camera in six buffers": (
        lambda it, n: [it.queue.write_buffer(each, 0, ramp(64, n)) for each in it.buffers],
        (6, 384, 0, "FRAME-4 split-group"),
    ),
    "A, B, A": (lambda it, n: (it.write(A), it.write(B)), (2, 128, 0)),
    "zeros for a new range": (lambda it, n: it.write(bytes(64), 64 * n), NEEDED),
    "cleared": (lambda it, n: (it.write(A), it.submit(lambda e: e.clear_buffer(it.buffer, 60, 4))), NEEDED),
    "copied over": (
        lambda it, n: (
            it.write(A),
            it.submit(lambda e: e.copy_buffer_to_buffer(it.buffers[1], 0, it.buffer, 60, 4)),
        ),
        NEEDED,
    ),
    "copied beside": (
        lambda it, n: (
            it.write(A),
            it.submit(lambda e: e.copy_buffer_to_buffer(it.buffers[1], 0, it.buffer, 64, 4)),
        ),
        RESENT,
    ),
    "read back": (lambda it, n: (it.write(A), it.queue.read_buffer(it.buffer)), RESENT),
    "written by a shader": (lambda it, n: (it.write(A), it.compute("read_write", "data[0]++")), NEEDED),
    "only read by a shader": (lambda it, n: (it.write(A), it.compute("read", "let x = data[0]")), RESENT),
    "changes in the row padding": (
        lambda it, n: it.send(marked(ramp(128), 16, n), stride=32),
        (1, 128, 128, "CACHE-2 resent"),
    ),
    "a whole texture for a texel": (
        lambda it, n: it.send(marked(ramp(4096), 700, n), (32, 32, 1), 128),
        (1, 4096, 0, "CACHE-5 oversized"),
    ),
    "rendered over": (lambda it, n: (it.send(A), it.render(None)), NEEDED),
    "a texture copied over": (
        lambda it, n: (
            it.send(A),
            it.submit(
                lambda e: e.copy_texture_to_texture(
                    {"texture": it.other}, {"texture": it.texture, "origin": (3, 3, 0)}, (1, 1, 1)
                )
            ),
        ),
        NEEDED,
    ),
    "rendered twice": (lambda it, n: it.render(None, None), RERENDERED),
    "rendered twice from other data": (lambda it, n: it.render(A, B), (2, 128, 0)),
    "blended twice": (lambda it, n: it.render(None, None, load="load", blend=ADD), (0, 0, 0)),
}


BLOCK = "layout(binding = 1) buffer Data { uint data[]; }"
READ_ONLY_BLOCK = "layout(binding = 1) readonly buffer Data { uint data[]; }; shared uint x"
IMAGE = "layout(binding = 1, rgba8) uniform image2D image"

GL_PROGRAMS = {
    "unchanged": (lambda it, n: it.buffer.write(A), RESENT),
    "changed": (lambda it, n: it.buffer.write(marked(ramp(64), 63, n)), NEEDED),
    "chunks": (lambda it, n: it.buffer.write_chunks(A[:8], 4, 16, 2), (1, 8, 8, "FRAME-2 resent")),
    "chunks in between": (
        lambda it, n: (it.buffer.write(A), it.buffer.write_chunks(B[:8], 4, 16, 2)),
        (2, 72, 0),
    ),
    "orphaning": (lambda it, n: (it.buffer.orphan(), it.buffer.write(A)), (2, 128, 0)),
    "a new buffer": (lambda it, n: it.context.buffer(A).release(), NEEDED),
    "a reserve in words": (lambda it, n: it.context.buffer(reserve="1KB").release(), (1, 1024, 0)),
    "cleared": (lambda it, n: (it.buffer.write(A), it.buffer.clear()), NEEDED),
    "copied over": (lambda it, n: (it.buffer.write(A), it.context.copy_buffer(it.buffer, it.other)), NEEDED),
    "read into": (lambda it, n: (it.buffer.write(A), it.texture.read_into(it.buffer)), NEEDED),
    "transform feedback": (
        lambda it, n: (it.buffer.write(A), it.feedback.transform(it.buffer, vertices=3)),
        NEEDED,
    ),
    "written by a shader": (lambda it, n: (it.buffer.write(A), it.compute(BLOCK, "data[0]++")), NEEDED),
    "only read by a shader": (
        lambda it, n: (it.buffer.write(A), it.compute(READ_ONLY_BLOCK, "x = data[0]")),
        RESENT,
    ),
    "an image store": (
        lambda it, n: (it.texture.write(A), it.compute(IMAGE, "imageStore(image, ivec2(0), vec4(1))")),
        NEEDED,
    ),
    "an unchanged texture": (lambda it, n: it.texture.write(A), RESENT_TEXTURE),
    "a viewport": (lambda it, n: it.texture.write(A[:8], (1, 2, 2, 1)), (1, 8, 8, "CACHE-2 resent")),
    "changes in the alignment": (
        lambda it, n: it.texture.write(marked(ramp(16), 4, n), (1, 2), alignment=8),
        (1, 8, 8, "CACHE-2 resent"),
    ),
    "a slice of a volume": (lambda it, n: it.volume.write(A, (0, 0, 2, 4, 4, 1)), RESENT_TEXTURE),
    "each face of a cube": (lambda it, n: [it.cube.write(face, ramp(64, n)) for face in (0, 1)], (2, 128, 0)),
    "filled from a buffer": (lambda it, n: (it.texture.write(A), it.texture.write(it.buffer)), (2, 64, 0)),
    "rendered over": (lambda it, n: (it.texture.write(A), it.render(1)), NEEDED),
    "rendered over in a scope": (lambda it, n: (it.texture.write(A), it.draw_in_scope()), NEEDED),
    "a framebuffer copied over": (
        lambda it, n: (it.texture.write(A), it.context.copy_framebuffer(it.framebuffer, it.screen)),
        NEEDED,
    ),
    "rendered twice": (lambda it, n: it.render(n, n), RERENDERED),
    "rendered with other uniforms": (lambda it, n: it.render(-1, -2, -1), (0, 0, 0)),
}


@pytest.mark.parametrize("name", WGPU_PROGRAMS)
def test_a_wgpu_program_has_exactly_its_waste(device, summary, name):
    frame, expected = WGPU_PROGRAMS[name]
    assert summary(record(frame, Wgpu(device)).report()) == expected


@pytest.mark.parametrize("name", GL_PROGRAMS)
def test_a_moderngl_program_has_exactly_its_waste(context, summary, name):
    frame, expected = GL_PROGRAMS[name]
    assert summary(record(frame, Gl(context)).report()) == expected


def test_an_upload_is_redundant_exactly_when_the_driver_already_held_it(context):
    side = st.integers(0, 2)
    writes = st.tuples(side, side, st.integers(1, 3), st.integers(1, 3), st.integers(1, 2))

    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(st.lists(writes | st.none(), min_size=6, max_size=12))
    def check(steps):
        texture, held = context.texture((5, 5), 3, bytes(75)), []
        framebuffer = context.framebuffer(texture)
        with recording() as audit:
            for step in steps:
                before = texture.read()
                if step:
                    texture.write(bytes([step[4]]) * (step[2] * step[3] * 3), step[:4])
                else:
                    framebuffer.clear()
                held.append(int(bool(step) and texture.read() == before))
                audit.mark_frame()
        assert [frame["redundant_calls"] for frame in audit.report()["frames"]] == held

    check()


def test_a_budget_fails_with_the_findings_and_passes_when_kept(context):
    audit = record(GL_PROGRAMS["unchanged"][0], Gl(context))
    audit.assert_budget(calls=1, bytes=64)
    with pytest.raises(AssertionError, match=r"(?s)FRAME-2.*test_python.py.*redundant_bytes is 64"):
        audit.assert_budget(redundant_bytes=63)
    with pytest.raises(CannotJudge, match="did you mean 'bytes'"):
        audit.assert_budget(byte=1)


def test_waste_past_the_cap_is_not_taken_for_none(context):
    large, data = context.buffer(reserve=2 << 20), bytes(2 << 20)
    audit = record(lambda it, n: it.write(data), large, shadow_mib=1)
    assert audit.report()["shadow"]["peak_bytes"] == 0
    with pytest.raises(CannotJudge, match="not compared"):
        audit.assert_budget(redundant_bytes=0)


def test_a_pass_from_before_the_recording_is_named(device):
    compute_pass = device.create_command_encoder().begin_compute_pass()
    module = device.create_shader_module(code="@compute @workgroup_size(1) fn main() {}")
    pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
    audit = record(lambda it, n: (it.write(A), compute_pass.set_pipeline(pipeline)), Wgpu(device))
    with pytest.raises(CannotJudge, match=r"set_pipeline in <lambda> \(.*test_python.py:\d+\): its pass"):
        audit.assert_budget(calls=1)


def test_shadows_are_freed_with_their_resources(device):
    def frame(device, number):
        device.queue.write_buffer(device.create_buffer(size=1024, usage="COPY_DST"), 0, bytes(1024))

    assert record(frame, device, frames=50).report()["shadow"]["peak_bytes"] <= 4096


def test_a_recording_with_no_marker_says_what_to_add(context):
    with recording() as audit, pytest.raises(CannotJudge, match="mark_frame"):
        context.buffer(A) and audit.report()


def test_errors_pass_through_and_the_call_still_counts(context):
    def frame(buffer, number):
        with pytest.raises(moderngl.Error):
            buffer.write(A, 4)

    steady = record(frame, context.buffer(reserve=64)).report()["steady"]
    assert (steady["calls"], steady["bytes"], steady["redundant_bytes"]) == (1, 64, 0)


def test_every_patch_is_undone_even_after_an_error(device):
    modules = moderngl, wgpu.backends.wgpu_native
    owners = [moderngl, *(it for module in modules for it in vars(module).values() if isinstance(it, type))]
    before = [dict(vars(owner)) for owner in owners]
    with pytest.raises(ZeroDivisionError), recording():
        1 / ([dict(vars(owner)) for owner in owners] == before)
    assert [dict(vars(owner)) for owner in owners] == before


def test_recording_changes_no_pixel(context):
    def pixels():
        objects = Gl(context)
        objects.texture.write(A)
        objects.compute(IMAGE, "imageStore(image, ivec2(1), vec4(1))")
        context.memory_barrier()
        return objects.texture.read(), context.error

    bare = pixels()
    with recording():
        assert pixels() == bare
    assert bare[0] == marked(ramp(64), slice(20, 24), 255).tobytes()
