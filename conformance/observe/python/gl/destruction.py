"""Asks the window system whether a context has been destroyed, since compiled code does that unheard."""

from collections.abc import Callable
from ctypes import CDLL, CFUNCTYPE, byref, c_int, c_void_p
from functools import cache, partial
from typing import Any

EGL, XLIB = "libEGL.so.1", "libX11.so.6"
# libglvnd's, which looks a handle up before it follows it. Another GLX might read freed memory.
GLX = "libGLX.so.0"
EGL_CONFIG_ID, EGL_NOT_INITIALIZED, EGL_BAD_CONTEXT = 0x3028, 0x3001, 0x3006
GLX_SCREEN, GLX_BAD_CONTEXT = 0x800C, 5

_ignore_x_error = CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda display, event: 0)


def destruction_test() -> Callable[[], bool]:
    """For the context that is current now. Where the window system cannot tell, the answer is no."""
    if context := _pointer(EGL, "eglGetCurrentContext"):
        return partial(_is_gone_from_egl, _pointer(EGL, "eglGetCurrentDisplay"), context)
    if context := _pointer(GLX, "glXGetCurrentContext"):
        return partial(_is_gone_from_glx, context)
    return lambda: False


def _is_gone_from_egl(display: c_void_p, context: c_void_p) -> bool:
    egl = _library(EGL)
    if egl.eglQueryContext(display, context, EGL_CONFIG_ID, byref(c_int())):
        return False
    return bool(egl.eglGetError() in (EGL_BAD_CONTEXT, EGL_NOT_INITIALIZED))


def _is_gone_from_glx(context: c_void_p) -> bool:
    # The engine's own connection may have been closed with its context.
    if not (display := _pointer(XLIB, "XOpenDisplay", None)):
        return False
    # The default handler ends the process.
    handler = _pointer(XLIB, "XSetErrorHandler", _ignore_x_error)
    answer = _library(GLX).glXQueryContext(display, context, GLX_SCREEN, byref(c_int()))
    _library(XLIB).XCloseDisplay(display)
    _library(XLIB).XSetErrorHandler(handler)
    return bool(answer == GLX_BAD_CONTEXT)


def _pointer(library: str, name: str, *arguments: object) -> c_void_p:
    """Null if the system has no such library."""
    if not (loaded := _library(library)):
        return c_void_p()
    function = getattr(loaded, name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


@cache
def _library(name: str) -> Any:
    try:
        return CDLL(name)
    except OSError:
        return None
