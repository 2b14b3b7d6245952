"""A standalone reproducer for a JavaScript target: a page that holds every module that it needs."""

import gzip
import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.browser.bundling import PLAIN_SUFFIXES, bundle
from conformance.files.protocol import Loading
from conformance.files.report import Cause, TargetResult
from conformance.observe.web import format_tables
from conformance.reports.standalone.contents import INSTALL_ROOT, OWN_PACKAGES, contents_of
from conformance.reports.standalone.rendering import rendered

RUNTIME = INSTALL_ROOT / "conformance/harness/web/standalone.js"
# A match in a comment or a string does no harm, since only the name of a module that exists is replaced.
RELATIVE_IMPORT = re.compile(r"""(\b(?:from|import)\s*\(?\s*)(["'])(\.\.?/[^"'\n]+)\2""")


class Pages:
    def __init__(self, target: TargetResult, loading: Loading) -> None:
        self._target = target
        entry = _absolute(INSTALL_ROOT / loading.module if loading.is_built_in else Path(loading.module))
        files = {name: _absolute(Path(path)) for name, path in loading.imports.items()}
        self._adapter = _name_of(entry)
        if loading.is_bundled:
            with TemporaryDirectory() as scratch:
                built = bundle(entry, files, Path(scratch)).file.read_text(encoding="utf-8")
            modules = _with_imports([RUNTIME]) | {self._adapter: built}
            self._imports = {}
        else:
            modules = _with_imports([RUNTIME, entry, *files.values()])
            self._imports = {name: _name_of(file) for name, file in files.items()}
        self._held = [name for name in modules if not name.startswith("gpuconform/conformance/")]
        self._packed = b64encode(gzip.compress(json.dumps(modules).encode(), 5, mtime=0)).decode()

    def text(self, cause: Cause, path: Path) -> str:
        contents = contents_of(self._target, cause)
        return rendered(
            "page.html.jinja",
            contents=contents._replace(failure=contents.failure | {"formats": format_tables()}),
            adapter=self._adapter,
            imports=self._imports,
            held=self._held,
            packed=self._packed,
            runtime=_name_of(RUNTIME),
        )


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _name_of(file: Path) -> str:
    """It is no address, and does not tell where the project lies."""
    if any(file.is_relative_to(INSTALL_ROOT / each) for each in OWN_PACKAGES):
        return f"gpuconform/{file.relative_to(INSTALL_ROOT).as_posix()}"
    return "project/" + Path(os.path.relpath(file)).as_posix().replace("../", "up/")


def _with_imports(entries: Iterable[Path]) -> dict[str, str]:
    """The text of each module by its name. A module in a page has no address, so its imports become bare."""
    modules, waiting = dict[str, str](), list(entries)
    while waiting:
        if _name_of(file := waiting.pop()) in modules:
            continue

        def renamed(found: re.Match[str], folder: Path = file.parent) -> str:
            imported = _absolute(folder / found[3])
            if imported.suffix.lower() not in PLAIN_SUFFIXES or not imported.is_file():
                return found[0]
            waiting.append(imported)
            return found[1] + json.dumps(_name_of(imported))

        modules[_name_of(file)] = RELATIVE_IMPORT.sub(renamed, file.read_text("utf-8-sig", "replace"))
    return modules
