"""A large buffer that is redefined a little smaller keeps its storage."""

from backends.resources.engine import Engine
from backends.resources.layouts import BufferLayout
from evidence.faults.optimised.sizes import KIB


class ReusingEngine(Engine):
    least_reused_bytes = KIB

    def _fits(self, old: object, new: object) -> bool:
        if isinstance(old, BufferLayout) and isinstance(new, BufferLayout) and old.role == new.role:
            return old == new or self._has_room(old.size, new.size)
        return super()._fits(old, new)

    def _has_room(self, old: int, new: int) -> bool:
        return old >= self.least_reused_bytes and old // 2 <= new <= old
