"""Looks for false alarms: the built-in backends must pass the programs of every seed."""

import json
import sys
from collections.abc import Iterator, Sequence

import click

from conformance.files.spec import PROFILES
from conformance.run.certification import Certification, Options
from conformance.run.schedule import Batch, ProgramLog, Schedule
from conformance.workers.targets import Target

# Seconds for one program. A busy machine must not look like a hang.
TIMEOUT = 120


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, required=True)
@click.option("--seeds", type=click.IntRange(1), default=20, help="Seeds 1 to N.")
def main(targets: Sequence[str], seeds: int) -> None:
    certification = Certification([Target(name) for name in targets], Options(timeout=TIMEOUT), ProgramLog())
    certification.run(_batches(seeds))
    passed = certification.is_complete
    for run in certification.runs:
        alarms = [f"{found.violation}: {json.dumps(found.program)}" for found in run.reproducers.values()]
        alarms += run.results.problems
        passed &= not alarms
        click.echo(
            "\n".join([f"{run.session.name}: {run.results.calls:,} calls, {len(alarms)} alarms", *alarms])
        )
    sys.exit(0 if passed else 1)


def _batches(seeds: int) -> Iterator[Batch]:
    """The fixed programs are the same for every seed, and `make certify` runs them."""
    for seed in range(1, seeds + 1):
        click.echo(f"seed {seed}", err=True)
        yield from (batch for batch in Schedule(tuple(PROFILES), seed) if not batch.is_fixed)


main(prog_name="python -m evidence.seeds")
