"""Headless GL contexts, of which one is current at a time."""

import os
import sys
from typing import Any

import moderngl

from conformance.messages.errors import CannotJudge

if sys.platform == "linux":
    os.environ.setdefault("PYOPENGL_PLATFORM", "egl")

# Unless the libraries are named, moderngl starts `ldconfig` twice for each context to find them.
EGL = {"backend": "egl", "libgl": "libGL.so.1", "libegl": "libEGL.so.1"}


class GlContext:
    _current: "GlContext | None" = None

    def __init__(self) -> None:
        settings: dict[str, Any] = EGL if sys.platform == "linux" else {}
        try:
            self.ctx: Any = moderngl.create_context(standalone=True, **settings)
        except Exception as error:
            raise CannotJudge(
                f"no GL context ({error}): run `apt-get install libegl1 libgl1 libgl1-mesa-dri`"
            ) from error
        GlContext._current = self

    @property
    def driver(self) -> str:
        return f"{self.ctx.info['GL_RENDERER']}, OpenGL {self.ctx.info['GL_VERSION']}"

    def activate(self) -> None:
        if GlContext._current is not self:
            self.ctx.__enter__()
            GlContext._current = self

    def close(self) -> None:
        self.activate()
        self.ctx.__exit__(None, None, None)
        self.ctx.release()
        GlContext._current = None
