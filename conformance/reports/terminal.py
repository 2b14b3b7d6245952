"""A report as lines for a terminal."""

import json
import os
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
from conformance.reports.narration import narrated
from conformance.reports.particulars import calls_to_blame, kinds_covered
from conformance.reports.titles import checked
from conformance.reports.verdict import absent_profiles, is_shard, offered_profiles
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
    standing,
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
MESSAGE_LINES_SHOWN = 4
TONES = {"good": "green", "bad": "red", "mixed": "yellow"}
# These need the user's attention, so they are shown even without --verbose.
URGENT = ("stale", "warned", "not exercised")


def report_lines(report: Report, directory: Path, *, is_verbose: bool = False) -> Iterator[str]:
    """The verdicts come first, and again after any causes, where a long log ends."""
    for target in report.targets:
        yield style(printable(f"{target.name}: {summary(target)}"), bold=True)
        yield from _target_lines(target, is_verbose)
    causes = [(target, cause) for target in report.targets for cause in new_causes(target)]
    for target, cause in causes:
        yield ""
        yield from _cause_lines(target, cause, directory)
    if causes:
        yield ""
        yield from (printable(f"{target.name}: {summary(target)}") for target in report.targets)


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
        yield printable(f"  {number:>2}  {narrated(step) or json.dumps(step)}")


def _cause_lines(target: TargetResult, cause: Cause, directory: Path) -> Iterator[str]:
    first, *others = cause.clauses
    yield style(printable(f"{cause_name(target, cause)} ({counted(cause.programs, 'program')})"), bold=True)
    yield from failure_lines(target.name, first, cause.failure)
    yield from (f"  also:     {_heading(id)}" for id in others)
    if kinds := kinds_covered(cause):
        yield from _listed("with", textwrap.wrap(kinds, WIDTH - 12, break_on_hyphens=False))
    if cause.trace:
        yield from _listed("thrown", (cause.trace.stack or "").splitlines()[:FRAMES_SHOWN])
    elif cause.standalone:
        yield from _listed("calls", ["not traced, since it crashed or did not fail again"])
    if calls := calls_to_blame(cause):
        yield from _listed("guilty" if calls.message else "calls", calls.lines)
        yield from _listed("driver", (calls.message or "").splitlines()[:MESSAGE_LINES_SHOWN])
    if cause.known is None:
        yield from _listed("to file", [os.path.relpath(directory / cause.bug_report)])
    if cause.standalone:
        label = "script" if cause.standalone.endswith(".py") else "page"
        yield from _listed(label, [os.path.relpath(directory / cause.standalone)])
    yield printable(f"  replay:   {replay_command(target, cause.reproducer, directory)}")


def _listed(label: str, lines: list[str]) -> Iterator[str]:
    for index, line in enumerate(lines):
        yield printable(f"  {'' if index else f'{label}:':9} {line}")


def _target_lines(target: TargetResult, is_verbose: bool) -> Iterator[str]:
    for profile in offered_profiles(target):
        text, tone = standing(target, profile)
        yield from _labelled(profile, text, TONES[tone])
    for (status, note), ids in clauses_by_outcome(target).items():
        if is_verbose or (status in URGENT and target.complete and _is_due(target, ids)):
            yield from _labelled(status, " ".join(ids) + (f" ({note})" if note else ""), COLORS.get(status))
    if is_verbose:
        yield from _extent_lines(target)
    for problem in problems(target):
        yield from _labelled("problem", problem, "red")
    if has_whole_clause_entries(target):
        yield from _labelled("notice", WHOLE_CLAUSES, "yellow")
    for notice in target.notices or ():
        yield from _labelled("notice", notice, "yellow")


def _is_due(target: TargetResult, ids: list[str]) -> bool:
    """A shard need not reach every clause."""
    return not is_shard(target) or any(target.clauses[id].unobserved for id in ids)


def _extent_lines(target: TargetResult) -> Iterator[str]:
    yield from (printable(f"  on {driver}") for driver in drivers(target))
    if ran := programs_run(target):
        yield from _labelled("programs", ran, None)
    for coverage in coverages(target):
        yield from _labelled("covers", brief(coverage), None)
    for depth in depths(target):
        yield from _labelled("depth", depth, None)
    if absent := [profile for profile in absent_profiles(target) if profile not in target.run.required]:
        yield from _labelled("not offered", ", ".join(absent), None)


def _labelled(label: str, text: str, color: str | None) -> Iterator[str]:
    for line in textwrap.wrap(printable(text), WIDTH - STATUS_WIDTH - 2, break_on_hyphens=False):
        yield f"  {style(label.ljust(STATUS_WIDTH), fg=color)}{printable(line)}"
        label = ""
