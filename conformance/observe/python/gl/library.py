"""The system's GL, through no binding, so that an application may have any binding or none."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from ctypes import c_char_p, c_void_p
from functools import cache
from typing import Any

LIBRARIES = {
    "win32": ("opengl32",),
    "darwin": ("/System/Library/Frameworks/OpenGL.framework/OpenGL",),
}.get(sys.platform, ("libGL.so.1", "libOpenGL.so.0", "libGLESv2.so.2", "libEGL.so.1"))
ADDRESS_GETTERS = "eglGetProcAddress", "glXGetProcAddress", "glXGetProcAddressARB", "wglGetProcAddress"
CONTEXT_GETTERS = (
    "eglGetCurrentContext",
    "glXGetCurrentContext",
    "wglGetCurrentContext",
    "CGLGetCurrentContext",
)


def function(name: str, *parameters: Any, result: Any = None) -> Callable[..., Any]:
    """It is looked up at its first call, because some platforms need a current context for that."""

    @cache
    def found() -> Any:
        prototype = ctypes.CFUNCTYPE(result, *parameters)
        for exported in _exported(name, prototype):
            return exported
        for getter in ADDRESS_GETTERS:
            for address_of in _exported(getter, ctypes.CFUNCTYPE(c_void_p, c_char_p)):
                if address := address_of(name.encode()):
                    return prototype(address)
        raise LookupError(f"the driver has no {name}")

    return lambda *arguments: found()(*arguments)


def current_context() -> int:
    """The window system's handle of this thread's context, or 0 if it has none."""
    for getter in _context_getters():
        if handle := getter():
            return int(handle)
    return 0


@cache
def _context_getters() -> list[Any]:
    return [each for name in CONTEXT_GETTERS for each in _exported(name, ctypes.CFUNCTYPE(c_void_p))]


def _exported(name: str, prototype: Any) -> Iterator[Any]:
    for library in LIBRARIES:
        with suppress(OSError, AttributeError):
            yield prototype((name, _loaded(library)))


_loaded = cache(ctypes.CDLL)
