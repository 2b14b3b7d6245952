"""The live bytes and objects, and what each place that makes resources has added to them."""

from collections import defaultdict
from collections.abc import Iterable

from conformance.audit.figures import Frame
from conformance.audit.python.contents import Content
from conformance.audit.sightings import Allocation, Stack


class LiveMemory:
    def __init__(self) -> None:
        self.bytes = self.objects = 0
        self._added: defaultdict[tuple[str, Stack], list[int]] = defaultdict(lambda: [0, 0])
        self._found_bytes = self._found_objects = 0

    def add(self, content: Content) -> None:
        content.live_bytes = content.resource.size
        self._change(content, content.live_bytes, 1, is_found=content.is_older)

    def resize(self, content: Content) -> None:
        if (before := content.live_bytes) is not None and before != content.resource.size:
            content.live_bytes = content.resource.size
            self._change(content, content.live_bytes - before, 0, is_found=content.is_older and not before)

    def remove(self, content: Content) -> None:
        if content.live_bytes is not None:
            self._change(content, -content.live_bytes, -1)
            content.live_bytes = None

    def backdate(self, frames: Iterable[Frame]) -> None:
        """What is older than the recording was live in the earlier frames too, so to find it is no growth."""
        if self._found_bytes or self._found_objects:
            for frame in frames:
                frame["live_bytes"] += self._found_bytes
                frame["live_objects"] += self._found_objects
            self._found_bytes = self._found_objects = 0

    def take_allocations(self) -> list[Allocation]:
        added, self._added = self._added, defaultdict(lambda: [0, 0])
        return [Allocation(*place, size, count) for place, (size, count) in added.items() if size or count]

    def _change(self, content: Content, size: int, objects: int, *, is_found: bool = False) -> None:
        self.bytes += size
        self.objects += objects
        if is_found:
            self._found_bytes += size
            self._found_objects += objects
        else:
            sums = self._added[content.resource.kind, content.made]
            sums[0] += size
            sums[1] += objects
