"""The errors that no caller gets: those of threads, finalizers, callbacks from C and asyncio's tasks."""

import logging
import sys
import threading
from collections.abc import Collection

from conformance.harness.python.clocks import real_seconds

# How long a program waits for the threads that it has started. A thread that serves the engine never ends.
THREAD_SECONDS = 0.05

ERRORS: list[str] = []


class _TaskErrors(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _note(record.exc_info[1] if record.exc_info else None)


def listen() -> None:
    """Each is still printed. This comes before a target is loaded."""

    def of_a_thread(facts: threading.ExceptHookArgs) -> None:
        _note(facts.exc_value)
        threading.__excepthook__(facts)

    def unraisable(facts: "sys.UnraisableHookArgs") -> None:
        _note(facts.exc_value)
        sys.__unraisablehook__(facts)

    threading.excepthook, sys.unraisablehook = of_a_thread, unraisable
    logging.getLogger("asyncio").addHandler(_TaskErrors(logging.ERROR))
    logging.getLogger("asyncio").addHandler(logging.StreamHandler())


def wait_for_threads(older: Collection[threading.Thread]) -> None:
    deadline = real_seconds() + THREAD_SECONDS
    for thread in threading.enumerate():
        # One that C code started is listed too, and cannot be joined.
        if thread not in older and type(thread).__name__ != "_DummyThread":
            thread.join(max(deadline - real_seconds(), 0))


def _note(error: BaseException | None) -> None:
    if isinstance(error, Exception):
        ERRORS.append(f"{type(error).__name__}: {error}"[:2000])
