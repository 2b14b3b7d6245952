"""What every profile's runner does with a step."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from numbers import Real
from typing import Any, TypeVar

from conformance.files.harness_messages import CLOSELY, HALT, HALTED
from conformance.harness.python import uncaught
from conformance.harness.python.close_look import CloseLook
from conformance.harness.python.tracing import Tracer

AnyStep = TypeVar("AnyStep")
Observation = dict[str, Any]
"""It holds whatever a target gave. The judge checks the types."""


class Unseen(Exception):
    """The harness cannot observe what the target did, which is no fault of the target's."""


class Unfollowed(ValueError):
    """A fault of the target, unless it never draws in a way that the harness can follow."""


def perform_all(steps: list[AnyStep], perform: Callable[[AnyStep, Observation], None]) -> list[Observation]:
    observations: list[Observation] = []
    is_close = any(isinstance(step, dict) and step.get("trace") == CLOSELY for step in steps[-1:])
    tracer, threads = CloseLook() if is_close else Tracer(), threading.enumerate()
    # What cleaning up has raised is judged where a program closes or disposes.
    uncaught.ERRORS.clear()
    for step in steps:
        if step == {"op": HALT}:
            print(HALTED, file=sys.stderr, flush=True)
            os._exit(0)
        observations.append({})
        is_traced = isinstance(step, dict) and step.get("trace")
        with (
            noting_errors(observations[-1]),
            tracer.tracing(observations[-1]) if is_traced else nullcontext(),
        ):
            perform(step, observations[-1])
        if len(observations) == len(steps):
            uncaught.wait_for_threads(threads)
        if uncaught.ERRORS:
            observations[-1]["uncaught"] = uncaught.ERRORS[0]
            uncaught.ERRORS.clear()
    return observations


@contextmanager
def noting_errors(observation: Observation) -> Iterator[None]:
    try:
        yield
    except Unseen as error:
        observation["unseen"] = str(error)
    except Exception as error:
        if isinstance(error, Unfollowed):
            observation["unfollowed"] = True
        code = getattr(error, "code", None)
        name = "ValueError" if isinstance(error, Unfollowed) else type(error).__name__
        text = f"{name}{f' [{code}]' if code else ''}: {error}"
        observation.setdefault("error", text[:2000])


def difference(after: object, before: object) -> object:
    """None unless both are numbers, so that the judge reports a wrong type where it belongs."""
    if not (isinstance(after, Real) and isinstance(before, Real)):
        return None
    # numpy's fixed-width integers would wrap.
    return getattr(after, "item", lambda: after)() - getattr(before, "item", lambda: before)()


@cache
def snake_case(name: str) -> str:
    return (
        re.sub("[A-Z]|(?<=[a-z])[23](?=D)", lambda found: f"_{found[0].lower()}", name)
        .replace("_2_d", "_2d")
        .replace("_3_d", "_3d")
    )
