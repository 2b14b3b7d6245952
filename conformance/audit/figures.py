"""The figures of a frame, and their sums."""

from collections.abc import Sequence

from refmodel import Count

MEASURES = {
    "calls": "upload calls",
    "bytes": "upload bytes",
    "buffer_bytes": "to buffers",
    "texture_bytes": "to textures",
    "payload": "payload",
    "redundant_calls": "redundant calls",
    "redundant_bytes": "redundant bytes",
    "wasted_bytes": "wasted bytes",
    "unchecked_bytes": "bytes not compared",
    "draws": "draws",
    "passes": "render passes",
    "dispatches": "dispatches",
    "mapped_bytes": "mapped bytes (not counted)",
    "uniform_bytes": "uniform bytes (not counted)",
    "live_bytes": "live bytes",
    "live_objects": "live objects",
}
LEVELS = ("live_bytes", "live_objects")
"""They say what is held at a frame's end. The others count what happened in it."""
NEED_COMPARING = ("redundant_calls", "redundant_bytes", "wasted_bytes", "findings")

Frame = dict[str, int]


def empty_frame() -> Frame:
    return dict.fromkeys(MEASURES, 0)


def add_calls(frame: Frame, count: Count, calls: int, redundant: int, unchecked: int) -> None:
    """Adds calls that all have one `refmodel.Count`."""
    frame["calls"] += calls
    frame["bytes"] += calls * count.bytes
    frame[f"{count.kind}_bytes"] += calls * count.bytes
    frame["payload"] += calls * count.payload
    frame["redundant_calls"] += redundant
    frame["redundant_bytes"] += redundant * count.bytes
    frame["unchecked_bytes"] += unchecked * count.bytes


def together(frames: Sequence[Frame]) -> Frame:
    """Of frames that were drawn side by side."""
    return {measure: sum(frame[measure] for frame in frames) for measure in MEASURES}


def total(frames: Sequence[Frame]) -> Frame:
    """Of frames that were drawn one after another."""
    return together(frames) | {measure: frame[measure] for frame in frames[-1:] for measure in LEVELS}
