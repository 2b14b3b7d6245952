"""Headless GL contexts, of which one is current at a time."""

import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

import moderngl

from conformance.files.gpus import chosen_gpu, preference
from conformance.messages.errors import CannotJudge
from conformance.observe.python.gl.library import current_context
from conformance.observe.python.libraries import require_supported
from conformance.platforms import install_hint, may_have_gpu

if sys.platform == "linux":
    os.environ.setdefault("PYOPENGL_PLATFORM", "egl")

# Unless the libraries are named, moderngl starts `ldconfig` twice for each context to find them.
EGL: dict[str, Any] = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}
MOST_EGL_DEVICES = 16


@cache
def _settings() -> dict[str, Any]:
    """EGL lists each GPU and Mesa's software renderer as a device. Elsewhere the system chooses."""
    require_supported("moderngl")
    if sys.platform != "linux":
        return {}
    _show_contexts_to_pyopengl()
    renderers = {}
    for index in range(MOST_EGL_DEVICES if may_have_gpu() else 0):
        with suppress(Exception):
            settings: dict[str, Any] = EGL | {"device_index": index}
            context = moderngl.create_context(standalone=True, **settings)
            renderers[index] = context.info["GL_RENDERER"]
            context.release()
    best = min(renderers, key=lambda index: preference(renderers[index], chosen_gpu()), default=0)
    return EGL | {"device_index": best}


def _show_contexts_to_pyopengl() -> None:
    """If the target imported it before the variable above was set, it would look only for GLX's."""
    from OpenGL import platform

    for owner in (platform, platform.PLATFORM):
        owner.GetCurrentContext = owner.CurrentContextIsValid = current_context


class GlContext:
    def __init__(self) -> None:
        settings = _settings()
        try:
            self.ctx: Any = moderngl.create_context(standalone=True, **settings)
        except Exception as error:
            raise CannotJudge(f"no GL context ({error}): {install_hint('gl')}") from error
        self._handle = current_context()
        # One without attachments would take GL 4.3, and macOS has 4.1.
        self._no_target = self.ctx.framebuffer(self.ctx.renderbuffer((1, 1)))

    def activate(self) -> None:
        if current_context() != self._handle:
            self.ctx.__enter__()

    def forget_framebuffer(self) -> None:
        """moderngl binds the last one that was used again and again, even after it has been freed."""
        self._no_target.use()

    def close(self) -> None:
        self.activate()
        self.ctx.__exit__(None, None, None)
        self.ctx.release()
