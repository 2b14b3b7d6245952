"""A report as lines for a terminal."""

import json
import textwrap
from collections.abc import Iterator
from pathlib import Path

from click import style, unstyle

from conformance.files.report import (
    Failure,
    Report,
    TargetResult,
)
from conformance.files.spec import CLAUSES
from conformance.messages.text import printable
from conformance.reports.coverage import brief, coverages
from conformance.reports.verdict import absent_profiles
from conformance.reports.wording import (
    UNCONFIRMED,
    checked,
    clauses_by_outcome,
    drivers,
    new_failures,
    origins,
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


def report_lines(report: Report, directory: Path) -> Iterator[str]:
    for target in report.targets:
        yield from _target_lines(target)
    for target in report.targets:
        for id, failure in new_failures(target).items():
            yield ""
            yield from _lines_with_replay(target, id, failure, directory)
    yield ""
    for target in report.targets:
        yield printable(f"{target.name}: {summary(target)}")


def failure_text(target: TargetResult, id: str, failure: Failure, directory: Path) -> str:
    """As a terminal shows it, without the colours."""
    return unstyle("\n".join(_lines_with_replay(target, id, failure, directory)))


def failure_lines(name: str, id: str, failure: Failure) -> Iterator[str]:
    clause, steps = CLAUSES[id], failure.program["steps"]
    word, color = ("FAILED", "red") if clause.level == "MUST" else ("WARNED", "yellow")
    yield style(word, fg=color, bold=True) + printable(f" {id} {clause.title} ({name}, on {failure.api})")
    for number, step in list(enumerate(steps, 1))[-MAX_STEPS_SHOWN:]:
        yield printable(f"  {number:>2}  {json.dumps(step)}")
    yield printable(f"  {checked(failure)} at step {len(steps)}")
    yield printable(f"  expected: {failure.expected}")
    yield printable(f"  actual:   {failure.actual}")
    if not failure.confirmed:
        yield f"  {UNCONFIRMED}"
    for line in failure.stderr.splitlines()[-STDERR_LINES_SHOWN:]:
        yield printable(f"  stderr:   {line}")


def _lines_with_replay(target: TargetResult, id: str, failure: Failure, directory: Path) -> Iterator[str]:
    yield from failure_lines(target.name, id, failure)
    yield printable(f"  replay:   {replay_command(target, id, directory)}")


def _target_lines(target: TargetResult) -> Iterator[str]:
    yield style(printable(target.name), bold=True)
    yield from (printable(f"  on {driver}") for driver in drivers(target))
    if target.run.origins:
        yield from _labelled("programs", origins(target.run), None)
    for (status, note), ids in clauses_by_outcome(target).items():
        yield from _labelled(status, " ".join(ids) + (f" ({note})" if note else ""), COLORS.get(status))
    for coverage in coverages(target):
        yield from _labelled("covers", brief(coverage), None)
    if absent := [profile for profile in absent_profiles(target) if profile not in target.run.required]:
        yield from _labelled("not offered", ", ".join(absent), None)
    for problem in problems(target):
        yield from _labelled("problem", problem, "red")


def _labelled(label: str, text: str, color: str | None) -> Iterator[str]:
    for line in textwrap.wrap(printable(text), WIDTH - STATUS_WIDTH - 2, break_on_hyphens=False):
        yield f"  {style(label.ljust(STATUS_WIDTH), fg=color)}{printable(line)}"
        label = ""
