"""One canvas, and the parts that draw on it."""

from OpenGL import EGL
from vispy import app, gloo

from backends.adapters.vispy.painter import Painter
from backends.adapters.vispy.parts import Buffers, Targets, Textures
from backends.adapters.vispy.stage import STYLES, Stage
from backends.adapters.vispy.visuals import Images, Meshes

_contexts: list[tuple[object, object]] = []


class VispyEngine:
    styles = STYLES

    def __init__(self) -> None:
        _destroy_leaked_contexts()
        self._canvas = app.Canvas(app="egl", size=(1, 1))
        _contexts.append((EGL.eglGetCurrentDisplay(), EGL.eglGetCurrentContext()))
        painter, images = Painter(), Images()
        self.texture, self.buffer, self.target = Textures(painter, images), Buffers(painter), Targets(painter)
        self.mesh, self.show = Meshes(), Stage(self._canvas, images).show

    def close(self) -> None:
        self._canvas.close()
        # Instances change the backend of the whole process.
        gloo.gl.use_gl("gl2")


def _destroy_leaked_contexts() -> None:
    """A closed canvas leaves its context behind. That has been judged by now, and would fill the memory."""
    while _contexts:
        display, context = _contexts.pop()
        EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, EGL.EGL_NO_CONTEXT)
        EGL.eglDestroyContext(display, context)
