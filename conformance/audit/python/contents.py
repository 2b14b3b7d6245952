"""What the audit knows each buffer and texture to hold, and the capped store of their shadows."""

import weakref
from dataclasses import dataclass, field
from itertools import count

from conformance.audit.python.shadow import Shadow
from conformance.observe.python.resources import Box, Grid, Resource

_versions = count()


@dataclass(eq=False)
class Content:
    resource: Resource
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

    @property
    def size(self) -> int:
        """Of level 0, which is what a finding quotes. No copy may write depth, so its unit is 0."""
        width, height, depth, unit = self.resource.grid()
        return width * height * depth * (unit or 4)

    def touch(self) -> None:
        self.version = next(_versions)
        self.rendered_by = None

    def forget(self, level: int | None = None, box: Box = Box()) -> None:  # noqa: B008
        """The GPU wrote here."""
        self.touch()
        for key, shadow in self.levels.items():
            if shadow and level in (None, key):
                shadow.forget(box)

    def release(self) -> None:
        """The storage is gone."""
        self.touch()
        self.levels.clear()


class ShadowStore:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = self.peak = 0
        self._owners: weakref.WeakKeyDictionary[Shadow, tuple[weakref.ref[Content], int]] = (
            weakref.WeakKeyDictionary()
        )

    def allocate(self, content: Content, level: int, grid: Grid, frame: int) -> Shadow | None:
        """None when the cap leaves no room."""
        memory = grid.width * grid.height * grid.depth * (grid.unit + 1)
        shadow = content.levels[level] = Shadow(grid) if self._make_room(memory, frame) else None
        if shadow:
            self._owners[shadow] = weakref.ref(content), level
            self.held += memory
            self.peak = max(self.peak, self.held)
            weakref.finalize(shadow, self._freed, memory)
        return shadow

    def _freed(self, size: int) -> None:
        self.held -= size

    def _make_room(self, size: int, frame: int) -> bool:
        """Gives up shadows that were idle for a frame, so that assets make way for what keeps changing."""
        if size <= self.limit < self.held + size:
            for owner, level in [
                place for shadow, place in self._owners.items() if shadow.last_frame < frame - 1
            ]:
                if self.held + size > self.limit and (content := owner()):
                    content.levels[level] = None
        return self.held + size <= self.limit
