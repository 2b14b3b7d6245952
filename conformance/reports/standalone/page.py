"""A standalone reproducer for a JavaScript target."""

import os
import posixpath
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from conformance.browser.bundling import bundle, esbuild_flags
from conformance.files.protocol import Loading
from conformance.files.reading import write_atomically
from conformance.files.report import Cause, TargetResult
from conformance.files.reproducers import reproducer_path
from conformance.messages.text import visible
from conformance.observe.web import format_tables
from conformance.platforms import join_words
from conformance.reports.standalone.contents import contents_of, own_file, seen_from
from conformance.reports.standalone.rendering import rendered

RUNTIME = "conformance/harness/web/standalone.js"
# Only gpuconform's own modules are read with this.
RELATIVE_IMPORT = re.compile(r'^((?:import|export|\}) (?:[^\n"]*\bfrom )?")(\.[^"]+)";$', re.M)


def bundle_path(target: TargetResult) -> str:
    return reproducer_path(target.target, "adapter").removesuffix(".json") + ".js"


def write_bundle(target: TargetResult, directory: Path) -> None:
    """A browser cannot load TypeScript or bare imports, so all the target's pages share one build."""
    assert target.loading
    aliases = {name: Path(path).absolute() for name, path in target.loading.imports.items()}
    with TemporaryDirectory() as scratch:
        built = bundle(Path(target.loading.module), aliases, Path(scratch))
        write_atomically(directory / bundle_path(target), built.file.read_bytes())


def page_text(target: TargetResult, loading: Loading, cause: Cause, path: Path) -> str:
    contents, modules, rebuild = contents_of(target, cause), _with_imports(RUNTIME), None
    imports = {
        name + "/" * file.endswith("/"): seen_from(path, file) for name, file in loading.imports.items()
    }
    if loading.is_built_in:
        adapter, modules = f"support/{loading.module}", _with_imports(loading.module) | modules
    elif loading.is_bundled:
        adapter, imports = f"./{posixpath.basename(bundle_path(target))}", {}
        output = os.path.relpath(path.with_name(adapter[2:]))
        words = [
            "npx",
            "esbuild",
            f"./{loading.module}",
            *esbuild_flags(loading.imports),
            f"--outfile={output}",
        ]
        rebuild = visible(join_words(words))
    else:
        adapter = _url(seen_from(path, loading.module))
    imports = {name: _url(file) for name, file in imports.items()}
    levels = max(url.count("../") for url in [adapter, *imports.values()])
    return rendered(
        "page.html.jinja",
        contents=contents._replace(failure=contents.failure | {"formats": format_tables()}),
        adapter=adapter,
        imports=imports,
        rebuild=rebuild,
        served="../" * levels or ".",
        address=quote("/".join(path.absolute().parts[-levels - 1 :])),
        modules=modules,
        runtime=RUNTIME,
    )


def _url(path: str) -> str:
    return quote(path if path.startswith("../") else f"./{path}", safe="/@")


@cache
def _with_imports(entry: str) -> dict[str, str]:
    """The text of each module by its name. A module in a page has no address, so its imports become bare."""
    modules, waiting = dict[str, str](), [entry]
    while waiting:
        if (name := waiting.pop()) in modules:
            continue

        def renamed(found: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            waiting.append(posixpath.normpath(posixpath.join(folder, found[2])))
            return f'{found[1]}support/{waiting[-1]}";'

        modules[name] = RELATIVE_IMPORT.sub(renamed, own_file(name).read_text(encoding="utf-8"))
    return modules
