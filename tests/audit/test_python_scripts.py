"""Whole scripts under `gpuconform audit`: raw GL by each binding, and recording by the clock."""

from pathlib import Path

import pytest

from tests.audit.python_programs import RESENT

EXAMPLES = Path(__file__).parents[2] / "examples/audit"
NO_FINDINGS = {"budget.toml": "findings = 0"}
BUDGET = "--budget", "budget.toml"


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("EGL_PLATFORM", "surfaceless")
    monkeypatch.setenv("PYOPENGL_PLATFORM", "egl")


def test_a_wasteful_pyglet_game_fails_with_its_lines(command):
    result = command(EXAMPLES / "pyglet_scene.py", "--frames", 10, *BUDGET, files=NO_FINDINGS)
    findings = [(each["clause"], each["symptom"], each["wasted_bytes"]) for each in result.audit["findings"]]
    assert (result.returncode, findings) == (
        1,
        [("CACHE-2", "resent", 64 * 64 * 4), ("FRAME-2", "resent", 40 * 6 * 4)],
    )
    assert all(
        "pyglet_scene.py" in each[place] for each in result.audit["findings"] for place in ("site", "made")
    )
    assert result.audit["frame_source"] == "ended by a buffer swap"


def test_a_clean_pyglet_game_passes(command, summary):
    result = command(
        EXAMPLES / "pyglet_scene.py", "--seconds", 0.5, *BUDGET, "--", "cured", files=NO_FINDINGS
    )
    # The ball's four corners have three floats each.
    assert (result.returncode, summary(result.audit)) == (0, (1, 48, 0))
    assert [result.audit["steady"]["draws"], result.audit["steady"]["passes"], result.audit["contexts"]] == [
        3,
        1,
        1,
    ]


