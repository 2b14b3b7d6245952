"""Finds an npm package of the user's."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from conformance.adapter import NotInstalled


class Supported(NamedTuple):
    """The releases that an adapter is written for: from the oldest to the end of the newest major version."""

    oldest: tuple[int, int]
    newest_major: int

    def __str__(self) -> str:
        return f"from {self.oldest[0]}.{self.oldest[1]} and before {self.newest_major + 1}.0"

    def has(self, version: str) -> bool:
        match = re.match(r"(\d+)\.(\d+)\.", version)
        return bool(match and self.oldest <= (int(match[1]), int(match[2])) < (self.newest_major + 1, 0))


class Wanted(NamedTuple):
    name: str
    variable: str
    """It names the package's directory, in place of the one that Node would find."""
    supported: Supported | None = None


@dataclass(frozen=True)
class Package:
    directory: Path
    version: str

    def file(self, name: str) -> Path:
        path = self.directory / name
        if not path.is_file():
            raise NotInstalled(f"version {self.version} in {self.directory} has no {name}")
        return path


def find_package(wanted: Wanted) -> Package:
    found = _find(wanted.name, wanted.variable)
    if wanted.supported and not wanted.supported.has(found.version):
        raise NotInstalled(
            f"{found.directory} has {wanted.name} {found.version}, and the adapter is for releases "
            f"{wanted.supported}: install one of those, or write an adapter with `gpuconform init`"
        )
    return found


def _find(name: str, variable: str) -> Package:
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
