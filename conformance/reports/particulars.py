"""What a maintainer needs of a cause: all that it covers, the calls to blame, and what the adapter ran."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import dedent
from typing import NamedTuple

from conformance.causes.topics import Topic, topic_of
from conformance.files.api_calls import ADAPTER_CALL, BUFFER_CALL, DATA_CALL, UPLOAD_CALL
from conformance.files.report import Cause, Trace
from conformance.messages.text import counted

MOST_CALLS, MOST_METHODS = 8, 3
WITH_BUFFERS = ("buffer", "mesh", "scene")
DRAWING = ("draw", "show", "use", "frame", "idle", "collect")
# The lines that draw are mostly the same in every cause, so they are the first to be left out.
DRAWING_SHARE = 1 / 3


class Calls(NamedTuple):
    heading: str
    lines: list[str]
    message: str | None = None


def kinds_covered(cause: Cause) -> str | None:
    """The least that each of its programs needs."""
    if not cause.needs:
        return None
    return "; ".join(" with ".join(each) or "plain 2D RGBA8 textures" for each in cause.needs)


def calls_to_blame(cause: Cause) -> Calls | None:
    trace, topic = cause.trace, topic_of(cause.failure.field)
    if not trace:
        return None
    if trace.guilty:
        return Calls("The call that raised the error", [trace.guilty.call], trace.guilty.message)
    if topic is Topic.PICTURE:
        heading, pattern = "The uploads", UPLOAD_CALL
    else:
        heading, pattern = "The last calls", DATA_CALL
    calls = [
        f"step {number}: {call}"
        for number, own in _numbered(cause, trace.calls)
        for call in own
        if pattern.match(call) and not ADAPTER_CALL.match(call)
    ]
    if topic is Topic.PICTURE and not calls:
        return Calls(heading, ["There were none."])
    if not any(step.get("op") in WITH_BUFFERS for step in cause.failure.program["steps"]):
        calls = [each for each in calls if not BUFFER_CALL.search(each)] or calls
    return Calls(heading, calls[-MOST_CALLS:]) if calls else None


def adapter_listing(cause: Cause, most_lines: int) -> Iterator[str]:
    """Each step's calls of the adapter, and those of its lines that no earlier step ran."""
    trace = cause.trace or Trace(calls=[])
    seen: set[str] = set()
    new_lines = {number: list[str]() for number, _ in _numbered(cause, trace.calls)}
    for number, lines in _numbered(cause, trace.lines or []):
        new_lines[number] = [each for each in lines if each not in seen and each.count(":") >= 2]
        seen.update(lines)
    steps = cause.failure.program["steps"]
    shares = {number: DRAWING_SHARE if steps[number - 1].get("op") in DRAWING else 1 for number in new_lines}
    kept = {number: len(lines) for number, lines in new_lines.items()}
    while sum(kept.values()) > most_lines:
        kept[max(kept, key=lambda number: kept[number] / shares[number])] -= 1
    marker = "#" if any(line.partition(":")[0].endswith(".py") for line in seen) else "//"
    for number, calls in _numbered(cause, trace.calls):
        methods = [*dict.fromkeys(each.removesuffix(":") for each in calls if ADAPTER_CALL.match(each))]
        yield from (f"step {number}: {each}" for each in methods[:MOST_METHODS])
        if new_lines[number] and not methods:
            yield f"step {number}:"
        yield from _as_code(new_lines[number][: kept[number]], marker)
        if left_out := len(new_lines[number]) - kept[number]:
            yield f"{marker} … and {counted(left_out, 'more line')}"


def _numbered(cause: Cause, by_step: list[list[str]]) -> list[tuple[int, list[str]]]:
    """A trace has only the last steps."""
    count = len(cause.failure.program["steps"])
    own = by_step[-count:] if count else []
    return list(enumerate(own, count - len(own) + 1))


def _as_code(lines: list[str], marker: str) -> Iterator[str]:
    for file, group in groupby((each.split(":", 2) for each in lines), lambda parts: parts[0]):
        _, numbers, texts = zip(*group, strict=True)
        yield f"{marker} {file}"
        for number, text in zip(numbers, dedent("\n".join(texts)).split("\n"), strict=False):
            yield f"{number:>4}  {text}"
