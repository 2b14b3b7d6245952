"""Whichever GL context is current, which may be one that the engine has opened for itself."""

from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from ctypes import c_uint
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from conformance.adapter import Bound
from conformance.harness.python.gpu.gl_reader import GlReader, gl_name, read_frame
from conformance.harness.python.gpu.interface import Driver, Held
from conformance.harness.python.steps import Observation, Unseen
from conformance.harness.python.traffic import WATCHER
from conformance.messages.errors import CannotJudge
from conformance.observe.python.events import DrawCall
from conformance.observe.python.gl import bindings as gl_bindings
from conformance.observe.python.gl import census as gl_census
from conformance.observe.python.gl import library as gl_library
from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl import targets as gl_targets
from conformance.observe.python.gl.contexts import Context
from conformance.observe.python.gl.destruction import destruction_test
from conformance.observe.python.gl.watcher import GlWatcher
from conformance.observe.python.resources import Resource, State
from refmodel.resources.requests import Reads, ReadsBuffer, ReadsTexture

from OpenGL import GL  # isort: skip

ERRORS = {
    int(getattr(GL, name)): name
    for name in (
        *("GL_INVALID_ENUM", "GL_INVALID_VALUE", "GL_INVALID_OPERATION"),
        *("GL_INVALID_FRAMEBUFFER_OPERATION", "GL_OUT_OF_MEMORY"),
    )
}

CONTEXT_IS_GONE = (
    "the engine's GL context is no longer current, and is not known to be destroyed, so its storage cannot be"
    " counted. In `close`, leave the context current or destroy it"
)

GL_WATCHER = GlWatcher(WATCHER)

_get_error = gl_library.function("glGetError", result=c_uint)


class GlError(Exception):
    pass


@dataclass
class _Tools:
    """What the harness keeps in one context."""

    census: gl_census.Census
    reader: GlReader | None = None
    is_of_this_engine: bool = True
    """If not, its census still counts what an earlier engine has left."""


