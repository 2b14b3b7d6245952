"""Tries each version of a file in a forked process, on a temporary copy of its package."""

import compileall
import mmap
import os
import shutil
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import Protocol

ROOT = Path(__file__).parents[2]
# A busy machine must not kill a mutant, so a hang is measured in processor time. This catches a deadlock.
WALL_SECONDS = 120
NOTE_BYTES = 1024


class Judge(Protocol):
    package: str
    files: list[str]
    trial_seconds: float

    def prepare(self, file: str) -> None:
        """Does, ahead of the forks, the work that all mutants of `file` share."""

    def trials(self, file: str, favourites: list[str]) -> Iterable[tuple[str, Callable[[], object]]]:
        """Runs in the forked process. A trial that raises kills; `favourites` killed lately, so go first."""


class Arena:
    def __init__(self, judge: Judge, directory: Path) -> None:
        self._judge, self._directory = judge, directory
        self._favourites: list[str] = []
        # Shared with the forked process, so that it names its last trial even if it crashes.
        self._note = mmap.mmap(-1, NOTE_BYTES)
        copy = directory / judge.package
        shutil.copytree(ROOT / judge.package, copy, ignore=shutil.ignore_patterns("__pycache__"))
        compileall.compile_dir(copy, quiet=1, invalidation_mode=PycInvalidationMode.CHECKED_HASH)

    def source(self, file: str) -> str:
        return (self._directory / file).read_text()

    def killer(self, file: str, source: str, *, is_quiet: bool = True) -> str | None:
        """The first trial that fails when `file` holds `source`."""
        path, original = self._directory / file, self.source(file)
        path.write_text(source)
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            self._try(file, is_quiet)
        _, status = os.waitpid(child, 0)
        path.write_text(original)
        if status == 0:
            return None
        killer = self._note[:].decode().strip()
        self._favourites = list(dict.fromkeys([killer, *self._favourites]))
        return killer

    def _try(self, file: str, is_quiet: bool) -> None:
        try:
            if is_quiet:
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os.environ.update(XDG_RUNTIME_DIR=str(self._directory), RUST_BACKTRACE="0")
            sys.dont_write_bytecode = True
            sys.path.insert(0, str(self._directory))
            self._begin("loading")
            for name, trial in self._judge.trials(file, self._favourites):
                self._begin(name)
                trial()
                self._begin("loading")
            os._exit(0)
        except BaseException:
            if not is_quiet:
                traceback.print_exc()
        finally:
            os._exit(1)

    def _begin(self, name: str) -> None:
        self._note[:] = name.encode().ljust(NOTE_BYTES)
        signal.setitimer(signal.ITIMER_PROF, self._judge.trial_seconds)
        signal.alarm(WALL_SECONDS)


def favourites_first(names: Iterable[str], favourites: list[str]) -> list[str]:
    ranks = {name: rank for rank, name in enumerate(favourites)}
    return sorted(names, key=lambda name: ranks.get(name, len(ranks)))
