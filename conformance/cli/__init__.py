"""The `gpuconform` command. A subcommand's module is imported only when it is needed."""

import gc
import os
import signal
import sys
from importlib import import_module
from tempfile import TemporaryDirectory

import click

from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable

COMMANDS = ("certify", "replay", "verify", "report", "diff", "audit", "count", "explain", "vectors", "doctor")
COULD_NOT_JUDGE = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except (CannotJudge, KeyboardInterrupt) as error:
            message = "\n".join(map(printable, str(error).splitlines())) or "interrupted"
            click.echo(f"gpuconform: {message}", err=True)
            sys.exit(COULD_NOT_JUDGE)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="gpuconform")
@click.pass_context
def main(context: click.Context) -> None:
    """Checks CPU-to-GPU uploads against SPEC.md.

    Exit status: 0 conformant or within budget, 1 not, 2 could not judge.
    """
    # A cancelled CI job ends as Ctrl-C does: with a report, and no process left.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Plans are many small tuples with no cycles, which the collector would walk again and again.
    gc.set_threshold(50_000)
    # Hypothesis would otherwise leave its cache in the user's directory.
    scratch = context.with_resource(TemporaryDirectory(prefix="gpuconform-"))
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
