"""What the runner needs of a context or device."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import Any, Protocol

from conformance.adapter import Bound
from conformance.harness.python.engine.steps import Reads
from conformance.harness.python.steps import Observation
from conformance.observe.python.events import Draw
from conformance.observe.python.resources import State

MAX_BUFFER_BYTES = 64 << 10
TEXEL_BYTES = 16


def split_levels(texels: bytes | memoryview, sizes: Sequence[Sequence[int]]) -> list[str]:
    ends = accumulate((prod(size) * TEXEL_BYTES for size in sizes), initial=0)
    return [texels[start:end].hex() for start, end in pairwise(ends)]


class EngineGpu(Protocol):
    @property
    def handle(self) -> Any:
        """The context or device, as the engine gets it."""

    def open(self) -> None:
        """Makes it ready for an engine, with a new context or device if the last one was lost."""

    def lose(self) -> None: ...
    def finish(self) -> None:
        """The program is over. Completes the observations, which may have waited for one read-back."""

    def raise_pending_error(self) -> None: ...
    def bound_by(self, draw: Draw, reads: Reads) -> list[Bound]:
        """The textures, or the buffers of the role, that a watched draw had bound."""

    def state_of(self, bound: Bound) -> State | None:
        """None if the watcher did not see it being made."""

    def read_texture(self, bound: Bound, reads: Reads) -> Observation: ...
    def read_buffers(self, buffers: Sequence[Bound]) -> Observation: ...
