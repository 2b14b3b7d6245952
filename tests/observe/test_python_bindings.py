"""The watcher hears raw GL through each binding. Each runs in a process that imports no other."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import sys
from conformance.observe.python.events import Listener
from conformance.observe.python.gl.watcher import GlWatcher
from conformance.observe.python.watcher import Watcher

class Log(Listener):
    def made(self, resource):
        made.append(resource)

    def lost_track(self, error=None):
        print(repr(error))

made = []
{before}
with Watcher(Log()) as watcher:
    GlWatcher(watcher)
    {work}
    print(made[-1].size, made[-1].state.name, *sorted({{"OpenGL"}} & set(sys.modules)))
"""
PYGLET = """import pyglet; pyglet.options.headless = True; import pyglet.window, pyglet.image"""
VISPY = "from vispy import app, gloo; canvas = app.Canvas(app='egl', size=(1, 1))"
WORK = {
    "pyglet": (
        PYGLET,
        "pyglet.window.Window(1, 1); pyglet.image.Texture.create(3, 2).delete()",
        "24 RELEASED",
    ),
    "vispy": (
        VISPY,
        "buffer = gloo.IndexBuffer(__import__('numpy').zeros(5, 'u2')); "
        "canvas.context.glir.associate(buffer.glir); canvas.context.flush_commands()",
        "10 LIVE",
    ),
    "PyOpenGL": (
        VISPY,
        "from OpenGL.raw.GL.VERSION import GL_1_5 as gl; gl.glBindBuffer(0x8892, 7); "
        "gl.glBufferData(0x8892, 12, None, 0x88E4)",
        "12 LIVE OpenGL",
    ),
}


@pytest.mark.parametrize("is_imported_first", [True, False])
@pytest.mark.parametrize("binding", WORK)
def test_storage_is_seen_through_every_binding(binding, is_imported_first):
    setup, work, expected = WORK[binding]
    pytest.importorskip("pyglet" if binding == "pyglet" else "vispy")
    before, work = (setup, work) if is_imported_first else ("", f"{setup}; {work}")
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT.format(before=before, work=work)],
        env=os.environ | {"EGL_PLATFORM": "surfaceless", "PYOPENGL_PLATFORM": "egl"},
        capture_output=True,
        text=True,
    )
    assert result.stdout.strip() == expected, result.stderr
