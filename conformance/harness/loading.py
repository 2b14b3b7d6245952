"""Finds a target by its name, and the harness for it."""

import importlib
import inspect
import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any, Protocol

from gpuconform import PREFIX, load

from conformance.adapter import BrowserModule, NotInstalled
from conformance.browser.bundling import BUILT_SUFFIXES, PLAIN_SUFFIXES
from conformance.files.spec import spelled
from conformance.harness.python.close_look import CloseLook
from conformance.messages.errors import CannotJudge

ENTRY_POINT_GROUP = "gpuconform.targets"
INSTALL_ROOT = Path(__file__).parents[2]


class Harness(Protocol):
    def handshake(self) -> Mapping[str, object]: ...
    def run(self, request: bytes) -> bytes: ...


def open_target(target: str, root: Path | None, stack: ExitStack) -> tuple[Harness, dict[str, object]]:
    """Also gives the `loading` of the handshake."""
    loaded = _load(target, root)
    if isinstance(loaded, BrowserModule):
        from conformance.harness.page import PageHarness

        page = PageHarness(loaded, stack)
        return page, _loading_of_module(loaded, is_bundled=page.is_bundled)
    if not isinstance(loaded, type):
        raise CannotJudge(f"{target} is not a class")
    from conformance.harness.python.harness import PythonHarness

    CloseLook.module = Path(getattr(sys.modules.get(loaded.__module__), "__file__", None) or "")
    return PythonHarness(loaded), _loading_of_class(target, loaded)


def _loading_of_module(module: BrowserModule, *, is_bundled: bool) -> dict[str, object]:
    is_built_in = module.path.is_relative_to(INSTALL_ROOT / "backends")
    return {
        "language": "javascript",
        "module": _relative(module.path, INSTALL_ROOT if is_built_in else Path.cwd()),
        "isBuiltIn": is_built_in,
        "isBundled": is_bundled,
        "imports": {
            name: _relative(path, Path.cwd()) + ("/" if path.is_dir() else "")
            for name, path in module.imports.items()
        },
    }


def _loading_of_class(target: str, loaded: type) -> dict[str, object]:
    place, colon, name = target.rpartition(":")
    if not colon:
        place, name = loaded.__module__, loaded.__qualname__
    file = Path(getattr(sys.modules.get(place), "__file__", None) or "/")
    return {
        "language": "python",
        "module": _relative(Path(place), Path.cwd()) if place.endswith(".py") else place.removeprefix(PREFIX),
        "member": name,
        "isBuiltIn": any(file.is_relative_to(INSTALL_ROOT / package) for package in ("backends", "refmodel")),
    }


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


def _load(target: str, root: Path | None) -> Any:
    if target.lower().endswith((*PLAIN_SUFFIXES, *BUILT_SUFFIXES)):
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
    is_ours = entry.dist and entry.dist.name == "gpuconform"
    try:
        loaded = getattr(load(entry.module), entry.attr) if is_ours else entry.load()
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
