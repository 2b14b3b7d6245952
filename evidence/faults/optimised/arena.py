"""Small buffers of one role share large blocks, and a draw selects one by its offset."""

from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from backends.resources.buffers import BufferStorage
from backends.resources.engine import Engine
from backends.resources.layouts import BufferLayout
from backends.resources.resource import Resource, Storage
from conformance.adapter import Bound
from evidence.faults.optimised.sizes import KIB, aligned

# The coarsest that an API asks of a uniform buffer's offset.
ALIGNMENT = 256


@dataclass(eq=False)
class Block:
    layout: BufferLayout
    storage: BufferStorage
    taken: dict[int, int] = field(default_factory=dict)
    """The size of each slot, by its offset."""

    def first_gap(self, size: int) -> int | None:
        start = 0
        for offset, taken in sorted(self.taken.items()):
            if offset - start >= size:
                return start
            start = offset + taken
        return start if start + size <= self.layout.size else None


@dataclass
class Slot:
    block: Block
    offset: int

    def write(self, offset: int, data: NDArray[np.uint8]) -> None:
        self.block.storage.write(self.offset + offset, data)

    def binding(self) -> Bound:
        return replace(self.block.storage.binding(), offset=self.offset)

    def release(self) -> None:
        del self.block.taken[self.offset]


class ArenaEngine(Engine):
    block_bytes = 256 * KIB
    largest_slot = 64 * KIB

    def __init__(self, gpu: Any) -> None:
        super().__init__(gpu)
        self._blocks: list[Block] = []

    def lost(self) -> None:
        super().lost()
        self._blocks.clear()

    def _allocate(self, layout: Any) -> Storage:
        if not isinstance(layout, BufferLayout) or layout.size > self.largest_slot:
            return super()._allocate(layout)
        size = aligned(layout.size, ALIGNMENT)
        for block in self._blocks:
            if block.layout.role == layout.role and (offset := block.first_gap(size)) is not None:
                return self._take(block, offset, size)
        return self._take(self._add_block(layout.role), 0, size)

    def _add_block(self, role: str) -> Block:
        layout = BufferLayout(role, self.block_bytes)
        self._blocks.append(Block(layout, cast(BufferStorage, super()._allocate(layout))))
        return self._blocks[-1]

    def _take(self, block: Block, offset: int, size: int) -> Slot:
        block.taken[offset] = size
        return Slot(block, offset)

    def _evict(self, resource: Resource) -> None:
        slot = self._storages.get(resource)
        super()._evict(resource)
        if isinstance(slot, Slot) and not slot.block.taken:
            self._blocks.remove(slot.block)
            slot.block.storage.release()
