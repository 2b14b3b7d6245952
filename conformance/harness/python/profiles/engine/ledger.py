"""What the watcher sees of one engine: the storage that it holds, and what its draws bind."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from conformance.harness.python.gpu.interface import Gpu, Held
from conformance.harness.python.tracing import origin_here
from conformance.harness.python.traffic import TRAFFIC
from conformance.observe.python.events import DrawCall, Listener
from conformance.observe.python.resources import Resource, State

WGPU = "wgpu-py"


class FreedDraw(ValueError):
    pass


class FrameListener(Protocol):
    def recorded(self, draw: DrawCall) -> bool:
        """Says whether it wants to hear of the draw again, when that is submitted."""

    def submitted(self, draw: DrawCall) -> None: ...
    def ran(self, draws: int) -> None: ...


class Ledger(Listener):
    def __init__(self, *, notes_origins: bool) -> None:
        self.has_drawn_freed = False
        self.is_showing = False
        """Its pixels are read, and not what it binds. A batch of GL may bind what it never samples."""
        self.frame: FrameListener | None = None
        self.lost_track_of: str | None = None
        self._notes_origins, self._is_ignoring = notes_origins, False
        self._made: dict[Resource, str] = {}
        """With where each was made."""
        self._unfreed: set[Resource] = set()
        self._left_to_collector: set[Resource] = set()
        self._unsubmitted: DrawCall | None = None
        self._is_collecting = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        """The collector runs only when it is asked to, and is quick because it skips all older objects."""
        was_enabled = gc.isenabled()
        gc.disable()
        gc.freeze()
        gc.callbacks.append(self._note_collection)
        try:
            with TRAFFIC.forwarding(self):
                yield
        finally:
            gc.callbacks.remove(self._note_collection)
            gc.collect()
            gc.unfreeze()
            if was_enabled:
                gc.enable()

    @contextmanager
    def ignoring(self) -> Iterator[None]:
        """For the storage that the harness makes."""
        self._is_ignoring = True
        try:
            yield
        finally:
            self._is_ignoring = False

    def held(self, gpu: Gpu, *, is_thorough: bool = False) -> list[Held]:
        """What was made and not freed."""
        unheard = gpu.unheard_storage(list(self._unfreed), is_thorough=is_thorough)
        heard = (each for each in self._unfreed | self._left_to_collector if not each.device.is_lost)
        return [*(Held(self._made[each], each.size) for each in heard), *unheard]

    def end_frame(self) -> None:
        """Lets go of the engine's objects."""
        self.frame = self._unsubmitted = None

    def made(self, resource: Resource) -> None:
        if not self._is_ignoring:
            self._made[resource] = (
                f"{resource.name[0]} made in {origin_here()}" if self._notes_origins else ""
            )
            self._unfreed.add(resource)

    def freed(self, resource: Resource) -> None:
        self.dropped(resource)
        self._unfreed.discard(resource)
        if self._unsubmitted and resource in self._unsubmitted.bound:
            self._note_freed_draw(self._unsubmitted)

    def dropped(self, resource: Resource) -> None:
        if self._is_collecting and resource in self._unfreed:
            self._left_to_collector.add(resource)

    def draw_recorded(self, draw: DrawCall) -> None:
        if self.is_showing and draw.device.api != WGPU:
            return
        # A context may still name what an earlier program had bound.
        if any(each.state is not State.LIVE and each in self._made for each in draw.bound):
            self._note_freed_draw(draw)
        if self.frame and self.frame.recorded(draw):
            if draw.device.api == WGPU:
                self._unsubmitted = draw
            else:
                self.frame.submitted(draw)

    def shaders_ran(self, draws: int, dispatches: int) -> None:
        if self.frame:
            self.frame.ran(draws)
        if draws and self._unsubmitted and self.frame:
            draw, self._unsubmitted = self._unsubmitted, None
            self.frame.submitted(draw)

    def lost_track(self, error: Exception | None = None) -> None:
        if isinstance(error, FreedDraw):
            raise error
        if error:
            self.lost_track_of = f"a call could not be followed ({type(error).__name__}: {error})"

    def _note_freed_draw(self, draw: DrawCall) -> None:
        self.has_drawn_freed = True
        # wgpu would abort the process when the draw is submitted.
        if draw.device.api == WGPU:
            raise FreedDraw("a draw was recorded with storage that is destroyed before it runs")

    def _note_collection(self, phase: str, _: object) -> None:
        self._is_collecting = phase == "start"
