"""The kinds of waste, each with its clause and cure, and how sightings become ranked findings."""

import re
import sysconfig
from functools import reduce
from operator import or_
from typing import NamedTuple

from conformance.audit.rules import MIN_FRAMES_SEEN


class Symptom(NamedTuple):
    title: str
    buffer_clause: str
    texture_clause: str
    cure: str


SYMPTOMS = {
    "resent": Symptom(
        "The same bytes are sent again",
        "FRAME-2",
        "CACHE-2",
        "Upload only when the data's version has moved, and mark it dirty only when it changes.",
    ),
    "sent-per-use": Symptom(
        "The same bytes are sent for each draw or pass",
        "FRAME-2",
        "CACHE-2",
        "Upload once, before the first pass that needs the data, and only when it has changed.",
    ),
    "oversized": Symptom(
        "A whole upload for a small change",
        "FRAME-1",
        "CACHE-5",
        "Announce the range or region that changed, and upload only that.",
    ),
    "split-group": Symptom(
        "Many buffers are given the same content",
        "FRAME-4",
        "FRAME-4",
        "Keep shared data (camera, lights) in one buffer that all materials bind.",
    ),
    "rerendered": Symptom(
        "A target is rendered again from the same inputs",
        "FRAME-5",
        "FRAME-5",
        "Render it once a frame, and let every reader sample the result.",
    ),
    "no-new-frame": Symptom(
        "A video, canvas or image is sent with no new frame",
        "FRAME-6",
        "FRAME-6",
        "Upload on requestVideoFrameCallback, or after drawing on the canvas. Show a poster for a still.",
    ),
}

DYNAMIC_USAGE = (
    "In three.js, a DynamicDrawUsage attribute is sent at each use, though a usage hint is no reason to "
    "upload (FRAME-3): leave it static and set needsUpdate."
)
INSTANCE_MATRICES = (
    "In three.js 0.185, an InstancedMesh's matrices are a uniform buffer that is sent in every pass: keep "
    "them in a storage attribute."
)
# The usual causes in three.js, by symptom and the resource's role.
THREE_JS_CAUSES = {
    ("resent", "vertex"): DYNAMIC_USAGE,
    ("sent-per-use", "vertex"): DYNAMIC_USAGE,
    ("resent", "uniform"): INSTANCE_MATRICES,
    ("sent-per-use", "uniform"): INSTANCE_MATRICES,
    ("split-group", "uniform"): "In three.js, a render-group uniform made inside a Fn splits the group for "
    "each material, as the shadow filter of 0.185 does: make it once, outside.",
    ("rerendered", ""): "In three.js, set an rtt() node's updateBeforeType to NodeUpdateType.FRAME.",
}

# A bundler drops the file's name, but not that of the method which every draw goes through.
THREE_JS = re.compile(r"\bthree\b|_renderScene\b")
LIBRARY_CODE = re.compile(
    r"node_modules/|(site|dist)-packages[/\\]|\.min\.js|/(three|pixi|babylon)[\w.-]*\.m?js"
    r"|<anonymous>\)?$|<frozen "
    r"|//(unpkg\.com|esm\.sh|[\w.]*cdn[\w.]*)/|" + re.escape(sysconfig.get_path("stdlib"))
)


class Sighting(NamedTuple):
    """One symptom of one resource over a batch of frames."""

    symptom: str
    kind: str
    role: str
    size: int
    label: str
    stack: int
    frames: int
    """A bit for each frame of the batch in which it was seen."""
    times: int
    bytes: int
    resources: int


class Suspect(NamedTuple):
    """Resources that differ only by the numbers in their labels make one finding."""

    symptom: str
    kind: str
    role: str
    size: int
    label_pattern: str
    site: str


class Waste(NamedTuple):
    label: str
    stack: list[str]
    frames: int
    times: int
    bytes: int
    resources: int

    @classmethod
    def of(cls, sightings: list[Sighting], stack: list[str]) -> "Waste":
        # One member stands for a split group, and not the same one in each frame.
        combine = max if sightings[0].symptom == "split-group" else sum
        return cls(
            sightings[0].label,
            stack,
            reduce(or_, (sighting.frames for sighting in sightings)).bit_count(),
            sum(sighting.times for sighting in sightings),
            sum(sighting.bytes for sighting in sightings),
            combine([sighting.resources for sighting in sightings]),
        )

    def then(self, later: "Waste") -> "Waste":
        return later._replace(
            frames=self.frames + later.frames,
            times=self.times + later.times,
            bytes=self.bytes + later.bytes,
            resources=max(self.resources, later.resources),
        )


def label_pattern(label: str) -> str:
    return re.sub(r"\d+", "#", label)


def suspect_of(sighting: Sighting, site: str) -> Suspect:
    return Suspect(
        sighting.symptom, sighting.kind, sighting.role, sighting.size, label_pattern(sighting.label), site
    )


def user_site(stack: list[str]) -> str:
    """The innermost call in the application's own code, or else the innermost of all."""
    return next((call for call in stack if not LIBRARY_CODE.search(call)), stack[0] if stack else "unknown")


def findings(waste: dict[Suspect, Waste], steady_frames: int) -> list[dict[str, object]]:
    habits = [item for item in waste.items() if item[1].frames >= min(MIN_FRAMES_SEEN, steady_frames)]
    habits.sort(key=lambda item: (-item[1].bytes, item[0]))
    return [_finding(suspect, amount, steady_frames) for suspect, amount in habits]


def _finding(suspect: Suspect, waste: Waste, steady_frames: int) -> dict[str, object]:
    symptom = SYMPTOMS[suspect.symptom]
    in_three_js = any(THREE_JS.search(call) for call in waste.stack)
    cause = THREE_JS_CAUSES.get((suspect.symptom, suspect.role), "") if in_three_js else ""
    return {
        "clause": symptom.buffer_clause if suspect.kind == "buffer" else symptom.texture_clause,
        "symptom": suspect.symptom,
        "title": symptom.title,
        "resource": {"kind": suspect.kind, "role": suspect.role, "label": waste.label, "size": suspect.size},
        "resources": waste.resources,
        "frames": waste.frames,
        "times": round(waste.times / steady_frames, 2),
        "wasted_bytes": round(waste.bytes / steady_frames),
        "site": suspect.site,
        "stack": waste.stack,
        "cure": f"{symptom.cure} {cause}".strip(),
    }
