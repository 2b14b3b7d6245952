"""What the watcher sees of one engine: the storage that it holds, and what its draws bind."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from conformance.harness.python.traffic import TRAFFIC
from conformance.observe.python.events import Draw, Listener
from conformance.observe.python.resources import Resource, State

WGPU = "wgpu-py"


class Ledger(Listener):
    def __init__(self) -> None:
        self.has_drawn_freed = False
        self.on_draw_submitted: Callable[[Draw], None] | None = None
        self._made: set[Resource] = set()
        self._unfreed: set[Resource] = set()
        self._left_to_collector: set[Resource] = set()
        self._unsubmitted: Draw | None = None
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

    def live(self) -> tuple[int, int]:
        """The bytes and the objects that were made and not freed."""
        held = [each for each in self._unfreed | self._left_to_collector if not each.device.is_lost]
        return sum(each.size for each in held), len(held)

    def end_frame(self) -> None:
        """Lets go of the engine's objects."""
        self.on_draw_submitted = self._unsubmitted = None

    def made(self, resource: Resource) -> None:
        self._made.add(resource)
        self._unfreed.add(resource)

    def freed(self, resource: Resource) -> None:
        self.dropped(resource)
        self._unfreed.discard(resource)
        if self._unsubmitted and resource in self._unsubmitted.bound:
            self._note_freed_draw(self._unsubmitted)

    def dropped(self, resource: Resource) -> None:
        if self._is_collecting and resource in self._unfreed:
            self._left_to_collector.add(resource)

    def draw_recorded(self, draw: Draw) -> None:
        # A context may still name what an earlier program had bound.
        if any(each.state is not State.LIVE and each in self._made for each in draw.bound):
            self._note_freed_draw(draw)
        if self.on_draw_submitted and draw.device.api == WGPU:
            self._unsubmitted = draw
        elif self.on_draw_submitted:
            self.on_draw_submitted(draw)

    def shaders_ran(self, draws: int, dispatches: int) -> None:
        if draws and self._unsubmitted and self.on_draw_submitted:
            draw, self._unsubmitted = self._unsubmitted, None
            self.on_draw_submitted(draw)

    def lost_track(self, error: Exception | None = None) -> None:
        """What was not observed must not pass."""
        if error:
            raise error

    def _note_freed_draw(self, draw: Draw) -> None:
        self.has_drawn_freed = True
        # wgpu would abort the process when the draw is submitted.
        if draw.device.api == WGPU:
            raise ValueError("a draw was recorded with storage that is destroyed before it runs")

    def _note_collection(self, phase: str, _: object) -> None:
        self._is_collecting = phase == "start"
