"""`gpuconform certify`"""

import re
import sys
from contextlib import nullcontext
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Unpack

import click
from click.core import ParameterSource

from conformance.cli.options import (
    PATH,
    Seconds,
    TargetOptions,
    WithSettings,
    in_order,
    make_target,
    profile_option,
    spec_option,
    target_options,
    verbose_option,
)
from conformance.files.output import (
    DEFAULT_DIRECTORY,
    REPORT_FILES,
    clear,
    clear_reproducers,
    whole_or_not_at_all,
)
from conformance.files.report import MAX_SHARDS, Report
from conformance.files.reproducers import file_stem
from conformance.files.spec import KINDS, find_clause, spelled
from conformance.files.versions import require_in
from conformance.generate import DEFAULT_ROUNDS
from conformance.messages.errors import CannotJudge, CannotWrite
from conformance.messages.progress import shown_progress
from conformance.messages.text import printable
from conformance.reports.build import build_report
from conformance.reports.known_failures import write_known_failures
from conformance.reports.render import write_job_summary
from conformance.reports.store import write_report, write_reproducers
from conformance.reports.terminal import report_lines
from conformance.reports.verdict import EXIT_STATUS
from conformance.run.certification import Certification, Options
from conformance.run.known_failures import read_known_failures
from conformance.run.schedule import ProgramLog, Schedule, program_log_in
from conformance.workers.targets import Target

BUILT_IN_LIBRARIES = {"moderngl": "moderngl", "wgpu": "wgpu", "chromium": "playwright"}


class CertifyOptions(TargetOptions):
    targets: tuple[str, ...]
    profiles: tuple[str, ...]
    clauses: tuple[str, ...]
    kinds: tuple[str, ...]
    spec: str
    seed: int
    rounds: int
    time_budget: float | None
    fail_fast: bool
    jobs: int | None
    shard: tuple[int, int]
    known_failures: Path | None


def _shard(context: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text.strip())
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= MAX_SHARDS:
        raise click.BadParameter(f"{text!r} is not I/N with 1 ≤ I ≤ N ≤ {MAX_SHARDS}")
    return int(found[1]), int(found[2])


