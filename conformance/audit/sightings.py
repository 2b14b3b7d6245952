"""What a watcher in a page or in Python reports of waste and of memory, and how those reports add up."""

import re
from functools import reduce
from operator import or_
from typing import NamedTuple

Stack = tuple[str, ...]
"""The innermost call comes first."""


class Sighting(NamedTuple):
    """One symptom of one resource over a batch of frames."""

    symptom: str
    kind: str
    role: str
    size: int
    label: str
    stack: Stack
    frames: int
    """A bit for each frame of the batch in which it was seen."""
    times: int
    bytes: int
    resources: int
    made: Stack = ()
    data_made: Stack = ()
    source: str = ""
    """"video", "canvas" or "image", if the data came from one."""


class Allocation(NamedTuple):
    """What the resources that were made in one place have added to live memory over a batch of frames."""

    kind: str
    made: Stack
    bytes: int
    objects: int
    data_made: Stack = ()
    """Of the last of them."""


def label_pattern(label: str) -> str:
    return re.sub(r"\d+", "#", label)


def joined(sightings: list[Sighting]) -> Sighting:
    """Of like resources in one batch."""
    # One member stands for a split group, and not the same one in each frame.
    combine = max if sightings[0].symptom == "split-group" else sum
    return sightings[0]._replace(
        frames=reduce(or_, (each.frames for each in sightings)),
        times=sum(each.times for each in sightings),
        bytes=sum(each.bytes for each in sightings),
        resources=combine([each.resources for each in sightings]),
    )
