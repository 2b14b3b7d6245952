"""The user's --script, which drives a page with Playwright."""

import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from conformance.messages.errors import CannotJudge

if TYPE_CHECKING:
    from playwright.sync_api import Page


class Controls:
    """The `audit` of `run(page, audit)`."""

    def __init__(self, start: Callable[[], None], settle: Callable[[], None]) -> None:
        self.start = start
        """Starts the recording. All that came before is warm-up."""
        self.settle = settle
        """Waits until the page has stopped loading."""


Script = Callable[["Page", Controls], object]


def read_script(path: Path) -> Script:
    sys.path.insert(0, str(path.resolve().parent))
    try:
        run = runpy.run_path(str(path)).get("run")
    except (Exception, SystemExit) as error:
        raise CannotJudge(f"{path}: {describe_error(error, path)}") from error
    if not callable(run):
        raise CannotJudge(f"{path} needs `def run(page, audit)`")
    script: Script = run
    return script


def describe_error(error: BaseException, path: Path) -> str:
    lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
    place = f"line {lines[-1]}: " if lines else ""
    return f"{place}{type(error).__name__}: {next(iter(str(error).splitlines()), '')}"
