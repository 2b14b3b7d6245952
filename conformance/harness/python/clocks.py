"""The clocks that a target reads, which the harness can move forward."""

import time
from collections.abc import Callable
from functools import cache, wraps

NAMES = "time", "monotonic", "perf_counter"
NANOSECONDS = 10**9

real_seconds = time.monotonic
_skipped_nanoseconds = 0


@cache
def take_over() -> None:
    """This comes before the target is imported, since it may import a clock by name."""
    for name in NAMES:
        setattr(time, name, _moved(getattr(time, name), lambda: _skipped_nanoseconds / NANOSECONDS))
        setattr(time, f"{name}_ns", _moved(getattr(time, f"{name}_ns"), lambda: _skipped_nanoseconds))


def advance(seconds: float) -> None:
    global _skipped_nanoseconds
    _skipped_nanoseconds += round(seconds * NANOSECONDS)


def _moved(clock: Callable[[], float], skipped: Callable[[], float]) -> Callable[[], float]:
    @wraps(clock)
    def read() -> float:
        return clock() + skipped()

    # As a member of a class it must take no `self`, as the built-in that it stands for takes none.
    return staticmethod(read)
