"""Turns batches of frames and sightings, from a page or from Python, into the audit document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median_high
from typing import Any

from conformance.audit.findings import Sighting, Suspect, Waste, findings, suspect_of, user_site
from conformance.audit.rules import Settings
from conformance.messages.errors import CannotJudge

MEASURES = {
    "calls": "upload calls",
    "bytes": "upload bytes",
    "buffer_bytes": "to buffers",
    "texture_bytes": "to textures",
    "payload": "payload",
    "redundant_calls": "redundant calls",
    "redundant_bytes": "redundant bytes",
    "unchecked_bytes": "bytes not compared",
    "draws": "draws",
    "passes": "render passes",
    "dispatches": "dispatches",
    "mapped_bytes": "mapped bytes (not counted)",
    "uniform_bytes": "uniform bytes (not counted)",
}

Frame = dict[str, int]


def empty_frame() -> Frame:
    return dict.fromkeys(MEASURES, 0)


def add_calls(frame: Frame, count: Any, calls: int, redundant: int, unchecked: int) -> None:
    """Adds calls that all have one `refmodel.Count`."""
    frame["calls"] += calls
    frame["bytes"] += calls * count.bytes
    frame[f"{count.kind}_bytes"] += calls * count.bytes
    frame["payload"] += calls * count.payload
    frame["redundant_calls"] += redundant
    frame["redundant_bytes"] += redundant * count.bytes
    frame["unchecked_bytes"] += unchecked * count.bytes


def total(frames: Sequence[Frame]) -> Frame:
    return {measure: sum(frame[measure] for frame in frames) for measure in MEASURES}


class Collector:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.frames: list[Frame] = []
        # By the frame that it began in. The warm-up comes frame by frame, since a short run shortens it.
        self._waste: dict[int, dict[Suspect, Waste]] = defaultdict(dict)

    def add(self, frames: list[Frame], sightings: Iterable[Sighting], stacks: Sequence[list[str]]) -> None:
        sites = [user_site(stack) for stack in stacks]
        batch: dict[Suspect, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            batch[suspect_of(sighting, sites[sighting.stack])].append(sighting)
        stage = self._waste[min(len(self.frames), self.settings.warm_up)]
        for suspect, group in batch.items():
            waste = Waste.of(group, stacks[group[0].stack])
            stage[suspect] = stage[suspect].then(waste) if suspect in stage else waste
        self.frames += frames

    def document(
        self,
        *,
        target: str,
        apis: Iterable[str],
        frame_source: str,
        shadow_bytes: int,
        unfollowed: int,
        notes: Iterable[str] = (),
    ) -> dict[str, Any]:
        if len(self.frames) < 2:
            raise CannotJudge(f"{target}: only one frame was drawn, and a steady state needs at least two")
        warm_up = min(self.settings.warm_up, len(self.frames) // 2)
        steady = self.frames[warm_up:]
        waste: dict[Suspect, Waste] = {}
        for stage in (stage for first, stage in self._waste.items() if first >= warm_up):
            for suspect, more in stage.items():
                waste[suspect] = waste[suspect].then(more) if suspect in waste else more
        peak = {measure: max(frame[measure] for frame in steady) for measure in MEASURES}
        return {
            "format": 1,
            "kind": "audit",
            "target": target,
            "apis": sorted(apis),
            "frame_source": frame_source,
            "warm_up_frames": warm_up,
            "warm_up": total(self.frames[:warm_up]),
            "steady": {measure: median_high(frame[measure] for frame in steady) for measure in MEASURES},
            "peak": peak,
            "findings": findings(waste, len(steady)),
            "shadow": {"limit_bytes": self.settings.shadow_bytes, "peak_bytes": shadow_bytes},
            "notes": [*notes, *_caveats(peak, unfollowed)],
            "frames": list(self.frames),
        }


def _caveats(peak: Frame, unfollowed: int) -> Iterable[str]:
    if unfollowed:
        yield "Some calls could not be followed and were taken for GPU writes, so waste may be missed."
    if peak["unchecked_bytes"]:
        yield "The shadow copies reached their cap, so some uploads were not compared; raise --shadow-mib."
    if not any(peak.values()):
        yield "Nothing was uploaded or drawn after the warm-up; if it was still loading, raise --warm-up."
