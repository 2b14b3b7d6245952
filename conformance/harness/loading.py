"""Finds a target by its name, and the harness for it."""

import importlib
import inspect
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, Protocol

from conformance.adapter import BrowserModule, NotInstalled
from conformance.files.spec import spelled
from conformance.messages.errors import CannotJudge

ENTRY_POINT_GROUP = "gpuconform.targets"
INSTALL_ROOT = Path(__file__).parents[2]


class Harness(Protocol):
    def handshake(self) -> Mapping[str, object]: ...
    def run(self, request: bytes) -> bytes: ...


def open_target(target: str, root: Path | None, stack: ExitStack) -> Harness:
    loaded = _load(target, root)
    if isinstance(loaded, BrowserModule):
        from conformance.harness.page import PageHarness

        return PageHarness(loaded, stack)
    if not isinstance(loaded, type):
        raise CannotJudge(f"{target} is not a class")
    from conformance.harness.python import PythonHarness

    return PythonHarness(loaded)


def _load(target: str, root: Path | None) -> Any:
    if target.lower().endswith((".mjs", ".js")):
        return BrowserModule(_existing(target), root)
    place, colon, name = target.rpartition(":")
    if not colon:
        if target.endswith(".py"):
            raise CannotJudge(f"name the class too, as in {target}:MyBackend")
        return _installed(target)
    sys.path.insert(0, str(Path.cwd()))
    module = _import_file(_existing(place)) if place.endswith(".py") else importlib.import_module(place)
    if not hasattr(module, name):
        raise CannotJudge(f"{place} has no class {name!r}")
    return getattr(module, name)


def _installed(name: str) -> Any:
    known = entry_points(group=ENTRY_POINT_GROUP)
    entry = known[spelled(name, known.names, "target")]
    if entry.dist and entry.dist.name == "gpuconform":
        # Ahead of any package of the user's that is also called `backends`.
        sys.path.insert(0, str(INSTALL_ROOT))
    try:
        loaded = entry.load()
        return loaded() if inspect.isfunction(loaded) else loaded
    except NotInstalled as error:
        raise CannotJudge(str(error)) from error
    except ModuleNotFoundError as error:
        raise CannotJudge(f"{error}: `gpuconform doctor` says what to install") from error


def _import_file(path: Path) -> Any:
    sys.path.insert(0, str(path.parent))
    # A file called wgpu.py must not take the library's place.
    spec = spec_from_file_location(f"gpuconform_target_{path.stem}", path)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _existing(name: str) -> Path:
    path = Path(name).resolve()
    if not path.is_file():
        raise CannotJudge(f"no such file: {name}")
    return path
