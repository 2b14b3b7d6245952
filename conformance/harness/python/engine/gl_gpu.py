"""The GL context that an engine draws on."""

from collections.abc import Sequence
from typing import Any

import moderngl

from conformance.adapter import Bound
from conformance.harness.python.engine.gl_reader import GlReader, gl_name
from conformance.harness.python.engine.steps import Reads
from conformance.harness.python.gl_context import GlContext
from conformance.harness.python.steps import Observation
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python.events import Draw
from conformance.observe.python.resources import State

from OpenGL import GL  # isort: skip

PIXEL_STORE_DEFAULTS = {
    getattr(GL, f"GL_{direction}_{name}"): 4 if name == "ALIGNMENT" else 0
    for direction in ("PACK", "UNPACK")
    for name in (
        *("ALIGNMENT", "ROW_LENGTH", "IMAGE_HEIGHT", "SWAP_BYTES"),
        *("SKIP_PIXELS", "SKIP_ROWS", "SKIP_IMAGES"),
    )
}


class EngineContext:
    def __init__(self) -> None:
        self._context: GlContext | None = None
        self._reader: GlReader | None = None

    @property
    def handle(self) -> Any:
        assert self._context
        return self._context.ctx

    def open(self) -> None:
        if self._context:
            self._context.activate()
            self._reset()
        else:
            self._context, self._reader = GlContext(), None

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

    def raise_pending_error(self) -> None:
        if errors := self._take_errors():
            raise moderngl.Error(errors[0])

    def bound_by(self, draw: Draw, reads: Reads) -> list[Bound]:
        raise ValueError("on moderngl, draw() must return a Bound")

    def state_of(self, bound: Bound) -> State | None:
        kind, handle = ("texture", bound.texture) if bound.buffer is None else ("buffer", bound.buffer)
        # The name of a freed object may be another's by now.
        if (hold := WATCHER.holds.get(handle)) and hold.resource.state is not State.LIVE:
            return hold.resource.state
        name, device = gl_name(handle), WATCHER.devices.get(self.handle)
        if not (GL.glIsTexture if kind == "texture" else GL.glIsBuffer)(name):
            return State.RELEASED
        return State.LIVE if device and (kind, name) in device.live else None

    def read_texture(self, bound: Bound, reads: Reads) -> Observation:
        return self._open_reader().read_texture(gl_name(bound.texture), gl_name(bound.sampler), reads)

    def read_buffers(self, buffers: Sequence[Bound]) -> Observation:
        reader = self._open_reader()
        return {"buffers": [reader.read_buffer(gl_name(each.buffer), each.offset) for each in buffers]}

    def _open_reader(self) -> GlReader:
        self._reader = self._reader or GlReader(self.handle.default_texture_unit)
        return self._reader

    def _take_errors(self) -> list[str]:
        return list(iter(lambda: self.handle.error, "GL_NO_ERROR")) if self._context else []

    def _reset(self) -> None:
        """Forgets what the last program's engine left behind."""
        self._take_errors()
        for name, value in PIXEL_STORE_DEFAULTS.items():
            GL.glPixelStorei(name, value)
        for target in (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER):
            GL.glBindBuffer(target, 0)
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_FRAMEBUFFER_SRGB):
            GL.glDisable(capability)
        self.handle.enable_only(moderngl.NOTHING)
        self.handle.clear_samplers()
        GL.glActiveTexture(GL.GL_TEXTURE0)
