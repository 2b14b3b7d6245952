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
from conformance.reports.depth import depths, programs_run
from conformance.reports.terminal import cause_text
from conformance.reports.wording import (
    OUTCOMES,
    WHOLE_CLAUSES,
    clauses_by_outcome,
    has_whole_clause_entries,
    headline,
    new_causes,
    outcome,
    problems,
    summary,
)

# GitHub drops a summary of more than 1 MiB.
MAX_CAUSES = 20
MAX_CAUSE_LENGTH = 8000
MAX_NOTES = 100
MAX_TEXT_LENGTH = 500


def summary_markdown(report: Report, directory: Path) -> str:
    targets = report.targets
    causes = [(target, cause) for target in targets for cause in new_causes(target)]
    blocks = [
        f"## gpuconform: {headline(report).text}",
        "\n".join(_table(targets)),
        "\n".join([note for target in targets for note in _notes(target)][:MAX_NOTES]),
        *(_fenced(cause_text(*each, directory)[:MAX_CAUSE_LENGTH]) for each in causes[:MAX_CAUSES]),
    ]
    if len(causes) > MAX_CAUSES:
        blocks.append(f"The full report has {len(causes) - MAX_CAUSES} more.")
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
    if has_whole_clause_entries(target):
        yield f"- **Notice** for {name}: {_escaped(WHOLE_CLAUSES)}"
    for notice in target.notices or ():
        yield f"- **Notice** for {name}: {_escaped(notice)}"
    for coverage in coverages(target):
        yield f"- **Covered** on {name}: {_escaped(brief(coverage))}"
    if ran := programs_run(target):
        yield f"- **Programs** on {name}: {_escaped(ran)}"
    for depth in depths(target):
        yield f"- **Depth** on {name}: {_escaped(depth)}"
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
