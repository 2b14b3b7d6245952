"""Writes down the calls that a target makes to its GPU library, each with the line that made it."""

import os
import re
import sys
import traceback
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import Any

MOST_CALLS = 2000
LONGEST_CALL = 400
LIBRARIES = ("moderngl", "wgpu")
# A binding in Python has GL's own names. Of one in C, only the calls that the watcher diverts are seen.
GL_CALL = re.compile(r"gl(?!Get|Is)[A-Z]\w*")
DIVERTED = "entry_points.py", "observed"
OWN_FOLDER = str(Path(__file__).parents[2])
ENGINE_RUNNER = str(Path(__file__).with_name("profiles") / "engine")
ADAPTER_METHODS = (
    *("create", "redefine", "update", "announce", "set_sampling", "fill", "draw", "dispose"),
    *("show", "restore", "close"),
)
PASSED_THROUGH = ("OpenGL", "contextlib", "functools")
OWN_LIBRARIES = ("playwright", "pydantic", "json", "glcontext", "refmodel", "gpuconform")


class Tracer:
    """Objects are numbered afresh for each of these."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._counts: Counter[str] = Counter()
        self._calls: deque[str] = deque(maxlen=MOST_CALLS - 1)
        self._made = 0
        self._has_started = False
        self._open: FrameType | None = None

    @contextmanager
    def tracing(self, observation: dict[str, Any]) -> Iterator[None]:
        self._calls.clear()
        self._made, self._open = 0, None
        sys.setprofile(self._hear)
        try:
            yield
        except Exception as error:
            frames = [
                each
                for each in traceback.extract_tb(error.__traceback__)
                if not each.filename.startswith(OWN_FOLDER)
            ]
            observation["stack"] = "\n".join(
                f"at {each.name} ({_place(each.filename, each.lineno)})" for each in reversed(frames)
            )
            raise
        finally:
            sys.setprofile(None)
            observation["apiCalls"] = list(self._calls)
            if more := self._made - len(self._calls):
                observation["apiCalls"].insert(0, f"({more} earlier calls)")

    def _hear(self, frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame is self._open:
            self._open = None
            self._after_call()
        elif event == "call" and _is_of_the_adapter(frame):
            # What came before the first was the engine's start.
            if not self._has_started:
                self._forget_the_start()
            self._made, self._has_started = (self._made if self._calls else 0) + 1, True
            self._calls.append(self._adapter_call(frame))
        elif event == "call" and not self._open and (name := _api_name(frame)):
            self._open, caller = frame, _caller_of(frame)
            if caller and not caller.f_code.co_filename.startswith(OWN_FOLDER):
                self._made += 1
                text = self._call_text(name, frame)
                self._calls.append(
                    f"{text:.{LONGEST_CALL}}  # {_place(caller.f_code.co_filename, caller.f_lineno)}"
                )
                self._before_call(frame, self._calls[-1])

    def _adapter_call(self, frame: FrameType) -> str:
        code = frame.f_code
        given = [frame.f_locals[each] for each in _parameters(frame) if each != "self"]
        # The last argument is the description, which only a definition changes.
        if code.co_name not in ("create", "redefine", "show", "restore"):
            given = given[:-1]
        return f"adapter.{code.co_qualname}({', '.join(map(self._shown, given))}):"

    def _forget_the_start(self) -> None:
        self._calls.clear()

    def _before_call(self, frame: FrameType, text: str) -> None:
        """Of each call that is written down."""

    def _after_call(self) -> None:
        """Of each call to the API, written down or not."""

    def _call_text(self, name: str, frame: FrameType) -> str:
        code, values = frame.f_code, frame.f_locals
        if code.co_name == DIVERTED[1]:
            return f"{name}({', '.join(map(_number, values['arguments']))})"
        given = {each: values[each] for each in _parameters(frame)}
        receiver = f"{self._shown(given.pop('self'))}." if "self" in given else ""
        arguments = (
            f"{key}={self._shown(each)}" for key, each in given.items() if key != "label" and each is not None
        )
        return f"{receiver}{name}({', '.join(arguments)})"

    def _shown(self, value: Any, depth: int = 0) -> str:
        kind = type(value).__name__
        if value is None or isinstance(value, int | float | str):
            return f"{value!r:.40}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(self._shown(each, depth + 1) for each in value[: 8 * (depth < 4)])}]"
        if isinstance(value, Mapping) and depth < 4:
            return (
                "{" + ", ".join(f"{key}: {self._shown(each, depth + 1)}" for key, each in value.items()) + "}"
            )
        if is_dataclass(value) and type(value).__module__.endswith("kit.descriptions"):
            given = ((key, each) for key, each in vars(value).items() if each is not None)
            return f"{kind}({', '.join(f'{key}={self._shown(each, depth + 1)}' for key, each in given)})"
        with suppress(TypeError, ValueError):
            return f"{kind}({memoryview(value).nbytes} bytes)"
        if not self._names.get(id(value), "").startswith(f"{kind}#"):
            self._counts[kind] += 1
            self._names[id(value)] = f"{kind}#{self._counts[kind]}"
        return self._names[id(value)]


def origin_here() -> str:
    """The two innermost functions of the target that are under way, and the line of the first."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not _is_of_the_target(frame):
        frame = frame.f_back
    if not frame:
        return "an unknown place"
    outer = _caller_of(frame)
    frames = [frame, outer] if outer and _is_of_the_target(outer) else [frame]
    names = (each.f_code.co_qualname.replace(".<locals>", "") for each in frames)
    return f"{' < '.join(names)} at {_place(frame.f_code.co_filename, frame.f_lineno)}"


