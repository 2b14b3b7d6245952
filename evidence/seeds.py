"""Looks for false alarms: the built-in backends must pass the programs of every seed."""

import gc
import json
import sys
from collections.abc import Iterator, Sequence
from functools import partial

import click

from conformance.files.spec import PROFILES
from conformance.run.certification import Certification, Options
from conformance.run.conclusion import TargetRun
from conformance.run.schedule import Batch, Offers, ProgramLog, Schedule
from conformance.workers.targets import Target

# Seconds for one program. A busy machine must not look like a hang.
TIMEOUT = 120


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, required=True)
@click.option("--seeds", type=click.IntRange(1), default=20, help="Seeds 1 to N.")
def main(targets: Sequence[str], seeds: int) -> None:
    # Plans are many small tuples with no cycles, which the collector would walk again and again.
    gc.set_threshold(50_000)
    alarms = calls = 0
    for seed in range(1, seeds + 1):
        certification = Certification(
            [Target(name) for name in targets], Options(timeout=TIMEOUT), ProgramLog()
        )
        # The fixed programs are the same for every seed, and `make certify` runs them.
        certification.run(partial(_fresh, seed))
        if not certification.is_complete:
            raise click.Abort
        found = [f"{run.session.name}: {each}" for run in certification.runs for each in _alarms(run)]
        alarms, calls = alarms + len(found), calls + sum(run.results.calls for run in certification.runs)
        click.echo("\n".join([*found, f"Seeds 1 to {seed}: {calls:,} calls, {alarms} alarms"]))
    sys.exit(1 if alarms else 0)


def _fresh(seed: int, offers: Offers) -> Iterator[Batch]:
    return (batch for batch in Schedule(tuple(PROFILES), seed).batches(offers) if not batch.is_fixed)


def _alarms(run: TargetRun) -> Iterator[str]:
    for cause in (*run.causes, *run.undiagnosed()):
        yield f"{cause.finding.violation}: {json.dumps(cause.finding.program)}"
    yield from run.results.problems
    yield from (f"{clause} was {reason}" for clause, reason in run.results.unobserved.items())


main(prog_name="python -m evidence.seeds")
