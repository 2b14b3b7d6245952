"""Measures a cycle for what is no storage: the API's other objects, and the host's heap."""

import gc
import tracemalloc
from collections.abc import Iterator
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

    def measure(self) -> None:
        collect_garbage()
        earlier, self._counts = self._counts, self._gpu.other_objects()
        self._seen["otherObjects"].append(sum(self._counts.values()))
        self._seen["othersLeaked"] = sorted(
            kind for kind, count in earlier.items() if self._counts[kind] > count
        )
        self._seen["heapBytes"].append(tracemalloc.get_traced_memory()[0])
