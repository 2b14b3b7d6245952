"""`gpuconform doctor`"""

import sys
from contextlib import closing
from importlib.util import find_spec
from typing import Unpack

import click

from conformance.cli.certify import BUILT_IN_LIBRARIES
from conformance.cli.options import TargetOptions, WithSettings, make_target, target_options
from conformance.files.gpus import kind_of
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable
from conformance.workers.session import Session


@click.command(cls=WithSettings)
@target_options
def doctor(**given: Unpack[TargetOptions]) -> None:
    """Starts each built-in target, and lists its drivers or what to install. Exits 2 if none starts."""
    working = 0
    for name, library in (BUILT_IN_LIBRARIES | {"firefox": "playwright"}).items():
        try:
            if not find_spec(library):
                raise CannotJudge(f"install gpuconform with its [{name}] extra")
            with closing(Session(make_target(name, given | {"browser": None}), given["timeout"])) as session:
                session.start()
        except CannotJudge as error:
            click.echo(f"{name:<9} missing  {printable(str(error).splitlines()[0])}")
            continue
        working += 1
        for driver in dict.fromkeys(
            binding.driver for binding in session.bindings if binding.profile != "texture"
        ):
            click.echo(f"{name:<9} found    {printable(driver)} ({kind_of(driver)})")
        for notice in session.notices:
            click.echo(f"{name:<9} notice   {printable(notice)}")
    sys.exit(0 if working else 2)
