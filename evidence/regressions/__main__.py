"""Runs the suite on the releases before and after the fix of each public bug, and holds it to the list."""

import os
import sys
from collections.abc import Sequence
from functools import cache

import click

from conformance.messages.errors import CannotJudge
from evidence.engines.runs import ROOT
from evidence.regressions.entries import Regression, regressions
from evidence.regressions.page import write_pages
from evidence.regressions.runs import causes_in


@click.command(help=__doc__)
@click.argument("numbers", nargs=-1)
def main(numbers: Sequence[str]) -> None:
    entries = [each for each in regressions() if not numbers or each.number in numbers]
    if unknown := {*numbers} - {each.number for each in entries}:
        raise click.UsageError(f"no report of the list has the number {', '.join(sorted(unknown))}")
    os.chdir(ROOT)
    os.environ["GPUCONFORM_GPU"] = "software"
    caught = surprises = 0
    for entry in entries:
        try:
            reason = _why_missed(entry)
        except CannotJudge as error:
            raise click.ClickException(f"{entry.report}: {error}") from error
        is_as_listed = bool(reason) == bool(entry.missed)
        caught, surprises = caught + (not reason), surprises + (not is_as_listed)
        outcome = f"missed: {reason}" if reason else "caught"
        click.echo(f"{entry.report:28} {outcome}{'' if is_as_listed else ', which DIFFERS from the list'}")
    click.echo(f"Caught {caught} of {len(entries)}.")
    if not numbers and not surprises:
        write_pages()
    sys.exit(1 if surprises else 0)


def _why_missed(entry: Regression) -> str | None:
    if not (signature := entry.signature):
        return "no program reaches it"
    if not signature.is_among(_causes_in(entry.target, entry.faulty, signature.profile)):
        return f"it is no cause of its own in {entry.faulty}"
    if signature.is_among(_causes_in(entry.target, entry.fixed, signature.profile)):
        return f"{entry.fixed} has such a cause too"
    return None


_causes_in = cache(causes_in)

main(prog_name="python -m evidence.regressions")