class GlGpu:
    def __init__(self) -> None:
        self._tools: WeakKeyDictionary[Context, _Tools] = WeakKeyDictionary()
        self._counted: Context | None = None
        """The one that this engine's storage was last counted in."""
        self._is_destroyed: Callable[[], bool] = lambda: False
        """Asks the window system about that context."""
        self._has_unheard_storage = False
        self._errors: list[int] = []

    @property
    def handle(self) -> object:
        return None

    @property
    def driver(self) -> Driver:
        if not gl_library.current_context():
            raise CannotJudge("`opengl_engine` must leave the engine's GL context current")
        renderer, version = (GL.glGetString(name).decode() for name in (GL.GL_RENDERER, GL.GL_VERSION))
        count = gl_queries.integer(GL.GL_NUM_EXTENSIONS)
        extensions = {GL.glGetStringi(GL.GL_EXTENSIONS, index).decode() for index in range(count)}
        return Driver(f"{renderer}, OpenGL {version}", extensions, gl_queries.integer(GL.GL_MAX_TEXTURE_SIZE))

    def activate(self) -> None:
        """The engine does that."""

    def open(self) -> None:
        with suppress(Exception):
            self.raise_pending_error()
        self._start_counting()

    def discard(self) -> None:
        """The context is the engine's."""

    def lose(self) -> None:
        raise NotImplementedError("the context is the engine's")

    def finish(self) -> None:
        """GL reads back at once."""

    def raise_pending_error(self) -> None:
        self._take_errors()
        errors, self._errors = self._errors, []
        WATCHER.raise_deferred()
        if errors:
            raise GlError(ERRORS.get(errors[0], hex(errors[0])))

    def bound_by(self, draw: DrawCall, reads: Reads) -> list[Bound]:
        # Or the read-back would take the engine's errors for its own.
        self._take_errors()
        if isinstance(reads, ReadsBuffer):
            buffers = (each for each in gl_bindings.bound_buffers(draw.firsts) if each.role == reads.role)
            return [Bound(buffer=each.handle, offset=each.offset) for each in buffers]
        pairs = {(slot.texture, slot.sampler) for slot in gl_bindings.sampled_slots() if slot.texture}
        return [Bound(*pair) for pair in pairs]

    def targets_of(self, draw: DrawCall) -> Collection[Hashable]:
        framebuffer = gl_queries.integer(gl_targets.DRAW_FRAMEBUFFER_BINDING)
        return [("texture", name) for name, _ in gl_targets.attachments(framebuffer)] if framebuffer else []

    def identity_of(self, bound: Bound) -> tuple[str, int]:
        return (
            ("texture", gl_name(bound.texture)) if bound.buffer is None else ("buffer", gl_name(bound.buffer))
        )

    def unheard_storage(self, heard: Collection[Resource], *, is_thorough: bool) -> list[Held]:
        context, last = GL_WATCHER.contexts.current(), self._counted
        if last and not last.device.is_lost and (not context or context.device is not last.device):
            # Of a context that was heard being made, the watcher knows which others share its storage.
            if not last.display and self._is_destroyed() and not self._shares_with_current(last):
                WATCHER.lose_device(last.device)
            # A context that was heard being made would be heard being destroyed.
            elif self._has_unheard_storage or (heard and not last.display):
                raise Unseen(CONTEXT_IS_GONE)
            return []
        if not context:
            return []
        self._take_errors()
        own = [each for each in heard if each.device is context.device]
        with WATCHER.paused():
            tools = self._tools_here()
            known = {*(each.name for each in own), *(tools.reader.storage if tools.reader else ())}
            found = tools.census.storage(known, is_thorough=is_thorough)
        self._counted, self._is_destroyed = context, destruction_test()
        self._has_unheard_storage |= bool(found)
        # Compiled code may have freed what was heard being made.
        for each in own:
            if not gl_queries.exists(each.name):
                WATCHER.free(each)
        return [Held(f"{kind} made by a call that is not heard", size) for (kind, _), size in found.items()]

    def other_objects(self) -> dict[str, int]:
        self._current()
        with WATCHER.paused():
            return gl_census.other_objects()

    def state_of(self, bound: Bound) -> State | None:
        kind, handle = ("texture", bound.texture) if bound.buffer is None else ("buffer", bound.buffer)
        # The name of a freed object may be another's by now.
        if (hold := WATCHER.holds.get(handle)) and hold.resource.state is not State.LIVE:
            return hold.resource.state
        name, device = gl_name(handle), self._current().device
        if not (GL.glIsTexture if kind == "texture" else GL.glIsBuffer)(name):
            return State.RELEASED
        return State.LIVE if (kind, name) in device.live else None

    def read_texture(self, bound: Bound, reads: ReadsTexture) -> Observation:
        return self._reader().read_texture(gl_name(bound.texture), gl_name(bound.sampler), reads)

    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation:
        read = self._reader().read_buffer
        return {"buffers": [read(gl_name(each.buffer), each.offset, most_bytes) for each in buffers]}

    def read_frame(self, shown: object, width: int, height: int) -> bytes:
        self._current()
        return read_frame(shown, width, height)

    def inspect(self, use: Bound, probes: list[list[float]], seen: Observation) -> None:
        raise NotImplementedError("`cache` is run on moderngl")

    def read_pictures(self, textures: list[object], seen: Observation) -> None:
        raise NotImplementedError("`frame` is run on moderngl")

    def _current(self) -> Context:
        if not (context := GL_WATCHER.contexts.current()):
            raise ValueError("the engine left no GL context current")
        return context

    def _shares_with_current(self, context: Context) -> bool:
        """Its storage then outlives it."""
        return bool(gl_library.current_context()) and self._tools[context].census.is_current

    def _reader(self) -> GlReader:
        tools = self._tools_here()
        # The last unit is the one that moderngl keeps for its own work.
        tools.reader = tools.reader or GlReader(gl_queries.integer(GL.GL_MAX_TEXTURE_IMAGE_UNITS) - 1)
        return tools.reader

    def _tools_here(self) -> _Tools:
        context = self._current()
        if context not in self._tools or not self._tools[context].census.is_current:
            self._tools[context] = _Tools(gl_census.Census())
        tools = self._tools[context]
        if not tools.is_of_this_engine:
            tools.census.start_over()
            tools.is_of_this_engine = True
        return tools

    def _start_counting(self) -> None:
        """What is there now is not the next engine's."""
        self._counted, self._has_unheard_storage = None, False
        for tools in self._tools.values():
            tools.is_of_this_engine = False
        if gl_library.current_context():
            with WATCHER.paused():
                self._tools_here().census.start_over()

    def _take_errors(self) -> None:
        if gl_library.current_context():
            self._errors += iter(_get_error, GL.GL_NO_ERROR)
