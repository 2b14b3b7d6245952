"""`gpuconform vectors`"""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import click

from conformance.cli.options import PATH, in_order, profile_option, spec_option
from conformance.files.reading import write_atomically
from conformance.files.spec import KINDS, REFUSALS
from conformance.files.vectors import vector_of, vectors_text
from conformance.files.versions import KINDS_SINCE, includes
from conformance.judge import Plan, plan
from conformance.judge.offers import Offer
from conformance.judge.versions import as_vectors_of
from conformance.run.schedule import Schedule

SMALL = Offer(
    limits=frozenset({("texels", 1 << 14), ("buffer-bytes", 1 << 14), ("idle-frames", 0), ("cycle-sizes", 0)})
)


@click.command()
@profile_option
@spec_option
@click.option(
    "--rounds",
    type=click.IntRange(0, 100),
    default=0,
    help="Rounds of fresh programs to add to the fixed ones.",
)
@click.option("--seed", type=int, default=0, help="Picks the fresh programs.")
@click.option("--out", type=PATH, metavar="FILE", help="[default: standard output]")
def vectors(profiles: tuple[str, ...], spec: str, rounds: int, seed: int, out: Path | None) -> None:
    """Exports programs with their allowed results, as JSON."""
    schedule = Schedule(in_order(profiles, spec), seed, rounds)
    # The ladders are left out, since their data is too large to spell out.
    drawn = (batch for round in range(rounds) for batch in schedule.drawn(round, lambda _: [SMALL]))
    batches = chain(schedule.corpus(), schedule.enumerated(), drawn)
    plans = (as_vectors_of(plan(program), spec) for batch in batches for program in batch.programs)
    plans = (each for each in plans if SMALL.allows(each.reach))
    if not includes(spec, KINDS_SINCE):
        plans = (_before_kinds(each) for each in plans if each.needs.isdisjoint(KINDS))
    document = vectors_text((vector_of(each.program, each.steps, each.needs) for each in plans), spec)
    if out:
        write_atomically(out / "vectors.json" if out.is_dir() else out, document)
    else:
        click.echo(document, nl=False)


def _before_kinds(planned: Plan) -> Plan:
    """Where nothing can be opted in to, every Texture refuses the other dimensions."""
    return replace(planned, needs=planned.needs.difference(REFUSALS.values()))
