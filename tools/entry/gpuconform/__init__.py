"""The way in for the command, its processes and the pytest plugin. Nothing here is public.

A user's project may have a `conformance` or a `backends` of its own. Ours are namespace packages, so they
never hide it. Where it hides ours, `load` imports them under other names.
"""

import builtins
import os
import sys
import traceback
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

# Each imports those before it.
PACKAGES = ("refmodel", "conformance", "backends")
ROOT = next(each for each in Path(__file__).resolve().parents if (each / "conformance/adapter.py").is_file())
PREFIX = "_gpuconform_"

_renamed: set[str] = set()


def load(module: str, beside: Iterable[Path] = ()) -> ModuleType:
    """One of ours, whoever owns its name. The user's code will be imported from the directories `beside`."""
    places = {each.resolve() for each in (*beside, *map(Path, sys.path))} - {ROOT}
    for index, package in enumerate(PACKAGES):
        if _is_taken(package, places):
            _renamed.update(PACKAGES[index:])
    if _renamed and _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    return import_module(_name_of(module))


def command_line(module: str, beside: Iterable[Path] = ()) -> list[str]:
    """Starts the `main` of one of our modules in a new process."""
    places = os.pathsep.join(map(str, beside))
    return [sys.executable, "-P", "-m", "gpuconform.child", module.removeprefix(PREFIX), places]


def main() -> None:
    try:
        load("conformance.cli", [Path.cwd()]).main(prog_name="gpuconform")
    except Exception:
        # Python's own status would be 1, which says that the target failed.
        traceback.print_exc()
        sys.exit(2)


def _is_taken(package: str, places: Iterable[Path]) -> bool:
    """A plain folder shares its name with ours, unless both have a member of one name."""
    try:
        spec = find_spec(package)
    except ValueError:
        return True
    is_regular = package == "refmodel"
    own_origin = ROOT / package / "__init__.py" if is_regular else None
    if not spec or (spec.origin and Path(spec.origin).resolve()) != own_origin:
        return True
    members = _members(ROOT / package) | {"__init__"}
    return any((each / f"{package}.py").exists() or _members(each / package) & members for each in places)


def _members(folder: Path) -> set[str]:
    modules, packages = folder.glob("*.py"), folder.glob("*/__init__.py")
    return {each.stem for each in modules} | {each.parent.name for each in packages}


def _name_of(module: str) -> str:
    return PREFIX + module if module.partition(".")[0] in _renamed else module


def _import(
    name: str,
    globals: Mapping[str, object] | None = None,
    locals: Mapping[str, object] | None = None,
    fromlist: Sequence[str] = (),
    level: int = 0,
) -> ModuleType:
    return __import__(name if level else _name_of(name), globals, locals, fromlist, level)


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # Only our own import statements are redirected, so the user's code still gets its own packages.
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        super().exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX):
            return None
        place = ROOT.joinpath(*name.removeprefix(PREFIX).split("."))
        if place.parent == ROOT and place.name != "refmodel":
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(place)]
            return spec
        file = next(filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))), None)
        return spec_from_file_location(name, file, loader=_Loader(name, str(file))) if file else None
