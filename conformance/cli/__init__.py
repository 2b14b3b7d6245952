"""The `gpuconform` command. A subcommand's module is imported only when it is needed."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from conformance.messages.errors import OWN_ERROR, CannotJudge
from conformance.messages.text import printable
from conformance.platforms import ending_signals

COMMANDS = (
    "init",
    "certify",
    "replay",
    "verify",
    "report",
    "diff",
    "audit",
    "count",
    "explain",
    "vectors",
    "doctor",
)
COULD_NOT_JUDGE = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        if sys.stdout is None:
            # Python would drop all output in silence. This way writing fails, as it does on a full disk.
            sys.stdout = Path(os.devnull).open()  # noqa: SIM115
        with _as_exit_status():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> None:
        with _as_exit_status():
            super().invoke(ctx)


@contextmanager
def _as_exit_status() -> Iterator[None]:
    """Status 1 means a failure of the target, so nothing else may end with it."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except (Exception, KeyboardInterrupt) as error:
        cause = str(error)
        if isinstance(error, OSError):
            cause = f"{error.filename or 'cannot write the output'}: {error.strerror or error}"
        elif not isinstance(error, CannotJudge | KeyboardInterrupt):
            cause = f"{OWN_ERROR}\n{traceback.format_exc()}"
        with suppress(OSError):
            click.echo(
                f"gpuconform: {chr(10).join(map(printable, cause.splitlines())) or 'interrupted'}", err=True
            )
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:
                # Python would try again as it exits, and change the status.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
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
    # A cancelled CI job or a closed terminal ends as Ctrl-C does: with a report, and no process left.
    for number in ending_signals():
        if number == signal.SIGTERM or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    # Plans are many small tuples with no cycles, which the collector would walk again and again.
    gc.set_threshold(50_000)
    # Hypothesis would otherwise leave its cache in the user's directory.
    scratch = context.with_resource(TemporaryDirectory(prefix="gpuconform-"))
    os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", scratch)
