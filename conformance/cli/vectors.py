"""`gpuconform vectors`"""

from pathlib import Path

import click

from conformance.cli.options import PATH, in_order, profile_option
from conformance.files.reading import write_atomically
from conformance.files.vectors import vector_of, vectors_text
from conformance.judge import plan
from conformance.run.schedule import Schedule


@click.command()
@profile_option
@click.option(
    "--rounds",
    type=click.IntRange(0, 100),
    default=0,
    help="Rounds of fresh programs to add to the fixed ones.",
)
@click.option("--seed", type=int, default=0, help="Picks the fresh programs.")
@click.option("--out", type=PATH, metavar="FILE", help="[default: standard output]")
def vectors(profiles: tuple[str, ...], rounds: int, seed: int, out: Path | None) -> None:
    """Exports programs with their allowed results, as JSON."""
    programs = (program for batch in Schedule(in_order(profiles), seed, rounds) for program in batch.programs)
    document = vectors_text(vector_of(each.program, each.steps, each.needs) for each in map(plan, programs))
    if out:
        write_atomically(out / "vectors.json" if out.is_dir() else out, document)
    else:
        click.echo(document, nl=False)
