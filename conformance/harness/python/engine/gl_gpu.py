"""The moderngl context that an engine is given to draw on."""

from typing import Any

import moderngl

from conformance.harness.python.engine.gl_current import CurrentContext
from conformance.harness.python.gl_context import GlContext

from OpenGL import GL  # isort: skip

PIXEL_STORE_DEFAULTS = {
    getattr(GL, f"GL_{direction}_{name}"): 4 if name == "ALIGNMENT" else 0
    for direction in ("PACK", "UNPACK")
    for name in (
        *("ALIGNMENT", "ROW_LENGTH", "IMAGE_HEIGHT", "SWAP_BYTES"),
        *("SKIP_PIXELS", "SKIP_ROWS", "SKIP_IMAGES"),
    )
}


class EngineContext(CurrentContext):
    def __init__(self) -> None:
        super().__init__()
        self._context: GlContext | None = None

    @property
    def handle(self) -> Any:
        assert self._context
        return self._context.ctx

    def open(self) -> None:
        if self._context:
            self._context.activate()
            self._reset()
        else:
            self._context = GlContext()
        self._start_counting()

    def discard(self) -> None:
        if self._context:
            self.lose()

    def lose(self) -> None:
        assert self._context
        # Or moderngl would delete the names of dropped objects in whichever context is current by then.
        self.handle.gc_mode = None
        self._context.close()
        self._context = None

    def finish(self) -> None:
        if self._context:
            self.handle.gc()
            self.handle.gc_mode = None

    def _reset(self) -> None:
        """Forgets what the last program's engine left behind."""
        assert self._context
        self._context.forget_framebuffer()
        self._forget_errors()
        for name, value in PIXEL_STORE_DEFAULTS.items():
            GL.glPixelStorei(name, value)
        for target in (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
            GL.glBindBuffer(target, 0)
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_FRAMEBUFFER_SRGB):
            GL.glDisable(capability)
        self.handle.enable_only(moderngl.NOTHING)
        self.handle.clear_samplers()
        GL.glActiveTexture(GL.GL_TEXTURE0)
