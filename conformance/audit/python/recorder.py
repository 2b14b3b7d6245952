"""Records the GPU work of the code that runs meanwhile, and cuts it into frames."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from conformance.audit.document import Circumstances, Gap, audit_document
from conformance.audit.rules import MIN_FRAMES_SEEN, MOST_FRAMES, Settings
from conformance.audit.timeline import Timeline
from conformance.messages.errors import CannotJudge


class Trust(IntEnum):
    """Signs of a frame's end. Once one has been seen, the weaker ones are ignored."""

    POSSIBLE_LOOP = 0
    WORKING_LOOP = 1
    PRESENT = 2
    MARKER = 3


class Clock(NamedTuple):
    trust: Trust
    description: str
    may_be_inner: bool = False
    """It is a loop in a function that a library called, perhaps once for each frame."""


NO_CLOCK = Clock(Trust.POSSIBLE_LOOP, "")
PRESENT = Clock(Trust.PRESENT, "a draw of the canvas")
SWAP = Clock(Trust.PRESENT, "ended by a buffer swap")
MARKER = Clock(Trust.MARKER, "ended by mark_frame()")
NO_FRAMES = "No frames were seen; end each with conformance.audit.mark_frame()."
NOTHING_HEARD = (
    "no GPU context was heard. The audit hears wgpu-py, moderngl and any ctypes binding of GL, but not"
    " compiled code such as raylib. For that, use a tracer of the driver's calls"
)
COMPILED_GL = Gap("calls", "Compiled code has made GL buffers or textures, and its uploads are not heard.")
COMPILED_PYOPENGL = Gap("calls", "PyOpenGL calls GL from C, unheard; set PYOPENGL_DISPATCH=ctypes.")

_active: list["Recorder"] = []


