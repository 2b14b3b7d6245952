"""Has an engine draw one frame, and reads back what the frame had bound."""

from typing import Any

from conformance.adapter import Bound
from conformance.harness.python.engine.gpu import EngineGpu
from conformance.harness.python.engine.ledger import Ledger
from conformance.harness.python.engine.steps import Reads
from conformance.harness.python.steps import Observation, noting_errors
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python.events import Draw
from conformance.observe.python.resources import State

NO_DRAW = "draw() returned None, so it must submit a draw"


class Frames:
    def __init__(self, gpu: EngineGpu, ledger: Ledger, *, must_see_storage: bool) -> None:
        self._gpu, self._ledger, self._must_see_storage = gpu, ledger, must_see_storage

    def draw(
        self, engine: Any, resource: Any, through: Any, reads: Reads | None, *, is_read_back: bool
    ) -> Observation:
        """Unless it `is_read_back`, it only checks that there was something to read."""
        watched: list[Observation] = [{"error": NO_DRAW}]

        # At once, because the engine may overwrite or free the storage before its `draw` returns.
        def on_draw_submitted(draw: Draw) -> None:
            watched.append({})
            if reads:
                with noting_errors(watched[-1]):
                    watched[-1] |= self._read(self._gpu.bound_by(draw, reads), reads, is_read_back)

        self._ledger.on_draw_submitted = on_draw_submitted
        try:
            result = engine.draw(resource, through)
        finally:
            self._ledger.end_frame()
        self._gpu.raise_pending_error()
        if result is None:
            return watched[-1] if reads else {}
        bound = _as_bound(result)
        if bound and self._gpu.state_of(bound) not in (State.LIVE, None):
            self._ledger.has_drawn_freed = True
        return self._read([bound] if bound else [], reads, is_read_back) if reads else {}

    def _read(self, bound: list[Bound], reads: Reads, is_read_back: bool) -> Observation:
        if "role" in reads:
            bound = [each for each in bound if each.buffer is not None]
            if not bound:
                raise ValueError(f"the draw bound no {reads['role']} buffer")
        else:
            bound = [each for each in bound if each.texture is not None]
            if len(bound) != 1:
                raise ValueError(f"the draw must bind one texture, not {len(bound)}")
        for state in map(self._gpu.state_of, bound):
            if state not in (State.LIVE, None):
                raise ValueError("the draw bound storage that was freed, lost or never made")
            if state is None and self._must_see_storage:
                raise ValueError("the draw bound storage that was not made through a call that is watched")
        if not is_read_back:
            return {}
        with WATCHER.paused():
            if "role" in reads:
                return self._gpu.read_buffers(bound, reads["bytes"])
            return self._gpu.read_texture(bound[0], reads)


def _as_bound(result: object) -> Bound | None:
    """Any object with the attributes will do."""
    texture, sampler, view, buffer = (
        getattr(result, name, None) for name in ("texture", "sampler", "view", "buffer")
    )
    texture = getattr(view, "texture", texture)
    if texture is None and buffer is None:
        return None
    return Bound(texture, sampler, view, buffer, getattr(result, "offset", 0) or 0)
