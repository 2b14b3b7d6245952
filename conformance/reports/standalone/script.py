"""A standalone reproducer for a Python target."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from conformance.files.protocol import Loading
from conformance.files.report import Cause, TargetResult
from conformance.reports.standalone.contents import (
    INSTALL_ROOT,
    OWN_PACKAGES,
    contents_of,
    own_file,
    seen_from,
)
from conformance.reports.standalone.rendering import rendered

RUNTIME = "conformance.harness.python.standalone"
# What an adapter may import.
INTERFACE = ("conformance.adapter", "conformance.kit")
OWN_IMPORT = re.compile(rf"^(\s*from )(?=({'|'.join(OWN_PACKAGES)})\b[\w.]* import )", re.M)
DATA_FILE = re.compile(r'with_name\("([^"]+)"\)\.read_text')
# What the names have in them of the modules that only the other library needs.
OF_GL, OF_WGPU = (".gl", ".moderngl_", ".webgl_"), (".wgpu_", ".webgpu")
UNUSED = {"wgpu": OF_GL, "python": OF_GL + OF_WGPU}


def script_text(target: TargetResult, loading: Loading, cause: Cause, path: Path) -> str:
    contents = contents_of(target, cause)
    apis = {cause.failure.api, *(each["api"] for each in contents.failure["before"])}
    unused = UNUSED.get(cause.failure.api, OF_WGPU) if len(apis) == 1 else ()
    is_file, built_in = loading.module.endswith(".py"), [loading.module] if loading.is_built_in else []
    return rendered(
        "script.py.jinja",
        contents=contents,
        file=seen_from(path, loading.module) if is_file else None,
        module=f"support.{loading.module}" if built_in else loading.module,
        member=loading.member,
        project=seen_from(path, "."),
        files=_with_imports((RUNTIME, *INTERFACE, *built_in), unused),
        runtime=RUNTIME,
        interface=INTERFACE,
    )


@cache
def _with_imports(entries: tuple[str, ...], unused: tuple[str, ...]) -> dict[str, str]:
    """The text of each file by its path. They get a package of their own, apart from the user's."""
    files, waiting = dict[str, str](), list(entries)
    while waiting:
        module = waiting.pop()
        package = module.rpartition(".")[0]
        is_unused = module.startswith("conformance.") and any(part in module for part in unused)
        stem = module.replace(".", "/")
        name = next(
            (each for each in (f"{stem}.py", f"{stem}/__init__.py") if (INSTALL_ROOT / each).is_file()), None
        )
        if not name or name in files or is_unused:
            continue
        file = own_file(name)
        text = file.read_text(encoding="utf-8")
        files[name] = OWN_IMPORT.sub(r"\1support.", text)
        for data in DATA_FILE.findall(text):
            files[f"{Path(name).parent.as_posix()}/{data}"] = file.with_name(data).read_text(encoding="utf-8")
        waiting += [*filter(None, [package]), *_own_imports(text)]
    return dict(sorted(files.items()))


def _own_imports(text: str) -> Iterator[str]:
    """A name that is imported from a package may be a module."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and str(node.module).partition(".")[0] in OWN_PACKAGES:
            yield from (str(node.module), *(f"{node.module}.{each.name}" for each in node.names))