class Recorder:
    def __init__(
        self, settings: Settings, on_turn: Callable[[], None] = lambda: None, *, is_from_start: bool = False
    ) -> None:
        """`on_turn` is called whenever the clock has ticked, be there a new frame or not."""
        from conformance.audit.python.ledger import Ledger
        from conformance.observe.python.watcher import Watcher

        ends = (partial(self.end_frame, clock) for clock in (PRESENT, SWAP))
        self.ledger = Ledger(settings, *ends, is_from_start=is_from_start)
        self._watcher = Watcher(self.ledger)
        self.clock = NO_CLOCK
        self._on_turn = on_turn
        self._has_clock_stopped = False
        self._superseded: tuple[Clock, Timeline] | None = None

    @contextmanager
    def installed(self) -> Iterator[None]:
        from conformance.observe.python.canvases import watch_canvases
        from conformance.observe.python.gl.watcher import GlWatcher
        from conformance.observe.python.libraries import is_usable

        with self._watcher as watcher:
            if is_usable("wgpu"):
                from conformance.observe.python.webgpu.commands import WgpuCommands

                WgpuCommands(watcher, names_buffers=False)
            watch_canvases(watcher)
            self._gl = GlWatcher(watcher)
            watcher.callback(self.ledger.contents.clear)
            watcher.callback(_active.remove, self)
            _active.append(self)
            yield

    def end_frame(self, clock: Clock) -> None:
        is_loop = clock.trust < Trust.PRESENT
        if clock.trust < self.clock.trust and not self._has_clock_stopped:
            return
        # A canvas and a window beside it keep one time.
        if clock.trust == self.clock.trust == Trust.PRESENT:
            clock = self.clock
        if not (is_loop and self.ledger.frame_is_empty):
            if clock.description != self.clock.description:
                self._superseded = self._best()
                self.ledger.restart()
            self.clock, self._has_clock_stopped = clock, False
        # A turn with no GPU work, as under a frame-rate cap, is no frame.
        if not self.ledger.frame_is_empty and self.ledger.frames < (
            self.ledger.settings.frames or MOST_FRAMES
        ):
            self._gl.passes.end_all()
            self.ledger.end_frame()
        self._on_turn()

    def stop_clock(self, description: str) -> None:
        """That loop has ended, so even a less likely one may follow it."""
        self._has_clock_stopped |= description == self.clock.description

    def forget_loops(self) -> None:
        """The loops so far have turned out to be parts of a frame."""
        if self.clock.trust < Trust.PRESENT:
            self.ledger.restart()
            self.clock, self._superseded = NO_CLOCK, None

    def keep_present_clock(self) -> None:
        """It has run for the whole recording, however many frames an earlier loop had."""
        self._superseded = None

    @property
    def frames(self) -> int:
        return len(self._best()[1].frames)

    def document(self, target: str, gaps: Sequence[Gap] = (), notes: Sequence[str] = ()) -> dict[str, Any]:
        from conformance.observe.python.gl.watcher import is_pyopengl_compiled
        from conformance.observe.python.libraries import RANGES, require_supported

        for library in filter(sys.modules.get, RANGES):
            require_supported(library)
        ledger, (clock, timeline) = self.ledger, self._best()
        unheard = [COMPILED_PYOPENGL] if is_pyopengl_compiled() else []
        if not self._watcher.apis:
            causes = "".join(f". {each.text}" for each in (*gaps, *unheard))
            raise CannotJudge(f"{target}: {NOTHING_HEARD}{causes}")
        if ledger.is_from_start and self._gl.calls.has_unheard_storage():
            unheard.append(COMPILED_GL)
        if not timeline.frames:
            gaps = [*gaps, Gap("frames", NO_FRAMES)]
        gaps = [*gaps, *unheard, *ledger.gaps]
        if (
            timeline is not ledger.timeline
            and self.clock.trust is Trust.WORKING_LOOP
            and ledger.frames >= MIN_FRAMES_SEEN
        ):
            left_out = f"{ledger.frames:,} later frames were not judged, each {self.clock.description}"
            gaps.append(Gap("calls", f"{left_out}; end every frame with conformance.audit.mark_frame()."))
        seen = self._watcher.apis, clock.description or "unknown", len(ledger.devices), ledger.shadows.peak
        return audit_document([timeline], ledger.settings, Circumstances(target, *seen, gaps, notes))

    def _best(self) -> tuple[Clock, Timeline]:
        """Of several loops that drew, the longest."""
        self.ledger.end_batch()
        takes = [(self.clock, self.ledger.timeline), *filter(None, [self._superseded])]
        return max(takes, key=lambda take: (take[0].trust, len(take[1].frames)))


class Recording:
    """What `recording()` yields. It can be asked for results inside the block, or after it."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def mark_frame(self) -> None:
        """Ends a frame. Without it, each draw of a canvas or swap of a window does."""
        self._recorder.end_frame(MARKER)

    def report(self) -> dict[str, Any]:
        """The frames so far, as audit.json would hold them."""
        document = self._recorder.document("recording")
        if not document["frames"]:
            raise CannotJudge(f"recording: {NO_FRAMES}")
        return document

    def assert_budget(self, file: str | Path | None = None, /, **limits: object) -> None:
        """Raises AssertionError, with the findings, if a limit is exceeded. The names are a budget's keys."""
        # An application that only calls mark_frame() should not wait for pydantic to load.
        from conformance.audit.budget import assert_within_budget

        __tracebackhide__ = True
        assert_within_budget(self.report(), file, limits)


@contextmanager
def recording(
    *, warm_up: int | None = None, shadow_mib: int = Settings.shadow_bytes >> 20
) -> Iterator[Recording]:
    """Audits wgpu-py, moderngl and raw GL while the block runs, on devices and contexts old and new.

    `warm_up` is 5 frames by default, or half of them if that is fewer.
    """
    if shadow_mib < 1 or (warm_up is not None and warm_up < 1):
        raise ValueError("warm_up and shadow_mib must be at least 1")
    recorder = Recorder(Settings(frames=MOST_FRAMES, warm_up=warm_up, shadow_bytes=shadow_mib << 20))
    with recorder.installed():
        yield Recording(recorder)


def mark_frame() -> None:
    """Ends a frame. It does nothing unless an audit is running, so it can stay in an application."""
    for recorder in _active:
        recorder.end_frame(MARKER)
