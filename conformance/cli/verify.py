"""`gpuconform verify`"""

import sys
from pathlib import Path
from typing import Unpack

import click

from conformance.cli.options import (
    PATH,
    TargetOptions,
    WithSettings,
    recorded_target,
    target_options,
)
from conformance.files.report import (
    Report,
    TargetResult,
)
from conformance.judge import InvalidProgram
from conformance.messages.errors import CannotJudge
from conformance.messages.progress import shown_progress
from conformance.messages.text import printable
from conformance.reports.recheck import changed_circumstances, contradictions, differences, refutations, rerun
from conformance.reports.store import read_report, report_file
from conformance.reports.verdict import EXIT_STATUS
from conformance.reports.wording import summary


@click.command(cls=WithSettings)
@click.argument("path", metavar="REPORT", type=PATH)
@click.argument("target", required=False)
@target_options
def verify(path: Path, target: str | None, **given: Unpack[TargetOptions]) -> None:
    """Reruns a report's programs, on TARGET or else on its own targets, and says whether the report holds."""
    report = read_report(path)
    recorded = report.targets
    if (named := target or given["command"]) and len(recorded) > 1:
        recorded = [each for each in recorded if named == each.target]
        if not recorded:
            labels = ", ".join(each.target for each in report.targets)
            raise CannotJudge(f"{path} has several targets, and {named} is none of them: {labels}")
    if not all(each.complete for each in recorded):
        raise CannotJudge(f"{path}: the run was interrupted or stopped early, so there is nothing to verify")
    if found := contradictions(report):
        click.echo(printable(f"The report does not hold: {'; '.join(found)}"))
        sys.exit(1)
    statuses = {_verify_target(report, old, path, target, given) for old in recorded}
    sys.exit(1 if 1 in statuses else max(statuses))


def _verify_target(
    report: Report, old: TargetResult, path: Path, label: str | None, given: TargetOptions
) -> int:
    target = recorded_target(old, label, given)
    try:
        with shown_progress() as progress:
            circumstances = target, report_file(path).parent, given["timeout"], progress
            new = rerun(report, old, *circumstances)
            found = differences(old, new) or refutations(old, *circumstances)
    except InvalidProgram as error:
        raise CannotJudge(f"{path}: one of its programs is invalid: {error}") from error
    notes = [f"Note: {line}" for line in changed_circumstances(old, new)]
    finding = f"The report {'does not hold' if found else 'holds'} for {new.name}: {summary(new)}"
    click.echo("\n".join(map(printable, [*notes, *found, finding])))
    return 1 if found else EXIT_STATUS[new.verdict]
