"""GL contexts, by the window system's handles. Contexts that share their objects are one device."""

from dataclasses import dataclass, field
from functools import partial

from conformance.observe.python.gl.entry_points import EntryPoints
from conformance.observe.python.gl.library import current_context
from conformance.observe.python.resources import Device, Resource
from conformance.observe.python.watcher import Watcher

API = "opengl"
# The signature of each, and which argument is the context to share with.
CREATORS = {
    "eglCreateContext": ("pppp:p", 2),
    "glXCreateContext": ("pppi:p", 2),
    "glXCreateNewContext": ("ppipi:p", 3),
    "glXCreateContextAttribsARB": ("pppip:p", 2),
}


@dataclass(eq=False)
class Context:
    device: Device
    display: int = 0
    """0 unless it was heard being made."""
    slots: dict[tuple[int, int], Resource] = field(default_factory=dict)
    """What raw calls last bound, by target and unit. The driver forgets that when the object is deleted."""


class GlContexts:
    def __init__(self, watcher: Watcher, entry_points: EntryPoints) -> None:
        self._watcher = watcher
        self._by_handle: dict[int, Context] = {}
        for name, (signature, shared) in CREATORS.items():
            entry_points.after(name, signature, partial(self._create, shared))
        for name, signature in (("eglDestroyContext", "pp:i"), ("glXDestroyContext", "pp")):
            entry_points.after(name, signature, lambda _, display, handle: self._destroy(handle))
        for name, signature in (("wglDeleteContext", "p:i"), ("CGLDestroyContext", "p:i")):
            entry_points.after(name, signature, lambda _, handle: self._destroy(handle))
        entry_points.after("eglTerminate", "p:i", self._terminate)

    def current(self) -> Context | None:
        return self._context(handle) if (handle := current_context()) else None

    def current_device(self, api: str) -> Device:
        """For another library, which has just used the current context."""
        handle = current_context()
        if handle not in self._by_handle or self._by_handle[handle].device.is_lost or not handle:
            self._by_handle[handle] = Context(Device(api))
        return self._by_handle[handle].device

    def _context(self, handle: int) -> Context:
        # The handle of a destroyed context is soon another's.
        if handle not in self._by_handle or self._by_handle[handle].device.is_lost:
            self._watcher.apis.add(API)
            self._by_handle[handle] = Context(Device(API))
        return self._by_handle[handle]

    def _create(self, shared: int, handle: int, *arguments: int) -> None:
        if handle:
            self._destroy(handle)
            self._by_handle[handle] = Context(self._context(arguments[shared] or handle).device, arguments[0])

    def _destroy(self, handle: int) -> None:
        context = self._by_handle.pop(handle, None)
        if context and all(other.device is not context.device for other in self._by_handle.values()):
            self._watcher.lose_device(context.device)

    def _terminate(self, _: int, display: int) -> None:
        for handle, context in list(self._by_handle.items()):
            if context.display == display:
                self._destroy(handle)
