"""Measures a cycle for what is no storage: the API's other objects, and the host's heap."""

import gc
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.steps import Observation

# A finalizer can let go of more garbage.
COLLECTIONS = 3


def collect_garbage() -> None:
    for _ in range(COLLECTIONS):
        if not gc.collect():
            break


class Growth:
    def __init__(self, gpu: Gpu, seen: Observation) -> None:
        self._gpu, self._seen = gpu, seen
        self._counts: dict[str, int] = {}
        seen.update(otherObjects=[], heapBytes=[])

    @contextmanager
    def measuring(self) -> Iterator[None]:
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        try:
            yield
        finally:
            if not was_tracing:
                tracemalloc.stop()

    def measure(self, wait: Callable[[], None] | None = None) -> None:
        """`wait` lets a cache that has grown drop what it no longer uses."""
        collect_garbage()
        counts = self._gpu.other_objects()
        grown = sorted(kind for kind, count in self._counts.items() if counts[kind] > count)
        if grown and wait:
            wait()
            self.measure()
            return
        self._counts = counts
        self._seen["otherObjects"].append(sum(counts.values()))
        self._seen["othersLeaked"] = grown
        self._seen["heapBytes"].append(tracemalloc.get_traced_memory()[0])
