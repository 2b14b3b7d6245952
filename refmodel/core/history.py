"""A version, and the partial updates that led up to it (TEX-11 to TEX-13, FRAME-1)."""

from collections import deque
from typing import Generic, TypeVar

Part = TypeVar("Part")

MODEL_DEPTH = 32
RECOMMENDED_DEPTH = 16
REQUIRED_DEPTH = 2


class History(Generic[Part]):
    def __init__(self, depth: int | None = MODEL_DEPTH) -> None:
        self.version = 0
        # The last one led to `version`, and no whole update lies among them.
        self._parts: deque[Part] = deque(maxlen=depth)

    def record(self, part: Part | None) -> None:
        """None is an update of everything."""
        self.version += 1
        if part is None:
            self._parts.clear()
        else:
            self._parts.append(part)

    def parts_since(self, version: int) -> list[Part] | None:
        """None if a reader at that version has to take everything."""
        behind = self.version - version
        if not 0 <= behind <= len(self._parts):
            return None
        return list(self._parts)[len(self._parts) - behind :]
