"""The digests of content that the application threw away lately, by which its return is known."""

from collections import OrderedDict, deque

from conformance.audit import rules


class Discards:
    def __init__(self) -> None:
        self._frames: OrderedDict[int, deque[int]] = OrderedDict()
        """When each was discarded, once for every copy. The stalest digest comes first."""
        self._count = 0

    def add(self, digest: int, frame: int) -> None:
        self._frames.setdefault(digest, deque()).append(frame)
        self._frames.move_to_end(digest)
        self._count += 1
        if self._count > rules.RECREATED_MOST_KEPT:
            self._pop(next(iter(self._frames)))

    def claim(self, digest: int, frame: int) -> bool:
        """Whether an upload could have been saved by keeping a discarded copy. Each copy serves once."""
        while digest in self._frames:
            if frame - self._pop(digest) <= rules.RECREATED_FRAMES:
                return True
        return False

    def _pop(self, digest: int) -> int:
        frames = self._frames[digest]
        if len(frames) == 1:
            del self._frames[digest]
        self._count -= 1
        return frames.popleft()
