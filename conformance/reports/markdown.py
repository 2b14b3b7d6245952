"""A report as a GitHub job summary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from conformance.files.report import (
    Report,
    TargetResult,
)
from conformance.messages.text import visible
from conformance.reports.coverage import brief, coverages
from conformance.reports.terminal import failure_text
from conformance.reports.wording import (
    OUTCOMES,
    clauses_by_outcome,
    headline,
    new_failures,
    outcome,
    problems,
    summary,
)

# GitHub drops a summary of more than 1 MiB.
MAX_FAILURES = 20
MAX_FAILURE_LENGTH = 8000
MAX_NOTES = 100
MAX_TEXT_LENGTH = 500


def summary_markdown(report: Report, directory: Path) -> str:
    targets = report.targets
    failures = [(target, *each) for target in targets for each in new_failures(target).items()]
    blocks = [
        f"## gpuconform: {headline(report).text}",
        "\n".join(_table(targets)),
        "\n".join([note for target in targets for note in _notes(target)][:MAX_NOTES]),
        *(_fenced(failure_text(*each, directory)[:MAX_FAILURE_LENGTH]) for each in failures[:MAX_FAILURES]),
    ]
    if len(failures) > MAX_FAILURES:
        blocks.append(f"The full report has {len(failures) - MAX_FAILURES} more.")
    return "".join(f"\n{block}\n" for block in blocks if block)


def _table(targets: list[TargetResult]) -> Iterator[str]:
    counts = [Counter(map(outcome, target.clauses.values())) for target in targets]
    columns = [status for status in OUTCOMES if any(count[status] for count in counts)]
    yield _row(["Target", "Result", *map(str.capitalize, columns)])
    yield _row(["---", "---", *("--:" for _ in columns)])
    for target, count in zip(targets, counts, strict=True):
        yield _row(
            [_escaped(target.name), _cell(summary(target)), *(str(count[status]) for status in columns)]
        )


def _notes(target: TargetResult) -> Iterator[str]:
    name = _escaped(target.name)
    for problem in problems(target):
        yield f"- **Problem** of {name}: {_escaped(problem)}"
    for coverage in coverages(target):
        yield f"- **Covered** on {name}: {_escaped(brief(coverage))}"
    for (status, note), ids in clauses_by_outcome(target).items():
        if status in ("stale", "known", "not exercised"):
            yield f"- **{status.capitalize()}** on {name}: {', '.join(ids)} ({_escaped(note)})"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(text: str) -> str:
    """For our own words around a version, which a stored report may have spelt in any way."""
    return re.sub(r"[^\w ,;:./()-]", r"\\\g<0>", visible(text[:MAX_TEXT_LENGTH]))


def _escaped(text: str) -> str:
    """CommonMark takes any ASCII punctuation after a backslash as itself."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", visible(text[:MAX_TEXT_LENGTH]))


def _fenced(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 3)
    return f"{fence}text\n{text}\n{fence}"
