"""A resource is unloaded when it is idle, or when too many are resident, until its next draw."""

import time
from math import inf
from typing import Any, NamedTuple

from backends.resources.engine import Engine
from backends.resources.resource import Resource, TargetResource
from conformance.adapter import Bound


class Use(NamedTuple):
    frame: int
    seconds: float


class UnloadingEngine(Engine):
    """A subclass sets the bounds that it wants."""

    most_resident: float = inf
    idle_frames: float = inf
    idle_seconds: float = inf

    def __init__(self, gpu: Any) -> None:
        super().__init__(gpu)
        self._frame = 0
        self._last_uses: dict[Resource, Use] = {}
        """The least recent is first."""
        self._unloaded: set[Resource] = set()

    def draw(self, resource: Resource, through: TargetResource | None = None) -> Bound | None:
        self._frame += 1
        while self._last_uses and self._is_due(next(iter(self._last_uses.values()))):
            oldest = next(iter(self._last_uses))
            del self._last_uses[oldest]
            self._unload(oldest)
        return super().draw(resource, through)

    def lost(self) -> None:
        super().lost()
        self._last_uses.clear()
        self._unloaded.clear()

    def _is_due(self, oldest: Use) -> bool:
        return (
            len(self._last_uses) > self.most_resident
            or self._frame - oldest.frame > self.idle_frames
            or time.monotonic() - oldest.seconds >= self.idle_seconds
        )

    def _current_storage(self, resource: Resource) -> Any:
        if resource in self._unloaded:
            self._unloaded.remove(resource)
            self._storages[resource] = self._allocate(resource.layout)
            self._refill(resource)
        storage = super()._current_storage(resource)
        # The host has no copy of a render target.
        if not isinstance(resource, TargetResource):
            self._last_uses.pop(resource, None)
            self._last_uses[resource] = Use(self._frame, time.monotonic())
        return storage

    def _unload(self, resource: Resource) -> None:
        self._evict(resource)
        self._unloaded.add(resource)

    def _refill(self, resource: Resource) -> None:
        resource.mark_stale()

    def _evict(self, resource: Resource) -> None:
        super()._evict(resource)
        self._last_uses.pop(resource, None)
        self._unloaded.discard(resource)