@click.command(cls=WithSettings)
@click.argument("targets", nargs=-1, metavar="[TARGET]...")
@profile_option
@spec_option
@click.option(
    "--clause", "clauses", multiple=True, help="Only this clause; repeatable. Earns no certificate."
)
@click.option("--kind", "kinds", multiple=True, help="Only programs within these kinds; repeatable.")
@click.option(
    "--seed",
    type=click.IntRange(-(2**53), 2**53),
    default=0,
    metavar="N",
    help="Picks the fresh programs. [default: 0]",
)
@click.option(
    "--rounds",
    type=click.IntRange(0),
    default=DEFAULT_ROUNDS,
    show_default=True,
    help="Rounds of fresh programs.",
)
@click.option(
    "--time-budget",
    type=Seconds(0),
    metavar="SECONDS",
    help="Draw more rounds until this has passed.",
)
@click.option("--fail-fast", is_flag=True, help="End once the first failure has a confirmed reproducer.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 64),
    help="Processes of a target that work at once. [default: by the cores]",
)
@click.option(
    "--shard",
    default="1/1",
    callback=_shard,
    metavar="I/N",
    help="One part of the run; `report` merges them.",
)
@click.option(
    "--out", type=PATH, metavar="DIR", help="Write report.json, junit.xml, index.html and badge.svg here."
)
@click.option("--known-failures", type=PATH, metavar="FILE", help="Failures that do not fail the run.")
@click.option(
    "--write-known-failures",
    "record_to",
    type=PATH,
    metavar="FILE",
    help="Record this run's failures as known.",
)
@verbose_option
@target_options
def certify(out: Path | None, record_to: Path | None, verbose: bool, **given: Unpack[CertifyOptions]) -> None:
    """Certifies each TARGET: a built-in or installed name, file.py:Class, module:Class or file.mjs.

    With none, it certifies the built-in targets whose extras are installed.
    """
    is_sharded = given["shard"][1] > 1
    if is_sharded and (given["time_budget"] or record_to):
        raise CannotJudge(
            "--shard goes with neither --time-budget nor --write-known-failures; --rounds makes a longer run"
        )
    if given["fail_fast"] and record_to:
        raise CannotJudge("--write-known-failures needs a whole run, so it does not go with --fail-fast")
    if given["kinds"] and record_to:
        raise CannotJudge("--write-known-failures needs a whole run, so it does not go with --kind")
    clauses = [find_clause(name) for name in given["clauses"]]
    named = tuple(clause.profile for clause in clauses) or given["profiles"]
    require_in(given["spec"], (clause.id for clause in clauses))
    profiles = in_order(named, given["spec"])
    if out:
        clear(out, REPORT_FILES, has_reproducers=True)
    known_file = given["known_failures"]
    if record_to:
        known_file = next((path for path in (record_to, known_file) if path and path.exists()), None)
    known = read_known_failures(known_file) if known_file else []
    options = Options(
        given["jobs"],
        given["shard"],
        given["timeout"],
        tuple(clause.id for clause in clauses),
        known,
        given["spec"],
        is_recording=bool(record_to),
        fails_fast=given["fail_fast"],
    )
    schedule = Schedule(profiles, given["seed"], given["rounds"], given["time_budget"])

    certification = _run(_targets(given), options, schedule, out)
    report = build_report(certification, schedule, required=profiles if named else ())
    try:
        _write(report, out)
    finally:
        click.echo("\n".join(report_lines(report, out or DEFAULT_DIRECTORY, is_verbose=verbose)))
    write_job_summary(report, out or DEFAULT_DIRECTORY)
    if record_to and report.complete:
        for gone in write_known_failures(record_to, report, certification.runs, known, known_file):
            click.echo(printable(f"Removed {gone}, which is stale. Its reason was: {gone.reason}"))
        click.echo(printable(f"Wrote {record_to}. Give each new entry its reason."))
    sys.exit(EXIT_STATUS[report.verdict])


def _write(report: Report, out: Path | None) -> None:
    if out:
        with whole_or_not_at_all(out, REPORT_FILES):
            write_report(report, out)
        return
    try:
        names = {name for target in report.targets for name in (target.name, target.target)}
        clear_reproducers(DEFAULT_DIRECTORY, map(file_stem, names))
        write_reproducers(report, DEFAULT_DIRECTORY)
    except (CannotWrite, OSError) as error:
        # No file was asked for, so the verdict stands.
        click.echo(printable(f"gpuconform: the reproducers are not saved: {error}; try --out"), err=True)


def _run(targets: list[Target], options: Options, schedule: Schedule, out: Path | None) -> Certification:
    with program_log_in(out) if out else nullcontext(ProgramLog()) as log, shown_progress() as progress:
        certification = Certification(targets, options, log)
        certification.run(schedule.batches, progress, schedule.count)
    return certification


def named_targets(given: CertifyOptions) -> list[Target]:
    # A target on the command line replaces those of the settings, of either kind.
    source = click.get_current_context().get_parameter_source
    labels, command = given["targets"], given["command"]
    typed_labels = labels if source("targets") is ParameterSource.COMMANDLINE else ()
    typed_command = command if source("command") is ParameterSource.COMMANDLINE else None
    if typed_labels or typed_command:
        labels, command = typed_labels, typed_command
    targets = list({each.label: each for each in (make_target(label, given) for label in labels)}.values())
    if command is not None:
        targets.append(make_target(command, given, is_command=True))
    return targets


def _targets(given: CertifyOptions) -> list[Target]:
    targets = named_targets(given) or [
        make_target(name, given) for name, library in BUILT_IN_LIBRARIES.items() if find_spec(library)
    ]
    if not targets:
        raise CannotJudge("name a target, or install gpuconform with its [all] extra for the built-in ones")
    kinds = {spelled(name, KINDS, "kind") for name in given["kinds"]}
    return [replace(each, kinds=tuple(filter(kinds.__contains__, KINDS))) for each in targets]
