"""A standalone reproducer for a Python target: a script that holds all but the installed libraries."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

from conformance.files.protocol import Loading
from conformance.files.report import Cause, TargetResult
from conformance.reports.standalone.contents import INSTALL_ROOT, OWN_PACKAGES, contents_of
from conformance.reports.standalone.rendering import rendered

RUNTIME = "conformance.harness.python.standalone"
# What an adapter may import.
INTERFACE = ("conformance.adapter", "conformance.kit")
OWN_IMPORT = re.compile(rf"^(\s*from )(?=({'|'.join(OWN_PACKAGES)})\b[\w.]* import )", re.M)
DATA_FILE = re.compile(r'with_name\("([^"]+)"\)\.read_text')
# What the harness imports for each API, besides NumPy.
PACKAGES = {"wgpu": ["wgpu"], "python": []}
GL_PACKAGES = ["moderngl", "OpenGL"]


class Scripts:
    def __init__(self, target: TargetResult, loading: Loading) -> None:
        self._target, self._loading = target, loading
        self._support = _with_imports((RUNTIME, *INTERFACE, *[loading.module] * loading.is_built_in))
        self._file = Path(loading.module) if loading.module.endswith(".py") else None
        self._folders = [self._file.parent, Path()] if self._file else [Path()]
        self._project = {} if loading.is_built_in else dict(self._project_files())

    def text(self, cause: Cause, path: Path) -> str:
        loading = self._loading
        return rendered(
            "script.py.jinja",
            contents=contents_of(self._target, cause),
            requirements=self._requirements(cause.failure.api),
            file=self._file and self._file.as_posix(),
            copy=self._file and self._file.name,
            module=f"support.{loading.module}" if loading.is_built_in else loading.module,
            member=loading.member,
            project=Path(os.path.relpath(".", path.parent)).as_posix(),
            held=list(self._project),
            files={f"support/{name}": text for name, text in self._support.items()} | self._project,
            runtime=RUNTIME,
            interface=INTERFACE,
        )

    def _project_files(self) -> Iterator[tuple[str, str]]:
        """The adapter, and each module of the project that the run loaded."""
        if self._file:
            yield self._file.name, self._file.read_text("utf-8-sig", "replace")
        for module in self._target.code.files if self._target.code else ():
            for folder in self._folders if module.partition(".")[0] not in OWN_PACKAGES else ():
                if name := _file_of(module, folder):
                    yield name, (folder / name).read_text("utf-8-sig", "replace")
                    break

    def _requirements(self, api: str) -> list[str]:
        adapter = [
            text for name, text in self._support.items() if re.fullmatch(r"backends/adapters/.*\.py", name)
        ]
        imported = (name for text in (*adapter, *self._project.values()) for name in _imports(text))
        packages = {name.partition(".")[0] for name in (*imported, self._loading.module)} - {*OWN_PACKAGES}
        packages |= {"numpy", *PACKAGES.get(api, GL_PACKAGES)}
        installed = _distributions()
        return sorted({f"{name}=={version(name)}" for each in packages for name in installed.get(each, ())})


_distributions = cache(packages_distributions)


def _file_of(module: str, folder: Path) -> str | None:
    stem = module.replace(".", "/")
    return next((each for each in (f"{stem}.py", f"{stem}/__init__.py") if (folder / each).is_file()), None)


def _with_imports(entries: Iterable[str]) -> dict[str, str]:
    """The text of each of our files by its path. They get a package of their own, apart from the user's."""
    files, waiting = {"__init__.py": ""}, list(entries)
    while waiting:
        module = waiting.pop()
        name = _file_of(module, INSTALL_ROOT)
        if not name or name in files:
            continue
        file = INSTALL_ROOT / name
        text = file.read_text(encoding="utf-8")
        files[name] = OWN_IMPORT.sub(r"\1support.", text)
        for data in DATA_FILE.findall(text):
            files[f"{Path(name).parent.as_posix()}/{data}"] = file.with_name(data).read_text(encoding="utf-8")
        waiting += filter(None, [module.rpartition(".")[0]])
        waiting += (each for each in _imports(text) if each.partition(".")[0] in OWN_PACKAGES)
    return dict(sorted(files.items()))


def _imports(text: str) -> Iterator[str]:
    """A name that is imported from a package may be a module."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield from (node.module, *(f"{node.module}.{each.name}" for each in node.names))
