"""How many programs ran, and how far they climbed, in the words of every form of a report."""

from collections import defaultdict
from collections.abc import Iterator

from conformance.files.report import BindingRecord, TargetResult

RUNGS = {
    "texels": "{} texels",
    "side": "{} a side",
    "layers": "{} layers",
    "buffer-bytes": "buffers of {} bytes",
    "index": "index {}",
    "resources": "{} live resources",
    "changes": "{} changes between two draws",
    "steps": "{} steps on one engine",
    "uploaded-bytes": "{} bytes given to one engine",
    "idle-frames": "{} idle frames",
    "idle-seconds": "{} idle seconds",
    "cycle-sizes": "{} sizes in a cycle",
    "sprites": "{} sprites in a frame",
}


def programs_run(target: TargetResult) -> str | None:
    """A report of an earlier release does not say."""
    counted = {_subject(each): each.programs for each in target.bindings if each.programs is not None}
    return ", ".join(f"{count:,} of {subject}" for subject, count in counted.items()) or None


def depths(target: TargetResult) -> Iterator[str]:
    """A line for the bindings that climbed alike, and one for their styles and for each limit."""
    by_reach, by_limit = defaultdict(list), defaultdict(list)
    for binding in target.bindings:
        if binding.reach:
            by_reach[", ".join(_rung(*each) for each in binding.reach.items())].append(binding)
        if binding.styles:
            by_limit[f"drawn in the styles {', '.join(binding.styles)}"].append(binding)
        for ladder, limit in (binding.limits or {}).items():
            by_limit[f"limited to {_rung(ladder, limit.most)}: {limit.reason}"].append(binding)
    for text, bindings in by_reach.items():
        yield f"{_subjects(bindings)}: {text}"
    for text, bindings in by_limit.items():
        yield f"{_subjects(bindings)}: {text}"


def _rung(ladder: str, rung: int) -> str:
    """A later release may have more ladders."""
    return RUNGS[ladder].format(f"{rung:,}") if ladder in RUNGS else f"{ladder} {rung:,}"


def _subject(binding: BindingRecord) -> str:
    return binding.profile if binding.profile == "texture" else f"{binding.profile} on {binding.api}"


def _subjects(bindings: list[BindingRecord]) -> str:
    return " and ".join(dict.fromkeys(map(_subject, bindings)))
