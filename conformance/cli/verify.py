"""`gpuconform verify`"""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from conformance.checks import InvalidProgram, plan
from conformance.cli.options import PATH, Progress, WithSettings, recorded_target, target_options
from conformance.errors import CannotJudge
from conformance.known_failures import KnownFailure
from conformance.reports.build import build_report
from conformance.reports.compare import target_changes
from conformance.reports.store import read_report, report_file
from conformance.reports.terminal import summary
from conformance.reports.verdict import EXIT_STATUS
from conformance.run.certification import Certification, Options
from conformance.run.schedule import Batch, ProgramLog, Schedule, StoredPrograms, digest_of, log_name
from conformance.run.targets import Target
from conformance.text import printable

MAX_REDRAWN_ROUNDS = 200


@click.command(cls=WithSettings)
@click.argument("path", metavar="REPORT", type=PATH)
@click.argument("target", required=False)
@target_options
def verify(path: Path, target: str | None, **given: Any) -> None:
    """Reruns a report's programs, on TARGET or else on its own targets, and says whether the report holds."""
    recorded = read_report(path)["targets"]
    if (named := target or given["command"]) and len(recorded) > 1:
        recorded = [each for each in recorded if named in (each["name"], each["target"])]
        if not recorded:
            raise CannotJudge(f"{path} has several targets, and {named} is none of them")
    statuses = set()
    for old in recorded:
        if not old["complete"]:
            raise CannotJudge(
                f"{path}: the run of {old['name']} was interrupted, so there is nothing to verify"
            )
        try:
            new = _rerun(old, recorded_target(old, target, given), report_file(path).parent, given["timeout"])
        except InvalidProgram as error:
            raise CannotJudge(f"{path}: one of its programs is invalid: {error}") from error
        differences = [str(change) for change in target_changes(old, new)]
        if old["verdict"] != new["verdict"]:
            differences.append(f"{new['name']}: {old['verdict']} → {new['verdict']}")
        for line in differences:
            click.echo(printable(line))
        click.echo(
            printable(
                f"The report {'does not hold' if differences else 'holds'} for {new['name']}: {summary(new)}"
            )
        )
        statuses.add(1 if differences else EXIT_STATUS[new["verdict"]])
    sys.exit(1 if 1 in statuses else max(statuses))


def _rerun(old: dict[str, Any], target: Target, directory: Path, timeout: float) -> dict[str, Any]:
    run = old["run"]
    schedule = Schedule(tuple(run["profiles"]), run["seed"], run["rounds"])
    known = [
        KnownFailure(
            id, None, result["known"], plan(result["failure"]["program"]) if "failure" in result else None
        )
        for id, result in old["clauses"].items()
        if "known" in result
    ]
    options = Options(shard=tuple(old["shard"]), timeout=timeout, clauses=tuple(run["only"]), known=known)
    certification = Certification([target], options, ProgramLog())
    with closing(Progress()) as progress:
        certification.run(_same_programs(run, schedule, directory), progress)
    if not certification.is_complete:
        raise KeyboardInterrupt
    return dict(build_report(certification, schedule)["targets"][0])


def _same_programs(run: dict[str, Any], schedule: Schedule, directory: Path) -> Iterable[Batch]:
    """The record beside the report. Without it the seed will do, if it still gives the same programs."""
    path = directory / log_name(run["digest"])
    if path.exists():
        if digest_of(StoredPrograms(path)) != run["digest"]:
            raise CannotJudge(f"{path} does not hold the programs of the report's digest")
        return StoredPrograms(path)
    if run["rounds"] > MAX_REDRAWN_ROUNDS or digest_of(schedule) != run["digest"]:
        raise CannotJudge(f"{path} is missing, and the report's programs cannot be drawn again from its seed")
    return schedule
