"""Tells the judge which code a worker has loaded. Each call gives only what is new."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from gpuconform import PREFIX

from conformance.files.digests import digest_of

Loaded = dict[str, dict[str, str]]

SUITE = (__name__.partition(".")[0], "refmodel", "gpuconform", "__main__")


class LoadedModules:
    """An installed library that states its version goes by that, and all other code by its digest."""

    def __init__(self, own_package: str) -> None:
        self._own_package, self._seen = own_package, set[str]()

    def __call__(self) -> Loaded:
        code, libraries = {}, {}
        for name in sorted(sys.modules.keys() - self._seen) if len(sys.modules) != len(self._seen) else ():
            package = name.partition(".")[0]
            file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
            if not isinstance(file, str) or package in SUITE or package in sys.stdlib_module_names:
                continue
            version = getattr(sys.modules.get(package), "__dict__", {}).get("__version__")
            is_installed = any(part.endswith("-packages") for part in Path(file).parts)
            if isinstance(version, str) and is_installed:
                libraries[package] = version
            is_set_up_by_python = package.startswith("_") or package.endswith("customize")
            if package == self._own_package or not (package in libraries or is_set_up_by_python):
                code[name.removeprefix(PREFIX)] = digest_of(Path(file))
        if len(sys.modules) != len(self._seen):
            self._seen = set(sys.modules)
        return {"code": code, "libraries": libraries} if code or libraries else {}


def loaded_files(served: Iterable[tuple[str, Path]]) -> Loaded:
    """Takes each file with its address. One that lies in an npm package also gives that package's version."""
    code, libraries = {}, {}
    for address, file in served:
        code[address] = digest_of(file)
        packages = (
            each for each in file.parents if "node_modules" in (each.parent.name, each.parent.parent.name)
        )
        if manifest := next(filter(Path.is_file, (each / "package.json" for each in packages)), None):
            members = json.loads(manifest.read_bytes())
            libraries[str(members.get("name"))] = str(members.get("version"))
    return {"code": code, "libraries": libraries} if code else {}
