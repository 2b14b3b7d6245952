"""The application's call stack, as findings quote it."""

import sys
from functools import cache
from pathlib import Path
from types import FrameType

import gpuconform

from conformance import observe
from conformance.audit import rules
from conformance.audit.sightings import Stack

OWN_FOLDERS = (
    str(Path(__file__).parent),
    str(Path(observe.__file__).parent),
    str(Path(gpuconform.__file__).parent),
    "<frozen runpy",
)


def current_stack() -> Stack:
    calls: list[str] = []
    frame: FrameType | None = sys._getframe()
    while frame and len(calls) < rules.STACK_DEPTH:
        if not frame.f_code.co_filename.startswith(OWN_FOLDERS):
            calls.append(describe_call(frame.f_code.co_name, frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return tuple(calls)


@cache
def describe_call(function: str, filename: str, line: int | None) -> str:
    return f"{function} ({short_path(filename)}:{line})"


@cache
def short_path(filename: str) -> str:
    path = Path(filename)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else filename
