"""Reads back from whichever GL context is current."""

from collections.abc import Sequence
from contextlib import suppress
from ctypes import c_uint
from weakref import WeakKeyDictionary

from conformance.adapter import Bound
from conformance.harness.python.engine.gl_reader import GlReader, gl_name
from conformance.harness.python.engine.steps import Reads
from conformance.harness.python.steps import Observation
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python import gl_bindings, gl_library, gl_queries
from conformance.observe.python.events import Draw
from conformance.observe.python.gl_contexts import Context
from conformance.observe.python.resources import State

from OpenGL import GL  # isort: skip

ERRORS = {
    int(getattr(GL, name)): name
    for name in (
        *("GL_INVALID_ENUM", "GL_INVALID_VALUE", "GL_INVALID_OPERATION"),
        *("GL_INVALID_FRAMEBUFFER_OPERATION", "GL_OUT_OF_MEMORY"),
    )
}

_get_error = gl_library.function("glGetError", result=c_uint)


class GlError(Exception):
    pass


class CurrentContext:
    def __init__(self) -> None:
        self._readers: WeakKeyDictionary[Context, GlReader] = WeakKeyDictionary()
        self._errors: list[int] = []

    def raise_pending_error(self) -> None:
        self._take_errors()
        errors, self._errors = self._errors, []
        WATCHER.raise_deferred()
        if errors:
            raise GlError(ERRORS.get(errors[0], hex(errors[0])))

    def bound_by(self, draw: Draw, reads: Reads) -> list[Bound]:
        # Or the read-back would take the engine's errors for its own.
        self._take_errors()
        if "role" in reads:
            buffers = (
                each
                for each in draw.buffers or gl_bindings.bound_buffers(draw.firsts)
                if each.role == reads["role"]
            )
            return [Bound(buffer=each.handle, offset=each.offset) for each in buffers]
        pairs = {(slot.texture, slot.sampler) for slot in gl_bindings.sampled_slots() if slot.texture}
        return [Bound(*pair) for pair in pairs]

    def state_of(self, bound: Bound) -> State | None:
        kind, handle = ("texture", bound.texture) if bound.buffer is None else ("buffer", bound.buffer)
        # The name of a freed object may be another's by now.
        if (hold := WATCHER.holds.get(handle)) and hold.resource.state is not State.LIVE:
            return hold.resource.state
        name, device = gl_name(handle), self._current().device
        if not (GL.glIsTexture if kind == "texture" else GL.glIsBuffer)(name):
            return State.RELEASED
        return State.LIVE if (kind, name) in device.live else None

    def read_texture(self, bound: Bound, reads: Reads) -> Observation:
        return self._reader().read_texture(gl_name(bound.texture), gl_name(bound.sampler), reads)

    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation:
        read = self._reader().read_buffer
        return {"buffers": [read(gl_name(each.buffer), each.offset, most_bytes) for each in buffers]}

    def _current(self) -> Context:
        if not (context := WATCHER.gl_contexts.current()):
            raise ValueError("the engine left no GL context current")
        return context

    def _reader(self) -> GlReader:
        if (context := self._current()) not in self._readers:
            # The last unit is the one that moderngl keeps for its own work.
            self._readers[context] = GlReader(gl_queries.integer(GL.GL_MAX_TEXTURE_IMAGE_UNITS) - 1)
        return self._readers[context]

    def _take_errors(self) -> None:
        if gl_library.current_context():
            self._errors += iter(_get_error, GL.GL_NO_ERROR)

    def _forget_errors(self) -> None:
        with suppress(Exception):
            self.raise_pending_error()
