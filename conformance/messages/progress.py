"""How far a run has got: a bar on a terminal, and a line now and then in a log."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import ParamSpec, TypeVar

import click

from conformance.messages.text import printable

Progress = Callable[[str, int, int], None]
"""It takes what is being done, how much of that is done, and how much there is. The last is 0 if unknown."""
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SECONDS_ON_A_TERMINAL, SECONDS_IN_A_LOG = 0.25, 10
BAR_WIDTH = 20
CLEAR_LINE = "\r\x1b[K"


def unshown(task: str, done: int, total: int) -> None:
    pass


def counting(
    work: Callable[Arguments, Result], progress: Progress, task: str, total: int
) -> Callable[Arguments, Result]:
    """The same work, which tells each time that it is done."""
    done = count(1)
    if total:
        progress(task, 0, total)

    def counted(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        result = work(*arguments, **named)
        progress(task, next(done), total)
        return result

    return counted


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A thread shows it, so that one long piece of work is not silent."""
    is_terminal, started, stop = bool(sys.stderr and sys.stderr.isatty()), time.monotonic(), threading.Event()
    state = "starting", 0, 0

    def note(task: str, done: int, total: int) -> None:
        nonlocal state
        state = task, done, total

    def show() -> None:
        while not stop.wait(SECONDS_ON_A_TERMINAL if is_terminal else SECONDS_IN_A_LOG):
            task, done, total = state
            amount = f"{done:,} of {total:,}" if total else f"{done:,}" * bool(done)
            line = printable(f"{time.monotonic() - started:.0f} s: {task} {amount}".rstrip())
            if is_terminal:
                bar = ("#" * (BAR_WIDTH * done // total if total else 0)).ljust(BAR_WIDTH, "-")
                _write(CLEAR_LINE + f"[{bar}] {line}"[: shutil.get_terminal_size().columns - 1])
            else:
                _write(f"{line}\n")

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield note
    finally:
        stop.set()
        thread.join()
        _write(CLEAR_LINE * is_terminal)


def _write(text: str) -> None:
    """A terminal that has gone must not cost the run its report."""
    with suppress(OSError):
        click.echo(text, nl=False, err=True)
