"""Turns the timelines of an application into the document of audit.json."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from statistics import median_high
from typing import Any, NamedTuple

from conformance.audit.figures import LEVELS, MEASURES, Frame, empty_frame, together, total
from conformance.audit.findings import Locate, findings
from conformance.audit.rules import Settings
from conformance.audit.timeline import LEAST_STEADY_FRAMES, Timeline

MOST_GAPS = 200
# A pass with no draw only clears, as an application does while it waits.
SIGNS_OF_WORK = [each for each in MEASURES if each not in (*LEVELS, "passes")]


class Gap(NamedTuple):
    kind: str
    text: str


class Circumstances(NamedTuple):
    target: str
    apis: Iterable[str]
    frame_source: str
    contexts: int
    shadow_bytes: int
    gaps: Sequence[Gap] = ()
    notes: Sequence[str] = ()
    had_input: bool | None = None
    """None for a script."""


def audit_document(
    timelines: Collection[Timeline],
    settings: Settings,
    facts: Circumstances,
    locate: Locate = lambda stack: stack,
) -> dict[str, Any]:
    lanes = _lanes([each for each in timelines if each.steady])
    warm_up, steady = _warm_up_frames(timelines), _steady_frames(lanes, timelines)
    columns = {measure: [frame[measure] for frame in steady] or [0] for measure in MEASURES}
    peak = {measure: max(column) for measure, column in columns.items()}
    gaps = list(dict.fromkeys([*_gaps_in_frames(len(warm_up), steady, facts), *facts.gaps]))
    if len(gaps) > MOST_GAPS:
        gaps[MOST_GAPS:] = [Gap("calls", f"There were {len(gaps) - MOST_GAPS:,} more of these.")]
    return {
        "format": 1,
        "kind": "audit",
        "target": facts.target,
        "apis": sorted(facts.apis),
        "frame_source": facts.frame_source,
        "warm_up_frames": len(warm_up),
        "warm_up": total(warm_up),
        "steady": {measure: median_high(column) for measure, column in columns.items()},
        "peak": peak,
        "mean": {measure: -(-sum(column) // len(column)) for measure, column in columns.items()},
        "growth": {level: sum(each.growth()[level] for lane in lanes for each in lane) for level in LEVELS},
        "contexts": facts.contexts,
        **({} if facts.had_input is None else {"had_input": facts.had_input}),
        "gaps": [each._asdict() | {"tolerated": False} for each in gaps],
        "findings": findings(lanes, locate),
        "shadow": {"limit_bytes": settings.shadow_bytes, "peak_bytes": facts.shadow_bytes},
        "notes": [*facts.notes, *_notes(settings, len(warm_up), len(steady), peak)],
        "frames": [*warm_up, *steady],
    }


def _lanes(timelines: list[Timeline]) -> list[list[Timeline]]:
    """A document that begins when another has ended, as after a link, goes on in that one's lane."""
    lanes: list[list[Timeline]] = []
    for timeline in sorted(timelines, key=lambda each: each.began):
        if lane := next(
            (each for each in lanes if each[-1].is_over and each[-1].ended <= timeline.began), None
        ):
            lane.append(timeline)
        else:
            lanes.append([timeline])
    return lanes


def _warm_up_frames(timelines: Collection[Timeline]) -> list[Frame]:
    """The first frames of all are taken together, and so on."""
    own = [each.frames[: each.warm_up] for each in timelines if each.warm_up]
    return [
        together([frames[at] if at < len(frames) else _at_rest(frames[-1]) for frames in own])
        for at in range(max(map(len, own), default=0))
    ]


def _steady_frames(lanes: list[list[Timeline]], timelines: Collection[Timeline]) -> list[Frame]:
    """Lanes draw at different rates, so a slower one's frames are stretched to the count of the quickest."""
    own = [[frame for each in lane for frame in each.steady] for lane in lanes]
    idle = [
        _at_rest(each.frames[-1]) for each in timelines if each.frames and not (each.steady or each.is_over)
    ]
    count = max(map(len, own), default=0)
    if len(own) == 1 and not idle:
        return own[0]
    return [together([*idle, *(frames[at * len(frames) // count] for frames in own)]) for at in range(count)]


def _at_rest(frame: Frame) -> Frame:
    return empty_frame() | {level: frame[level] for level in LEVELS}


def _gaps_in_frames(warm_up: int, steady: list[Frame], facts: Circumstances) -> Iterator[Gap]:
    hint = "" if facts.had_input is None else " If it draws on demand, drive it with --script."
    if warm_up + len(steady) < LEAST_STEADY_FRAMES:
        drawn = "only one frame was" if warm_up or steady else "no frames were"
        yield Gap("frames", f"{drawn.capitalize()} drawn, and a steady state needs at least two.{hint}")
    elif not any(frame[measure] for frame in steady for measure in SIGNS_OF_WORK):
        waits = "If it waits before it starts, record for more --seconds."
        yield Gap("frames", f"Nothing was uploaded or drawn after the warm-up. {waits}{hint}")


def _notes(settings: Settings, warm_up: int, steady: int, peak: Frame) -> Iterator[str]:
    if settings.warm_up and warm_up < settings.warm_up:
        reason = f"since there were only {warm_up + steady}"
        yield f"The warm-up was cut from {settings.warm_up} frames to {warm_up}, {reason}."
    if peak["unchecked_bytes"]:
        yield "The shadow copies reached their cap, so some uploads were not compared; raise --shadow-mib."
