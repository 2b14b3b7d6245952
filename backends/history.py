"""The version and recent changes of a resource that several readers upload at different moments."""

from collections import deque
from typing import Generic, TypeVar

Part = TypeVar("Part")

HISTORY_LENGTH = 32


class History(Generic[Part]):
    """Holds the parts changed by the latest versions. Reading consumes nothing."""

    def __init__(self) -> None:
        self.version = 0
        self._parts: deque[Part] = deque(maxlen=HISTORY_LENGTH)

    def record_part(self, part: Part) -> None:
        self.version += 1
        self._parts.append(part)

    def record_whole(self) -> None:
        self.version += 1
        self._parts.clear()

    def parts_since(self, version: int) -> list[Part] | None:
        """The parts changed after `version`, or None if the reader needs everything."""
        behind = self.version - version
        if not 0 <= behind <= len(self._parts):
            return None
        return list(self._parts)[len(self._parts) - behind :]
