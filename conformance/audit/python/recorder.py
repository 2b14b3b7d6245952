"""Records the GPU work of the code that runs meanwhile, and cuts it into frames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from conformance.audit.collector import Collector
from conformance.audit.rules import Settings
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


PRESENT = Clock(Trust.PRESENT, "a draw of the canvas")
MARKER = Clock(Trust.MARKER, "ended by mark_frame()")

_active: list["Recorder"] = []


class Recorder:
    def __init__(self, settings: Settings, on_frame: Callable[[], None] = lambda: None) -> None:
        from conformance.audit.python.ledger import Ledger
        from conformance.observe.python.watcher import Watcher

        self.ledger = Ledger(settings, lambda: self.end_frame(PRESENT))
        self._watcher = Watcher(self.ledger)
        self.clock = Clock(Trust.POSSIBLE_LOOP, "")
        self._on_frame = on_frame
        self._superseded: tuple[Clock, Collector] | None = None

    @contextmanager
    def installed(self) -> Iterator[None]:
        with self._watcher as watcher:
            if find_spec("wgpu"):
                watcher.watch_wgpu()
            if find_spec("moderngl"):
                watcher.watch_gl()
            watcher.watch_canvases()
            watcher.callback(self.ledger.contents.clear)
            watcher.callback(_active.remove, self)
            _active.append(self)
            yield

    def end_frame(self, clock: Clock) -> None:
        if clock.trust < self.clock.trust:
            return
        if clock.description != self.clock.description:
            self._superseded = self._best()
            self.ledger.restart()
        self.clock = clock
        self._watcher.end_passes()
        if self.ledger.frames < self.ledger.settings.frames:
            self.ledger.end_frame()
        self._on_frame()

    def document(self, target: str, notes: Callable[[int], list[str]] = lambda frames: []) -> dict[str, Any]:
        clock, collector = self._best()
        if not self._watcher.apis:
            raise CannotJudge(f"{target}: no GPU context: no wgpu-py device or moderngl context was used")
        if not collector.frames:
            raise CannotJudge(f"{target}: no frames were seen; end each with conformance.audit.mark_frame()")
        return collector.document(
            target=target,
            apis=self._watcher.apis,
            frame_source=clock.description,
            shadow_bytes=self.ledger.shadows.peak,
            unfollowed=self.ledger.unfollowed,
            notes=notes(len(collector.frames)),
        )

    def _best(self) -> tuple[Clock, Collector]:
        """Of several loops that drew, the longest."""
        self.ledger.end_batch()
        takes = [(self.clock, self.ledger.collector), *filter(None, [self._superseded])]
        return max(takes, key=lambda take: (take[0].trust, len(take[1].frames)))


class Recording:
    """What `recording()` yields. It can be asked for results inside the block, or after it."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def mark_frame(self) -> None:
        """Ends a frame. Without it, each draw of a canvas does."""
        self._recorder.end_frame(MARKER)

    def report(self) -> dict[str, Any]:
        """The frames so far, as audit.json would hold them."""
        return self._recorder.document("recording")

    def assert_budget(self, file: str | Path | None = None, /, **limits: int) -> None:
        """Raises AssertionError, with the findings, if the steady frame is over a limit."""
        # An application that only calls mark_frame() should not wait for pydantic to load.
        from conformance.audit.budget import assert_within_budget

        __tracebackhide__ = True
        assert_within_budget(self.report(), file, limits)


@contextmanager
def recording(
    *, warm_up: int = Settings.warm_up, shadow_mib: int = Settings.shadow_bytes >> 20
) -> Iterator[Recording]:
    """Audits wgpu-py and moderngl while the block runs, on devices and contexts old and new."""
    if min(warm_up, shadow_mib) < 1:
        raise ValueError("warm_up and shadow_mib must be at least 1")
    recorder = Recorder(Settings(frames=100_000, warm_up=warm_up, shadow_bytes=shadow_mib << 20))
    with recorder.installed():
        yield Recording(recorder)


def mark_frame() -> None:
    """Ends a frame. It does nothing unless an audit is running, so it can stay in an application."""
    for recorder in _active:
        recorder.end_frame(MARKER)
