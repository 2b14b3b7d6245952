"""The symptoms, each with its clause, and the cure that fits a finding and the engine in its stack."""

import re
from typing import NamedTuple

from conformance.audit.sightings import Sighting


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
    "recreated": Symptom(
        "The same bytes are sent to a new or orphaned resource",
        "FRAME-2",
        "CACHE-2",
        "Keep the storage that holds them, and replace or orphan it only when its data changes.",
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
    "no-new-frame": Symptom("A video, canvas or image is sent with no new frame", "FRAME-6", "FRAME-6", ""),
    "growing": Symptom(
        "Memory grows and does not stop",
        "LIFE-1",
        "LIFE-1",
        "Free each one when it is no longer drawn, or make one and reuse it. Give a cache a limit.",
    ),
}
CURES_BY_SOURCE = {
    "video": "Upload on requestVideoFrameCallback. Show a poster for a still.",
    "canvas": "Upload the canvas only after drawing something new on it.",
    "image": "An image does not change, so upload it once.",
}

# A bundler may drop a file's name, but seldom that of the method which every draw goes through.
ENGINES = {
    "three.js nodes": r"three\.webgpu|three_webgpu|\b_renderScene\b",
    "three.js": r"\bthree\b(\.module|\.core|\.min|\.m?js|/(src|build)/)|\.renderBufferDirect\b",
    "Babylon.js": r"babylon",
    "PlayCanvas": r"playcanvas",
    "pixi.js": r"\bpixi[._]",
    "MapLibre": r"maplibre-gl",
    "Phaser": r"\bphaser[./]",
    "pygfx": r"\bpygfx[/\\]",
    "pyglet": r"\bpyglet[/\\]",
}
INSTANCE_MATRICES = (
    "in 0.185 an InstancedMesh's matrices are a uniform buffer that is sent in every pass: keep them in a "
    "storage attribute."
)
DYNAMIC_USAGE = (
    "a DynamicDrawUsage attribute is sent at each use, though a usage hint is no reason to upload (FRAME-3): "
    "leave it static and set needsUpdate."
)
THREE_JS = {
    "resent": "set needsUpdate only after a change.",
    "no-new-frame": "set needsUpdate only after a change.",
    "oversized": "call addUpdateRange before setting needsUpdate.",
    "recreated": "keep the geometry or texture, and do not make it anew.",
    "growing": "call dispose() on each geometry, texture and render target that you replace.",
}
# By symptom, or by symptom and then the resource's role or the data's source.
ADVICE = {
    "three.js": THREE_JS,
    "three.js nodes": THREE_JS
    | {
        "resent vertex": DYNAMIC_USAGE,
        "sent-per-use vertex": DYNAMIC_USAGE,
        "resent uniform": INSTANCE_MATRICES,
        "sent-per-use uniform": INSTANCE_MATRICES,
        "split-group uniform": "a render-group uniform made inside a Fn splits the group for each material, "
        "as the shadow filter of 0.185 does: make it once, outside.",
        "rerendered": "set an rtt() node's updateBeforeType to NodeUpdateType.FRAME.",
    },
    "Babylon.js": {
        "no-new-frame canvas": "call a DynamicTexture's update() or drawText() only after a change.",
        "resent vertex": "call updateVerticesData only after a change.",
        "growing": "call dispose() on each mesh and texture that you replace.",
    },
    "PlayCanvas": {
        "no-new-frame": "call a texture's upload() or setSource() only after a change.",
        "growing": "call destroy() on each mesh and texture that you replace.",
    },
    "pixi.js": {
        "no-new-frame canvas": "call source.update() only after a change.",
        "growing": "call destroy(true) on each texture that you replace.",
    },
    "MapLibre": {"recreated": "call setData only after a change, or updateData for a few features."},
    "Phaser": {"no-new-frame canvas": "restyle a Text, or refresh() a CanvasTexture, only when it changes."},
    "pygfx": {
        "resent vertex": "call update_full() or set_data() only after a change.",
        "oversized": "call update_range() or update_indices() for what changed.",
    },
    "pyglet": {
        "resent vertex": "assign to a sprite, a shape or a vertex list only when its value changes.",
        "growing": "call delete() on each label, sprite and texture that you replace.",
    },
}


def cure_for(sighting: Sighting) -> str:
    symptom, calls = sighting.symptom, "\n".join(sighting.stack)
    cure = SYMPTOMS[symptom].cure or CURES_BY_SOURCE[sighting.source or "image"]
    engine = next((name for name, pattern in ENGINES.items() if re.search(pattern, calls)), "")
    advice = ADVICE.get(engine, {})
    own = advice.get(f"{symptom} {sighting.source or sighting.role}") or advice.get(symptom)
    return f"{cure} In {engine.removesuffix(' nodes')}, {own}" if own else cure
