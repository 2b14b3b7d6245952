"""Has an engine draw one frame, and reads back what the frame had bound. Its twin is in web/, as frame.js.

The last draw decides. What `draw` returns counts only where the draws leave room for it: there was none, or
one of them used that very object.
"""

from collections.abc import Hashable

from conformance.adapter import Bound
from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.profiles.engine.ledger import Ledger
from conformance.harness.python.profiles.engine.resources import Resources
from conformance.harness.python.steps import Observation, Unfollowed, Unseen
from conformance.harness.python.traffic import WATCHER
from conformance.observe.python.events import DrawCall
from conformance.observe.python.resources import State
from refmodel.resources.requests import DrawRequest, Reads, ReadsBuffer, ReadsTexture

NO_DRAW = "draw() returned None, and no draw was heard from moderngl, wgpu-py or a ctypes binding of GL"
SEVERAL = (
    "the draw can sample {count} textures, and which of them it shows is not known."
    " Draw with a shader that samples just one, or have draw() return it as a Bound"
)


def draw_frame(resources: Resources, step: DrawRequest, gpu: Gpu, ledger: Ledger) -> Observation:
    reads = step.reads
    frame = ledger.frame = _Frame(gpu, reads, is_through=step.through is not None) if reads else None
    try:
        result = resources.draw(step.name, step.through)
    finally:
        ledger.end_frame()
    gpu.raise_pending_error()
    returned = _as_bound(result)
    if returned and gpu.state_of(returned) not in (State.LIVE, None):
        ledger.has_drawn_freed = True
    return frame.observation(returned) if frame else {}


class _Frame:
    def __init__(self, gpu: Gpu, reads: Reads, *, is_through: bool) -> None:
        self._gpu, self._reads, self._is_through = gpu, reads, is_through
        self._bound: set[Hashable] = set()
        self._rendered: set[Hashable] = set()
        self._last: list[Hashable] = []
        """What the last draw had bound."""
        self._read_back: Observation | Exception = Unfollowed(NO_DRAW)
        self._unheard_draws = 0
        """Those of a render bundle."""

    def recorded(self, draw: DrawCall) -> bool:
        self._unheard_draws -= 1
        bound = list(map(self._gpu.identity_of, self._gpu.bound_by(draw, self._reads)))
        targets = self._gpu.targets_of(draw)
        # One that draws a texture into itself makes mip levels.
        if any(each in targets for each in bound):
            return False
        self._bound.update(bound)
        self._rendered.update(targets)
        self._last = bound
        return True

    def ran(self, draws: int) -> None:
        self._unheard_draws += draws

    def submitted(self, draw: DrawCall) -> None:
        """It reads at once, because the engine may overwrite or free the storage before `draw` returns."""
        try:
            self._read_back = self._read(self._gpu.bound_by(draw, self._reads))
        except Exception as error:
            self._read_back = error.with_traceback(None)

    def observation(self, returned: Bound | None) -> Observation:
        if returned and self._leaves_room_for(self._gpu.identity_of(returned)):
            return self._read([returned])
        if returned and isinstance(self._read_back, Unseen):
            raise ValueError("no draw of the frame bound the texture that draw() returned")
        if isinstance(self._read_back, Exception):
            raise self._read_back
        is_rendered = self._unheard_draws > 0 or not self._rendered.isdisjoint(self._last)
        return self._read_back | ({"rendered": True} if is_rendered else {})

    def _leaves_room_for(self, returned: Hashable) -> bool:
        if self._last == [returned] and isinstance(self._reads, ReadsTexture):
            return False
        # No draw writes the texture into which a multisampled target is resolved.
        if self._is_through and returned not in self._bound:
            return True
        return not self._last or self._unheard_draws > 0 or returned in self._bound | self._rendered

    def _read(self, bound: list[Bound]) -> Observation:
        reads = self._reads
        kind = "buffer" if isinstance(reads, ReadsBuffer) else "texture"
        bound = [each for each in bound if getattr(each, kind) is not None]
        if not bound:
            wanted = f"{reads.role} buffer" if isinstance(reads, ReadsBuffer) else kind
            raise Unfollowed(f"the draw bound no {wanted}")
        if any(self._gpu.state_of(each) not in (State.LIVE, None) for each in bound):
            raise ValueError("the draw bound storage that was freed, lost or never made")
        with WATCHER.paused():
            if isinstance(reads, ReadsBuffer):
                return self._gpu.read_buffers(bound, reads.bytes)
            if len(bound) > 1:
                raise Unseen(SEVERAL.format(count=len(bound)))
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
