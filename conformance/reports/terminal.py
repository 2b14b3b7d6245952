"""A report as lines for a terminal."""

import json
import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from click import style, unstyle

from conformance.files.programs import Program
from conformance.files.report import (
    Cause,
    Failure,
    Report,
    TargetResult,
)
from conformance.files.spec import CLAUSES
from conformance.messages.text import counted, printable
from conformance.reports.coverage import brief, coverages
from conformance.reports.depth import depths, programs_run
from conformance.reports.titles import checked
from conformance.reports.verdict import absent_profiles
from conformance.reports.wording import (
    WHOLE_CLAUSES,
    cause_name,
    clauses_by_outcome,
    doubt,
    drivers,
    has_whole_clause_entries,
    least,
    new_causes,
    problems,
    replay_command,
    summary,
)

COLORS = {
    "passed": "green",
    "failed": "red",
    "stale": "red",
    "warned": "yellow",
    "known": "yellow",
    "not exercised": "red",
}
WIDTH = 110
STATUS_WIDTH = 16
MAX_STEPS_SHOWN = 30
STDERR_LINES_SHOWN = 12
FRAMES_SHOWN = 4
CALLS_SHOWN = 8
# Most of a draw's calls set state that has nothing to do with data.
TELLING_CALL = re.compile(
    r"(?i)(\S+\.)?(?!bind|active|set|frame)\w*((?<!ver)tex|buffer|mip|store|draw|render|write)\w*[(:]"
)


def report_lines(report: Report, directory: Path) -> Iterator[str]:
    for target in report.targets:
        yield from _target_lines(target)
    for target in report.targets:
        for cause in new_causes(target):
            yield ""
            yield from _cause_lines(target, cause, directory)
    yield ""
    for target in report.targets:
        yield printable(f"{target.name}: {summary(target)}")


def cause_text(target: TargetResult, cause: Cause, directory: Path) -> str:
    """As a terminal shows it, without the colours."""
    return unstyle("\n".join(_cause_lines(target, cause, directory)))


def failure_lines(name: str, id: str, failure: Failure) -> Iterator[str]:
    yield _heading(id) + printable(f" ({name}, on {failure.api})")
    if failure.before:
        yield f"  after {counted(len(failure.before), 'program')} in the same process, ending with:"
        yield from step_lines(failure.before[-1])
        yield "  and then, in a new program:"
    yield from step_lines(failure.program)
    yield printable(f"  {checked(failure)} at step {len(failure.program['steps'])}")
    yield printable(f"  expected: {failure.expected}")
    yield printable(f"  actual:   {failure.actual}")
    yield from _listed("leaked", failure.leaked or [])
    if needed := least(failure):
        yield printable(f"  needs:    {needed}")
    if note := doubt(failure):
        yield f"  {note}"
    for line in failure.stderr.splitlines()[-STDERR_LINES_SHOWN:]:
        yield printable(f"  stderr:   {line}")


def _heading(id: str) -> str:
    word, color = ("FAILED", "red") if CLAUSES[id].level == "MUST" else ("WARNED", "yellow")
    return f"{style(word, fg=color, bold=True)} {id} {CLAUSES[id].title}"


def step_lines(program: Program) -> Iterator[str]:
    for number, step in list(enumerate(program["steps"], 1))[-MAX_STEPS_SHOWN:]:
        yield printable(f"  {number:>2}  {json.dumps(step)}")


def _cause_lines(target: TargetResult, cause: Cause, directory: Path) -> Iterator[str]:
    first, *others = cause.clauses
    yield style(printable(f"{cause_name(target, cause)} ({counted(cause.programs, 'program')})"), bold=True)
    yield from failure_lines(target.name, first, cause.failure)
    yield from (f"  also:     {_heading(id)}" for id in others)
    if trace := cause.trace:
        yield from _listed("thrown", (trace.stack or "").splitlines()[:FRAMES_SHOWN])
        calls = next(reversed(trace.calls), [])
        shown = [each for each in calls if len(calls) <= CALLS_SHOWN or TELLING_CALL.match(each)][
            -CALLS_SHOWN:
        ]
        if left_out := len(calls) - len(shown):
            shown.append(f"({left_out} more in the report)")
        yield from _listed("calls", shown)
    if cause.standalone:
        yield from _listed("calls", [] if trace else ["not traced, since it crashed or did not fail again"])
        label = "script" if cause.standalone.endswith(".py") else "page"
        yield from _listed(label, [os.path.relpath(directory / cause.standalone)])
    yield printable(f"  replay:   {replay_command(target, cause.reproducer, directory)}")


def _listed(label: str, lines: list[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        yield printable(f"  {'' if index else f'{label}:':9} {line}")


def _target_lines(target: TargetResult) -> Iterator[str]:
    yield style(printable(target.name), bold=True)
    yield from (printable(f"  on {driver}") for driver in drivers(target))
    if ran := programs_run(target):
        yield from _labelled("programs", ran, None)
    for (status, note), ids in clauses_by_outcome(target).items():
        yield from _labelled(status, " ".join(ids) + (f" ({note})" if note else ""), COLORS.get(status))
    for coverage in coverages(target):
        yield from _labelled("covers", brief(coverage), None)
    for depth in depths(target):
        yield from _labelled("depth", depth, None)
    if absent := [profile for profile in absent_profiles(target) if profile not in target.run.required]:
        yield from _labelled("not offered", ", ".join(absent), None)
    for problem in problems(target):
        yield from _labelled("problem", problem, "red")
    if has_whole_clause_entries(target):
        yield from _labelled("notice", WHOLE_CLAUSES, "yellow")
    for notice in target.notices or ():
        yield from _labelled("notice", notice, "yellow")


def _labelled(label: str, text: str, color: str | None) -> Iterator[str]:
    for line in textwrap.wrap(printable(text), WIDTH - STATUS_WIDTH - 2, break_on_hyphens=False):
        yield f"  {style(label.ljust(STATUS_WIDTH), fg=color)}{printable(line)}"
        label = ""
