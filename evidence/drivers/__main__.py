"""Prints how far each driver agrees with the model: `python -m evidence.drivers`."""

import sys
from collections.abc import Sequence

import click

from evidence.drivers.agreement import compare
from evidence.drivers.drivers import DRIVERS


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(DRIVERS)))
@click.option("--seed", default=0, show_default=True)
def main(names: Sequence[str], seed: int) -> None:
    """Checks the model against the named drivers, or all. Exits with 1 on an unexplained difference."""
    disagreements = 0
    for name in names or DRIVERS:
        agreement = compare(DRIVERS[name], seed)
        departed = agreement.departures.total()
        click.echo(f"{name}: {agreement.version}")
        click.echo(
            f"  {agreement.calls} calls: {agreement.calls - departed - len(agreement.disagreements)} agree"
            f" ({agreement.read_back} read back, {agreement.refused} refused),"
            f" {departed} known departures, {len(agreement.disagreements)} unexplained"
        )
        click.echo(
            "  " + ", ".join(f"{len(each)} {kind}" for kind, each in sorted(agreement.covered.items()))
        )
        click.echo(f"  families: {', '.join(sorted(agreement.covered['families']))}")
        for departure, calls in sorted(agreement.departures.items()):
            click.echo(f"  {departure}: {calls}")
        for disagreement in agreement.disagreements:
            click.echo(disagreement)
        disagreements += len(agreement.disagreements)
    sys.exit(1 if disagreements else 0)


if __name__ == "__main__":
    main()
