"""Finds the frames of a script with no canvas and no marker: the turns of its outermost loop with GPU work.

The script's own modules are compiled with a call at each turn of their loops, which costs less than tracing.
"""

import ast
import builtins
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.machinery import PathFinder, SourceFileLoader
from operator import ne
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from gpuconform import ROOT

from conformance.audit.findings import LIBRARY_CODE
from conformance.audit.python.recorder import MARKER, Clock, Recorder, Trust
from conformance.audit.python.stacks import OWN_FOLDERS, short_path

HOOK = "__gpuconform_loops__"
CALLS_OF_A_HABIT = 3
"""A function that a library has called so often draws one frame, and the loops in it draw the parts."""


@dataclass
class _Loop:
    place: str
    totals: tuple[int, ...]
    """The ledger's, as its last turn ended."""
    trust: Trust | None = None
    is_called_back: bool = False


@dataclass
class _Callback:
    """A function with loops in it, that a library calls."""

    turns: _Loop
    calls: int = 1
    has_worked: bool = False
    last_call: FrameType | None = None


class LoopWatcher:
    def __init__(self, recorder: Recorder, folder: Path) -> None:
        self._recorder, self._ledger, self._folder = recorder, recorder.ledger, folder
        # Each thread and task has an outermost loop of its own.
        self._outermost: ContextVar[_Loop | None] = ContextVar("outermost", default=None)
        self._callbacks: dict[CodeType, _Callback] = {}
        self._drawing: _Callback | None = None
        """The function whose calls are the frames, if the loop that calls it is a library's."""
        setattr(builtins, HOOK, self)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def compile(self, filename: str) -> CodeType:
        tree = ast.parse(Path(filename).read_bytes(), filename)
        calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        marks = any(getattr(name, "id", getattr(name, "attr", "")) == "mark_frame" for name in calls)
        if marks and not self._ledger.frames:
            self._recorder.clock = MARKER
        return compile(_Instrument(filename).visit(tree), filename, "exec", dont_inherit=True)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """The import hook, for modules beside the script."""
        spec, watcher = PathFinder.find_spec(name, path, target), self

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return watcher.compile(self.path)

        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            is_ours = any(
                Path(spec.origin).is_relative_to(ROOT / each) for each in ("conformance", "refmodel")
            )
            is_library = is_ours or LIBRARY_CODE.search(spec.origin)
            if Path(spec.origin).is_relative_to(self._folder) and not is_library:
                spec.loader = Loader(name, spec.origin)
        return spec

    @contextmanager
    def loop(self, place: str) -> Iterator[None]:
        if self._outermost.get() or self._recorder.clock.trust >= Trust.PRESENT:
            yield
            return
        call = _call_from_library()
        if call and self._is_part_of_frame(call):
            # It has no place, so no turn is its own.
            place = ""
        self._outermost.set(loop := _Loop(place, self._totals(), is_called_back=bool(call)))
        try:
            yield
        finally:
            if not self._ledger.frame_is_empty:
                self.turn(place)
            if call and loop.trust is Trust.WORKING_LOOP:
                self._callbacks[call.f_code].has_worked = True
            self._recorder.stop_clock(_description(loop))
            self._outermost.set(None)

    def turn(self, place: str) -> None:
        if place and (loop := self._outermost.get()) and loop.place == place:
            self._end_turn(loop, _description(loop))

    def _is_part_of_frame(self, call: FrameType) -> bool:
        """The first loop in each call of the function that draws ends the frame before."""
        code = call.f_code
        if code not in self._callbacks:
            self._callbacks[code] = _Callback(
                _Loop(f"{short_path(code.co_filename)}:{code.co_firstlineno}", self._totals())
            )
        callback = self._callbacks[code]
        is_new, callback.last_call = call is not callback.last_call, call
        if is_new and callback.has_worked:
            callback.calls += 1
            if not self._drawing and callback.calls >= CALLS_OF_A_HABIT:
                self._recorder.forget_loops()
                self._drawing = callback
            if callback is self._drawing:
                self._end_turn(callback.turns, f"a call of {code.co_name} at {callback.turns.place}")
        return callback.calls >= CALLS_OF_A_HABIT

    def _end_turn(self, loop: _Loop, description: str) -> None:
        before, loop.totals = loop.totals, self._totals()
        worked, waited, loaded, drew = map(ne, before, loop.totals)
        # A turn that fills new resources, or only submits, may belong to a loading loop or to a frame loop.
        if drew or (worked and not loaded):
            loop.trust = Trust.WORKING_LOOP
        elif loop.trust is None and (worked or waited or loaded):
            loop.trust = Trust.POSSIBLE_LOOP
        if loop.trust is not None:
            self._recorder.end_frame(Clock(loop.trust, description, loop.is_called_back))

    def _totals(self) -> tuple[int, ...]:
        return self._ledger.frame_work, self._ledger.waits, self._ledger.loaded, self._ledger.draws


def _description(loop: _Loop) -> str:
    return f"a turn of the loop at {loop.place}"


def _call_from_library() -> FrameType | None:
    """The application's function that a library has called, and that the caller is running in."""
    own: FrameType | None = None
    frame: FrameType | None = sys._getframe()
    while frame:
        filename = frame.f_code.co_filename
        if not (filename.startswith(OWN_FOLDERS) or LIBRARY_CODE.search(filename)):
            own = frame
        elif own:
            return None if filename.startswith(OWN_FOLDERS) or own.f_code.co_name == "<module>" else own
        frame = frame.f_back
    return None


class _Instrument(ast.NodeTransformer):
    """Wraps the outermost loops of each function; those inside them can never be a script's outermost."""

    def __init__(self, filename: str) -> None:
        self._path = short_path(filename)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        # A generator's loop stays open while its caller goes on to other things.
        is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(node))
        return node if is_generator else self.generic_visit(node)

    def visit_For(self, node: ast.For | ast.AsyncFor | ast.While) -> ast.AST:
        place = f"{self._path}:{node.lineno}"
        wrapper: Any = ast.parse(f"with {HOOK}.loop({place!r}): {HOOK}.turn({place!r})").body[0]
        for each in ast.walk(wrapper):
            each.lineno = each.end_lineno = node.lineno  # type: ignore[attr-defined]
            each.col_offset = each.end_col_offset = node.col_offset  # type: ignore[attr-defined]
        node.body, wrapper.body = [*wrapper.body, *node.body], [node]
        return wrapper  # type: ignore[no-any-return]

    visit_AsyncFunctionDef = visit_FunctionDef
    visit_While = visit_AsyncFor = visit_For
