"""Storage that is given up waits for a resource of the same layout. The pool is bounded by its bytes."""

from typing import Any

from backends.resources.engine import Engine
from backends.resources.resource import Resource, Storage
from evidence.faults.optimised.sizes import MIB, Layout, storage_bytes


class PoolingEngine(Engine):
    # The most that LIFE-1 allows.
    pool_bytes = 64 * MIB

    def __init__(self, gpu: Any) -> None:
        super().__init__(gpu)
        self._pool: list[Storage] = []
        self._layouts: dict[Storage, Layout] = {}

    def lost(self) -> None:
        super().lost()
        self._pool.clear()
        self._layouts.clear()

    def close(self) -> None:
        super().close()
        while self._pool:
            self._release_oldest()

    def _allocate(self, layout: Any) -> Storage:
        for storage in self._pool:
            if self._suits(self._layouts[storage], layout):
                self._pool.remove(storage)
                return storage
        storage = super()._allocate(layout)
        self._layouts[storage] = layout
        return storage

    def _evict(self, resource: Resource) -> None:
        if resource not in self._storages:
            return
        self._pool.append(self._storages.pop(resource))
        while sum(self._cost(self._layouts[storage]) for storage in self._pool) > self.pool_bytes:
            self._release_oldest()

    def _suits(self, pooled: Layout, wanted: Layout) -> bool:
        return pooled == wanted

    def _cost(self, layout: Layout) -> int:
        return storage_bytes(layout)

    def _release_oldest(self) -> None:
        storage = self._pool.pop(0)
        del self._layouts[storage]
        storage.release()
