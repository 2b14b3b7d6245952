"""The audit's record of each buffer and texture, and the capped store of their shadows."""

import weakref
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, TypeVar

from conformance.audit.python.shadow import Box, Grid, Shadow

Value = TypeVar("Value")
_versions = count()


class Records(Generic[Value]):
    """Facts about the application's objects, kept as long as they live. Quicker than a WeakKeyDictionary."""

    def __init__(self) -> None:
        self.by_id: dict[int, Value] = {}
        self._references: dict[int, weakref.ref[Any]] = {}

    def get(self, handle: object) -> Value | None:
        return self.by_id.get(id(handle))

    def put(self, handle: object, value: Value) -> Value:
        key = id(handle)
        self.by_id[key] = value
        self._references[key] = weakref.ref(handle, lambda _: self._drop(key))
        return value

    def clear(self) -> None:
        self._references.clear()
        self.by_id.clear()

    def _drop(self, key: int) -> None:
        self._references.pop(key, None)
        self.by_id.pop(key, None)


@dataclass(eq=False)
class Resource:
    kind: str
    size: int
    label: str = ""
    role: str = ""
    writable: bool = True
    """False where the API refuses uploads to it."""
    storage: bool = False
    """Whether a shader may write it."""
    version: int = field(default_factory=_versions.__next__)
    rendered_by: object = None
    """The render pass that left the present content, if one did."""
    levels: dict[int, Shadow | None] = field(default_factory=dict)
    """None where a shadow was given up for the cap's sake."""
    # This frame's uploads, kept by the ledger.
    frame: int = -1
    first_place: object = None
    last_place: object = None
    revisited: bool = False
    redundant_calls: int = 0
    redundant_bytes: int = 0
    stack: tuple[str, ...] = ()
    stack_stage: int = 0

    def touch(self) -> None:
        self.version = next(_versions)
        self.rendered_by = None

    def forget(self, level: int | None = None, box: Box = Box()) -> None:  # noqa: B008
        """The GPU wrote here."""
        self.touch()
        for key, shadow in self.levels.items():
            if shadow and level in (None, key):
                shadow.forget(box)

    def forget_range(self, offset: int, size: int | None = None) -> None:
        self.forget(0, Box(offset, width=self.size if size is None or size < 0 else size))

    def release(self) -> None:
        """The storage is gone."""
        self.touch()
        self.levels.clear()


class ShadowStore:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = self.peak = 0
        self._owners: weakref.WeakKeyDictionary[Shadow, tuple[weakref.ref[Resource], int]] = (
            weakref.WeakKeyDictionary()
        )

    def allocate(self, resource: Resource, level: int, grid: Grid, frame: int) -> Shadow | None:
        """None when the cap leaves no room."""
        shadow = resource.levels[level] = Shadow(grid) if self._make_room(grid.memory, frame) else None
        if shadow:
            self._owners[shadow] = weakref.ref(resource), level
            self.held += grid.memory
            self.peak = max(self.peak, self.held)
            weakref.finalize(shadow, self._freed, grid.memory)
        return shadow

    def _freed(self, size: int) -> None:
        self.held -= size

    def _make_room(self, size: int, frame: int) -> bool:
        """Gives up shadows that were idle for a frame, so that assets make way for what keeps changing."""
        if size <= self.limit < self.held + size:
            for owner, level in [
                place for shadow, place in self._owners.items() if shadow.last_frame < frame - 1
            ]:
                if self.held + size > self.limit and (resource := owner()):
                    resource.levels[level] = None
        return self.held + size <= self.limit
