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
from types import CodeType
from typing import Any

from conformance.audit.findings import LIBRARY_CODE
from conformance.audit.python.ledger import short_path
from conformance.audit.python.recorder import MARKER, Clock, Recorder, Trust

HOOK = "__gpuconform_loops__"


@dataclass
class _Loop:
    place: str
    totals: tuple[int, int, int]
    """The ledger's, as its last turn ended."""
    trust: Trust | None = None


class LoopWatcher:
    def __init__(self, recorder: Recorder, folder: Path) -> None:
        self._recorder, self._ledger, self._folder = recorder, recorder.ledger, folder
        # Each thread and task has an outermost loop of its own.
        self._outermost: ContextVar[_Loop | None] = ContextVar("outermost", default=None)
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
            is_library = LIBRARY_CODE.search(spec.origin) or name.partition(".")[0] in (
                "conformance",
                "refmodel",
            )
            if Path(spec.origin).is_relative_to(self._folder) and not is_library:
                spec.loader = Loader(name, spec.origin)
        return spec

    @contextmanager
    def loop(self, place: str) -> Iterator[None]:
        if self._outermost.get():
            yield
            return
        self._outermost.set(_Loop(place, self._totals()))
        try:
            yield
        finally:
            if not self._ledger.frame_is_empty:
                self.turn(place)
            self._outermost.set(None)

    def turn(self, place: str) -> None:
        loop = self._outermost.get()
        if loop is None or loop.place != place:
            return
        before, loop.totals = loop.totals, self._totals()
        worked, waited, loaded = map(ne, before, loop.totals)
        # A turn that fills new resources, or only submits, may belong to a loading loop or to a frame loop.
        if worked and not loaded:
            loop.trust = Trust.WORKING_LOOP
        elif loop.trust is None and (worked or waited):
            loop.trust = Trust.POSSIBLE_LOOP
        if loop.trust is not None:
            self._recorder.end_frame(Clock(loop.trust, f"a turn of the loop at {place}"))

    def _totals(self) -> tuple[int, int, int]:
        return self._ledger.frame_work, self._ledger.waits, self._ledger.loaded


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
