"""How sightings and growth become ranked findings."""

import re
import sysconfig
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from conformance.audit.cures import SYMPTOMS, cure_for
from conformance.audit.rules import MIN_FRAMES_SEEN
from conformance.audit.sightings import Sighting, Stack, joined, label_pattern
from conformance.audit.timeline import Timeline

Locate = Callable[[Stack], Stack]
"""Follows source maps."""

LIBRARY_CODE = re.compile(
    r"node_modules/|(site|dist)-packages[/\\]|\.min\.js|/(three|pixi|babylon|playcanvas|phaser|maplibre-gl)[\w.-]*\.m?js"
    r"|<anonymous>\)?$|<frozen "
    r"|//(unpkg\.com|esm\.sh|[\w.]*cdn[\w.]*)/|" + re.escape(sysconfig.get_path("stdlib"))
)
LEAST_SHARE_OF_GROWTH = 0.1


@dataclass
class _Waste:
    latest: Sighting
    frames: int = 0
    resources: int = 0
    bytes: int = 0
    mean_times: float = 0
    mean_bytes: float = 0


def user_site(stack: Stack) -> str:
    """The innermost call in the application's own code, or else the innermost of all."""
    return next((call for call in stack if not LIBRARY_CODE.search(call)), stack[0] if stack else "unknown")


def findings(lanes: Sequence[Sequence[Timeline]], locate: Locate) -> list[dict[str, Any]]:
    """The timelines of a lane follow one another, and the lanes run side by side."""
    waste: dict[tuple[object, ...], _Waste] = {}
    for lane in lanes:
        frames = sum(len(each.steady) for each in lane)
        for timeline in lane:
            for sighting, seen in (*_sightings(timeline, locate), *_growth(timeline, locate)):
                own = waste.setdefault(_suspect(sighting), _Waste(sighting))
                own.latest, own.resources = sighting, max(own.resources, sighting.resources)
                own.frames += seen
                own.bytes += sighting.bytes
                own.mean_times += sighting.times / frames
                own.mean_bytes += sighting.bytes / frames
    least = min(MIN_FRAMES_SEEN, max((len(each.steady) for lane in lanes for each in lane), default=0))
    habits = sorted((-own.mean_bytes, suspect) for suspect, own in waste.items() if own.frames >= least)
    return [_finding(waste[suspect], locate) for _, suspect in habits]


def _suspect(sighting: Sighting) -> tuple[object, ...]:
    """Resources that differ only by the numbers in their labels make one finding."""
    # Geometry that is built anew comes in many sizes, all for one reason.
    size = 0 if sighting.symptom == "recreated" else sighting.size
    return *sighting[:3], size, label_pattern(sighting.label), user_site(sighting.stack)


def _sightings(timeline: Timeline, locate: Locate) -> Iterator[tuple[Sighting, int]]:
    """Each with the number of frames in which it was seen."""
    for batch in timeline.steady_batches():
        alike = defaultdict(list)
        for each in sorted(batch.sightings, key=lambda each: -each.size):
            located = each._replace(stack=locate(each.stack))
            alike[_suspect(located)].append(located)
        yield from ((each, each.frames.bit_count()) for each in map(joined, alike.values()))


def _growth(timeline: Timeline, locate: Locate) -> Iterator[tuple[Sighting, int]]:
    if not any((growth := timeline.growth()).values()):
        return
    sizes, counts, stacks = Counter[tuple[str, str]](), Counter[tuple[str, str]](), {}
    for each in (allocation for batch in timeline.steady_batches() for allocation in batch.allocations):
        place = each.kind, user_site(locate(each.made))
        stacks[place] = locate(each.made), each.data_made
        sizes[place] += each.bytes
        counts[place] += each.objects
    amounts = sizes if growth["live_bytes"] else counts
    for rank, (place, amount) in enumerate(amounts.most_common()):
        if rank == 0 or amount >= LEAST_SHARE_OF_GROWTH * (+amounts).total():
            size, count, (stack, data_made) = max(sizes[place], 0), max(counts[place], 0), stacks[place]
            described = place[0], "", size // max(count, 1), "", stack
            grown = Sighting("growing", *described, 0, count, size, max(count, 1), data_made=data_made)
            yield grown, len(timeline.steady)


def _finding(waste: _Waste, locate: Locate) -> dict[str, Any]:
    sighting, symptom = waste.latest, SYMPTOMS[waste.latest.symptom]
    origins = {"made": sighting.made, "data_made": sighting.data_made}
    return {
        "clause": symptom.buffer_clause if sighting.kind == "buffer" else symptom.texture_clause,
        "symptom": sighting.symptom,
        "title": symptom.title,
        "resource": {key: getattr(sighting, key) for key in ("kind", "role", "label", "size")},
        "resources": waste.resources,
        "frames": waste.frames,
        "times": round(waste.mean_times, 2),
        "wasted_bytes": round(waste.mean_bytes),
        "wasted_when_seen": round(waste.bytes / waste.frames),
        **({"source": sighting.source} if sighting.source else {}),
        "site": user_site(sighting.stack),
        "stack": list(sighting.stack),
        **{key: user_site(locate(stack)) for key, stack in origins.items() if stack},
        "cure": cure_for(sighting),
    }
