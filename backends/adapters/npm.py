"""Finds an npm package of the user's."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from conformance.adapter import NotInstalled


@dataclass(frozen=True)
class Package:
    directory: Path
    version: str

    def file(self, name: str) -> Path:
        path = self.directory / name
        if not path.is_file():
            raise NotInstalled(f"version {self.version} in {self.directory} has no {name}")
        return path


def find_package(name: str, variable: str) -> Package:
    """The directory that `variable` names, or else the one that Node would find from here."""
    if named := os.environ.get(variable):
        return _package(name, Path(named).resolve(), f"{variable} must name a directory of {name}")
    here = Path.cwd()
    for directory in (parent / "node_modules" / name for parent in (here, *here.parents)):
        if directory.is_dir():
            return _package(name, directory.resolve(), f"run `npm install {name}` again")
    raise NotInstalled(
        f"no {name} in node_modules: run `npm install {name}`, or set {variable} to its directory"
    )


def _package(name: str, directory: Path, remedy: str) -> Package:
    path = directory / "package.json"
    try:
        manifest = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise NotInstalled(f"cannot read {path}: {getattr(error, 'strerror', error)}; {remedy}") from error
    match manifest:
        case {"name": found, "version": str(version)} if found == name:
            return Package(directory, version)
    raise NotInstalled(f"{path} is not of {name}; {remedy}")
