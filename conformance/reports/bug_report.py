"""A cause as a short report in Markdown, to paste into the engine's tracker."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from conformance.files.output import BUG_REPORT_MARK
from conformance.files.report import Cause, TargetResult
from conformance.files.spec import CLAUSES
from conformance.messages.text import counted, visible
from conformance.reports.narration import narrated
from conformance.reports.particulars import adapter_listing, calls_to_blame, kinds_covered
from conformance.reports.titles import checked
from conformance.reports.wording import doubt, drivers, engine_libraries, least, title

MOST_LINES = 119
MOST_STEPS, MOST_FRAMES, MOST_MESSAGE_LINES, MOST_LEAKS = 12, 4, 5, 3
LONGEST_LINE = 600


def bug_report(target: TargetResult, cause: Cause) -> str:
    head = [*_facts(target, cause), *_steps(cause), *_outcome(cause), *_calls(cause)]
    tail = list(_how_to_run(cause))
    room = MOST_LINES - len(head) - len(tail)
    attempts = (list(_adapter(cause, most)) for most in range(room, -1, -1))
    adapter = next((lines for lines in attempts if len(lines) <= room), [])
    return "".join(f"{line}\n" for line in (*head, *adapter, *tail))


def _facts(target: TargetResult, cause: Cause) -> Iterator[str]:
    yield f"# {_text(target.name)}: {_text(title(target, cause))}"
    yield ""
    if versions := engine_libraries(target):
        yield f"- Versions: {_text(versions)}"
    yield f"- On: {_text('; '.join(drivers(target, cause.failure.api)) or cause.failure.api)}"
    yield f"- Breaks: {'; '.join(f'{CLAUSES[id].title} ({id})' for id in cause.clauses)}"
    if kinds := kinds_covered(cause):
        yield f"- Seen in {counted(cause.programs, 'program')}, with: {_text(kinds)}"
    if needed := least(cause.failure):
        yield f"- Needs: {_text(needed)}"
    if note := doubt(cause.failure):
        yield f"- {note}"


def _steps(cause: Cause) -> Iterator[str]:
    failure = cause.failure
    yield from ("", "## Steps", "")
    if failure.before:
        earlier = counted(len(failure.before), "other program")
        yield from (f"It fails only after {earlier} in the same process, which the reproducer has.", "")
    for number, step in list(enumerate(failure.program["steps"], 1))[-MOST_STEPS:]:
        yield f"{number}. {_text(narrated(step))}"


def _outcome(cause: Cause) -> Iterator[str]:
    failure = cause.failure
    lines = [f"expected: {failure.expected}", f"actual:   {failure.actual}"]
    lines += [f"leaked:   {each}" for each in (failure.leaked or [])[:MOST_LEAKS]]
    if cause.trace and cause.trace.stack:
        lines += [f"          {each}" for each in cause.trace.stack.splitlines()[:MOST_FRAMES]]
    yield from ("", "## Expected and actual", "", f"Of the {_text(checked(failure))} after the last step:")
    yield from _fenced(lines)


def _calls(cause: Cause) -> Iterator[str]:
    if calls := calls_to_blame(cause):
        yield from ("", f"## {calls.heading}")
        yield from _fenced([*calls.lines, *(calls.message or "").splitlines()[:MOST_MESSAGE_LINES]])


def _adapter(cause: Cause, most_lines: int) -> Iterator[str]:
    if lines := list(adapter_listing(cause, most_lines)):
        yield from ("", "## How the steps called the engine", "")
        yield "Each step calls an adapter to the engine. Below each call are the new lines that it ran."
        yield from _fenced(lines)


def _how_to_run(cause: Cause) -> Iterator[str]:
    yield from ("", "## To reproduce it", "")
    if cause.standalone:
        file = PurePosixPath(cause.standalone)
        how = "Run `{}` with Python. Its first lines say what to install."
        yield (how if file.suffix == ".py" else "Open `{}` in a browser. It needs nothing else.").format(
            file.name
        )
    yield f"With gpuconform, run `gpuconform replay {PurePosixPath(cause.reproducer).name}`."
    yield from ("", BUG_REPORT_MARK)


def _text(text: str) -> str:
    """Only what could start markup, a link or a mention is escaped, so that the source is easy to read."""
    return re.sub(
        r"[\\`*_\[\]<>&#|~$]|@(?![\w.-]+/)|(?<=\w):(?=\S)|(?<=www)\.",
        r"\\\g<0>",
        visible(text[:LONGEST_LINE]),
    )


def _fenced(lines: Iterable[str]) -> list[str]:
    shown = [visible(line[:LONGEST_LINE]) for line in lines]
    fence = "`" * max([3, *(len(run) + 1 for line in shown for run in re.findall("`+", line))])
    return ["", f"{fence}text", *shown, fence]