PYGLET = """
import pyglet
window = pyglet.window.Window(8, 8%s)
"""
SCRIPTS = {
    "vispy": """
import numpy as np
from vispy import app, gloo
canvas = app.Canvas(app="egl", size=(8, 8))
program = gloo.Program(
    "attribute vec2 at; void main() { gl_Position = vec4(at, 0, 1); }",
    "void main() { gl_FragColor = vec4(1); }",
)
program["at"] = corners = gloo.VertexBuffer(data := np.ones((8, 2), np.float32))
while True:
    corners.set_subdata(data)
    program.draw("points")
    canvas.swap_buffers()
""",
    "PyOpenGL": PYGLET % ""
    + """
from OpenGL import GL
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, GL.glGenBuffers(1))
while True:
    GL.glBufferData(GL.GL_ARRAY_BUFFER, bytes(64), GL.GL_STATIC_DRAW)
""",
    "moderngl in a pyglet window": PYGLET % ""
    + """
import moderngl
buffer = moderngl.create_context().buffer(reserve=64)
window.on_draw = lambda: buffer.write(bytes(64))
pyglet.app.run()
""",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_binding_is_heard_once(command, summary, name):
    audit = command("app.py", "--frames", 10, files={"app.py": SCRIPTS[name]}).audit
    assert (summary(audit), audit["contexts"]) == (RESENT, 1)


def test_raw_gl_is_audited_without_moderngl(command, summary, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    files = {"app.py": SCRIPTS["PyOpenGL"], "sitecustomize.py": "import sys; sys.modules['moderngl'] = None"}
    assert summary(command("app.py", "--frames", 10, files=files).audit) == RESENT


def test_old_gl_is_named_and_passes_no_budget(command):
    script = """
import numpy as np
from vispy import app
from OpenGL import GL
canvas = app.Canvas(app="egl", size=(8, 8))
while True:
    GL.glBegin(GL.GL_POINTS), GL.glVertex2f(0, 0), GL.glEnd()
    GL.glVertexPointer(2, GL.GL_FLOAT, 0, np.zeros(6, "f4"))
    GL.glDrawElements(GL.GL_POINTS, 1, GL.GL_UNSIGNED_BYTE, bytes(1))
"""
    result = command("app.py", "--frames", 6, *BUDGET, files={"app.py": script, **NO_FINDINGS})
    calls = [gap["text"].partition(": ")[0] for gap in result.audit["gaps"]]
    lines = enumerate(["glEnd", "glVertexPointer", "glDrawElements"], 7)
    assert (result.returncode, calls) == (2, [f"{call} in <module> (app.py:{line})" for line, call in lines])


UPLOADS = {
    "moderngl": """
import moderngl
context = moderngl.create_context(standalone=True, backend="egl")
new, write = lambda: context.buffer(reserve=64), lambda buffer, data: buffer.write(data)
""",
    "wgpu-py": """
import wgpu
device = wgpu.utils.get_default_device()
new = lambda: device.create_buffer(size=64, usage="COPY_DST")
write = lambda buffer, data: device.queue.write_buffer(buffer, 0, data)
""",
}
LOADING_FIRST = """
import itertools
spinner, assets = new(), []
for frame in itertools.count():
    if frame < 8:
        write(spinner, bytes([frame]) * 4)
        assets.append(new())
    else:
        write(assets[0], bytes(64))
"""


@pytest.mark.parametrize("api", UPLOADS)
def test_loading_is_warm_up(command, summary, api):
    audit = command("app.py", "--seconds", 0.5, files={"app.py": UPLOADS[api] + LOADING_FIRST}).audit
    assert (summary(audit), audit["warm_up_frames"]) == (RESENT, 8)


def test_a_loop_that_leaks_is_not_taken_for_loading_for_ever(command):
    script = """
spinner, kept = new(), []
for frame in range(8):
    write(spinner, bytes([frame]) * 4)
while True:
    kept.append(new())
    write(kept[-1], bytes(64))
"""
    files = {"app.py": UPLOADS["moderngl"] + script, **NO_FINDINGS}
    result = command("app.py", "--seconds", 0.5, *BUDGET, files=files)
    assert (result.returncode, result.audit["growth"]) == (1, {"live_bytes": 64, "live_objects": 1})
    assert [each["site"] for each in result.audit["findings"]] == ["<lambda> (app.py:4)"]


def test_a_longer_loop_does_not_vouch_for_one_that_follows_it(command):
    script = """
buffer = new()
for frame in range(9):
    write(buffer, bytes([frame]) * 4)
for frame in range(6):
    write(buffer, bytes(64))
"""
    result = command("app.py", *BUDGET, files={"app.py": UPLOADS["moderngl"] + script, **NO_FINDINGS})
    assert (result.returncode, "each a turn of the loop at app.py:9" in result.stderr) == (2, True)


def test_a_frame_rate_cap_makes_no_frames(command, summary):
    script = """
import itertools
buffer = new()
for turn in itertools.count():
    if turn % 50 == 0:
        write(buffer, bytes(64))
"""
    assert (
        summary(command("app.py", "--frames", 10, files={"app.py": UPLOADS["moderngl"] + script}).audit)
        == RESENT
    )


def test_a_function_that_a_library_keeps_calling_draws_a_frame(command):
    script = """
import sched
buffers, scheduler = [new() for _ in range(30)], sched.scheduler()
def draw():
    for each in buffers[:20]:
        write(each, bytes(64))
    for each in buffers[20:]:
        write(each, bytes(64))
    scheduler.enter(0, 0, draw)
scheduler.enter(0, 0, draw)
scheduler.run()
"""
    audit = command("app.py", "--frames", 10, files={"app.py": UPLOADS["moderngl"] + script}).audit
    assert (audit["steady"]["redundant_calls"], audit["frame_source"]) == (30, "a call of draw at app.py:8")


def test_an_error_leaves_a_report_and_can_be_tolerated(command):
    script = (
        UPLOADS["moderngl"]
        + "buffer = new()\nfor n in range(9, -1, -1):\n    write(buffer, bytes(64)), 1 / n"
    )
    result = command("app.py", *BUDGET, files={"app.py": script, **NO_FINDINGS})
    texts = [gap["text"] for gap in result.audit["gaps"]]
    assert (result.returncode, texts) == (
        2,
        ["script error: ZeroDivisionError: division by zero in <module> (app.py:7)"],
    )
    assert command("app.py", *BUDGET, "--tolerate", "ZeroDivisionError").returncode == 1


SWALLOWED = {
    "in a thread": """
from threading import Thread
(thread := Thread(target=lambda: 1 / 0)).start(), thread.join()""",
    "in a handler of vispy": """
from vispy.util.event import EventEmitter
(emit := EventEmitter(type="draw")).connect(lambda event: 1 / 0), emit()""",
}


@pytest.mark.parametrize("name", SWALLOWED)
def test_an_error_that_the_script_outlives_is_still_an_error(command, name):
    script = UPLOADS["moderngl"] + SWALLOWED[name] + "\nbuffer = new()\nwhile True: write(buffer, bytes(64))"
    result = command("app.py", "--frames", 6, files={"app.py": script})
    assert (result.returncode, "script error: ZeroDivisionError" in result.stderr) == (2, True)


def test_work_that_goes_on_after_the_last_frame_is_not_passed(command):
    script = """
from conformance.audit import mark_frame
buffer = new()
for frame in range(4):
    write(buffer, bytes([frame]) * 4), mark_frame()
while True:
    write(buffer, bytes(64))
"""
    result = command("app.py", "--timeout", 10, files={"app.py": UPLOADS["moderngl"] + script})
    assert (result.returncode, "in which no frame ended" in result.stderr) == (2, True)


def test_a_clean_pygfx_scene_passes_once_small_findings_are_ignored(command):
    scene = (EXAMPLES / "pygfx_scene.py").read_text().replace("    positions.update_full()\n", "")
    files = {"app.py": scene, "budget.toml": "findings = 0\nignore_below = 1024"}
    result = command("app.py", "--frames", 10, *BUDGET, files=files)
    assert (result.returncode, [each["wasted_bytes"] for each in result.audit["findings"]]) == (0, [288])
