"""Watches all that an application does with GL, through moderngl, a ctypes binding or both at once."""

import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec

from conformance.observe.python.gl.contexts import GlContexts
from conformance.observe.python.gl.entry_points import ANY_INTEGERS, EntryPoints
from conformance.observe.python.gl.inputs import GlInputs
from conformance.observe.python.gl.raw_calls import RawCalls
from conformance.observe.python.gl.raw_gaps import name_unfollowed_calls
from conformance.observe.python.gl.raw_outputs import RawOutputs
from conformance.observe.python.gl.raw_uploads import RawUploads
from conformance.observe.python.gl.targets import GlTargets
from conformance.observe.python.libraries import is_usable
from conformance.observe.python.resources import Device
from conformance.observe.python.watcher import Watcher

SWAPS = """eglSwapBuffers glXSwapBuffers wglSwapBuffers SwapBuffers glfwSwapBuffers glutSwapBuffers
    SDL_GL_SwapWindow"""
# What applications most often set behind moderngl's back.
STATE_CHANGES = {
    "glEnable glDisable": "i",
    "glBindTexture glBindSampler": "ii",
    "glBindBufferBase": "iii",
    "glBindBufferRange": "iiipp",
    "glViewport glScissor glColorMask": "iiii",
}


class GlWatcher:
    def __init__(self, watcher: Watcher) -> None:
        entry_points, targets = EntryPoints(watcher), GlTargets(watcher.listener)
        self.contexts, self.passes = GlContexts(watcher, entry_points), targets.passes
        self.calls = calls = RawCalls(watcher, entry_points, self.contexts)
        inputs = GlInputs(calls)
        RawUploads(calls, targets.passes.end_on)
        RawOutputs(calls, inputs, targets)
        name_unfollowed_calls(calls)
        entry_points.after(SWAPS, ANY_INTEGERS, lambda *_: watcher.listener.swapped())
        if is_usable("moderngl"):
            _join_moderngl(calls, inputs, targets)
        entry_points.install()


def is_pyopengl_compiled() -> bool:
    """With its accelerator, PyOpenGL 4 calls GL from C, where nothing hears it."""
    has_choice = "OpenGL" in sys.modules and find_spec("OpenGL.dispatch")
    return bool(has_choice and import_module("OpenGL.dispatch").active() == "c")


def _join_moderngl(calls: RawCalls, inputs: GlInputs, targets: GlTargets) -> None:
    # It is an optional dependency.
    import moderngl

    from conformance.observe.python.gl.moderngl_draws import GlDraws
    from conformance.observe.python.gl.moderngl_uploads import API

    watcher, swapping = calls.watcher, set[type]()

    def change_state(*_: object) -> None:
        targets.passes.raw_changes += 1

    def follow_windows(*_: object, **__: object) -> None:
        """moderngl-window's swaps may be made from C, or not at all. Its classes precede a context."""
        base = getattr(sys.modules.get("moderngl_window"), "BaseWindow", None)
        for window in set(_subclasses(base) if base else ()) - swapping:
            swapping.add(window)
            watcher.after(window, "swap_buffers", lambda *_, **__: watcher.listener.swapped())

    GlDraws(watcher, inputs, targets)
    watcher.new_device = lambda api: calls.contexts.current_device(api) if api == API else Device(api)
    # It may load GL through ctypes, and each of its calls would then be heard twice.
    watcher.wrap(moderngl, "init_context", calls.entry_points.bypassed_in)
    for names, signature in STATE_CHANGES.items():
        calls.entry_points.after(names, signature, change_state)
    watcher.after(moderngl, "create_context init_context", follow_windows)
    follow_windows()


def _subclasses(base: type) -> Iterator[type]:
    children: list[type] = base.__subclasses__()
    for each in children:
        yield each
        yield from _subclasses(each)
