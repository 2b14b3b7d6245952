"""The frames of one document, Worker or script, and where its warm-up ends."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from conformance.audit import rules
from conformance.audit.figures import LEVELS, Frame
from conformance.audit.sightings import Allocation, Sighting, joined, label_pattern

LEAST_STEADY_FRAMES = 2
# These uploads change something, so their waste is not among the redundant bytes.
PARTLY_NEEDED = ("oversized", "split-group")


class Batch(NamedTuple):
    first: int
    """Its first frame."""
    sightings: list[Sighting]
    allocations: list[Allocation]


class Timeline:
    """The warm-up ends where a batch does. So the first `wanted_warm_up` frames must come one by one."""

    def __init__(self, settings: rules.Settings) -> None:
        self.settings = settings
        self.frames: list[Frame] = []
        self.batches: list[Batch] = []
        self.began = self.ended = 0.0
        """When its first and its last frame came."""
        self.is_over = False
        """Its document or Worker is gone."""
        self._loaded = self._filled = 0
        self._is_started = False

    def add(
        self, frames: list[Frame], sightings: Iterable[Sighting], allocations: Iterable[Allocation] = ()
    ) -> None:
        alike = defaultdict(list)
        for each in sightings:
            alike[each[:4], label_pattern(each.label), each.stack, each.source].append(each)
        self.batches.append(Batch(len(self.frames), list(map(joined, alike.values())), list(allocations)))
        for place, frame in enumerate(frames):
            seen = (each for each in self.batches[-1].sightings if each.frames >> place & 1)
            partly = sum(
                each.bytes // each.frames.bit_count() for each in seen if each.symptom in PARTLY_NEEDED
            )
            frame["wasted_bytes"] = frame["redundant_bytes"] + partly
        self.ended = time.monotonic()
        self.began = self.began or self.ended
        self.frames += frames

    def note_loading(self) -> None:
        """The frames so far are those of a loading screen, even if no others follow."""
        self._loaded = len(self.frames)

    def note_filling(self) -> None:
        """The frames so far have made resources. They are warm-up if enough others follow."""
        self._filled = len(self.frames)

    def start(self, frames: int) -> None:
        """The user has said that exactly so many are warm-up."""
        self._loaded, self._is_started = frames, True

    @property
    def warm_up(self) -> int:
        count, wanted = len(self.frames), self.settings.wanted_warm_up
        if self._is_started:
            return min(self._loaded, count)
        is_honoured = self.settings.warm_up and count - wanted >= LEAST_STEADY_FRAMES
        least = max(self._loaded, wanted if is_honoured else min(wanted, count // 2))
        return max(least, self._filled) if count - self._filled >= rules.MIN_RISES * 2 else least

    @property
    def steady(self) -> list[Frame]:
        return self.frames[self.warm_up :]

    def steady_batches(self) -> list[Batch]:
        warm_up = self.warm_up
        return [each for each in self.batches if each.first >= warm_up]

    def growth(self) -> dict[str, int]:
        """The mean rise of each level in a steady frame, rounded up, if it had not stopped by the end."""
        frames = self.frames[max(self.warm_up - 1, 0) :]
        return {level: _rise([frame[level] for frame in frames]) for level in LEVELS}


def _rise(amounts: Sequence[int]) -> int:
    """Memory grows if it reaches new heights through most of the frames, and the next one is not overdue."""
    heights = list(accumulate(amounts, max))
    rises = [at for at in range(1, len(heights)) if heights[at] > heights[at - 1]]
    if len(rises) < rules.MIN_RISES or 2 * (rises[-1] - rises[0] + 1) < len(amounts) - 1:
        return 0
    longest_wait = max(later - earlier for earlier, later in pairwise(rises))
    third = len(amounts) // 3
    # What is freed again, as a resized target is, leaves the floor where it was.
    if len(amounts) - 1 - rises[-1] > 2 * longest_wait or min(amounts[-third:]) <= min(amounts[:third]):
        return 0
    return max(-(-(amounts[-1] - amounts[0]) // (len(amounts) - 1)), 0)