def is_own_error(error: Exception) -> bool:
    """Whether none of the target's code was under way."""
    return not any(_is_of_the_target(frame) for frame, _ in traceback.walk_tb(error.__traceback__))


def _is_of_the_target(frame: FrameType) -> bool:
    is_of_a_library = _package_of(frame) in (*PASSED_THROUGH, *LIBRARIES, *OWN_LIBRARIES)
    return not (is_of_a_library or frame.f_code.co_filename.startswith(OWN_FOLDER))


def _is_of_the_adapter(frame: FrameType) -> bool:
    is_from_the_kit = frame.f_back and frame.f_back.f_code.co_filename.startswith(ENGINE_RUNNER)
    return bool(is_from_the_kit) and frame.f_code.co_name in ADAPTER_METHODS and _is_of_the_target(frame)


def _parameters(frame: FrameType) -> tuple[str, ...]:
    return frame.f_code.co_varnames[: frame.f_code.co_argcount + frame.f_code.co_kwonlyargcount]


def _api_name(frame: FrameType) -> str | None:
    code = frame.f_code
    if (Path(code.co_filename).name if code.co_name == DIVERTED[1] else "") == DIVERTED[0]:
        return str(frame.f_locals["gl_name"])
    package = _package_of(frame)
    is_public = package in LIBRARIES and "." in code.co_qualname and code.co_name[0].isalpha()
    # A property that is only read has no argument but `self`, and says nothing.
    is_read = (
        is_public
        and code.co_argcount == 1
        and isinstance(getattr(type(frame.f_locals.get("self")), code.co_name, None), property)
    )
    is_gl = package != "OpenGL" and GL_CALL.fullmatch(code.co_name)
    return code.co_name if (is_public and not is_read) or is_gl else None


def _caller_of(frame: FrameType) -> FrameType | None:
    """Past the watcher's wrapper, if there is one."""
    caller = frame.f_back
    while caller and (_package_of(caller) in (*PASSED_THROUGH, *LIBRARIES) or _is_a_wrapper(caller)):
        caller = caller.f_back
    return caller


def _is_a_wrapper(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(OWN_FOLDER) and "original" in frame.f_code.co_freevars


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _number(value: int) -> str:
    return "address" if abs(value) >> 32 else hex(value) if value >= 0x500 else str(value)


@lru_cache(4096)
def _place(filename: str, line: int | None) -> str:
    _, installed, name = filename.rpartition(f"-packages{os.sep}")
    return f"{name if installed else os.path.relpath(filename)}:{line}"
