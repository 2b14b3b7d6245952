"""Tells the judge that a long program is getting on, so that it is not taken for a hang."""

from collections.abc import Callable

from conformance.harness.python.clocks import real_seconds

SECONDS_BETWEEN = 0.25


class Progress:
    def __init__(self) -> None:
        self.tell: Callable[[], object] = bool
        self._told = real_seconds()

    def note_step(self) -> None:
        if real_seconds() - self._told > SECONDS_BETWEEN:
            self._told = real_seconds()
            self.tell()


PROGRESS = Progress()
