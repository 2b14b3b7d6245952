"""Builds a project into one module with esbuild: TypeScript, bare imports, tsconfig paths and workspaces."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from conformance.messages.errors import CannotJudge
from conformance.platforms import split_words

PLAIN_SUFFIXES = (".mjs", ".js")
BUILT_SUFFIXES = (".ts", ".mts", ".cts", ".tsx", ".jsx", ".cjs")
LOADERS = {
    "text": (".glsl", ".vert", ".frag", ".vs", ".fs", ".wgsl"),
    "dataurl": (".png", ".jpg", ".jpeg", ".webp", ".svg"),
    "empty": (".css",),
}
# Later syntax, such as decorators, is lowered for the browser.
FLAGS = ("--bundle", "--format=esm", "--target=es2023", "--log-level=error", "--log-limit=3", "--color=false")
INSTALL_HINT = "run `npm install --save-dev esbuild`"


class NoEsbuild(CannotJudge):
    pass


@dataclass(frozen=True)
class Bundle:
    file: Path
    """Its source map lies beside it."""
    inputs: list[Path]
    is_needed: bool
    """False if every input is a plain module that is imported by its own path."""

    @property
    def source_map(self) -> Path:
        return self.file.with_name(f"{self.file.name}.map")


def find_esbuild(entry: Path) -> str:
    """The project's own comes first, and that of a clone of gpuconform last but for PATH."""
    starts = entry.parent, Path.cwd(), Path(__file__).parent
    places = [str(each / "node_modules/.bin") for start in starts for each in (start, *start.parents)]
    if found := shutil.which("esbuild", path=os.pathsep.join([*places, os.environ.get("PATH", "")])):
        return found
    raise NoEsbuild(f"TypeScript and bare imports are loaded with esbuild: {INSTALL_HINT}")


def esbuild_flags(aliases: Mapping[str, Path | str]) -> list[str]:
    return [
        *FLAGS,
        *(f"--loader:{suffix}={loader}" for loader, suffixes in LOADERS.items() for suffix in suffixes),
        *(f"--alias:{name}={path}" for name, path in aliases.items()),
        *split_words(os.environ.get("GPUCONFORM_ESBUILD_FLAGS", "")),
    ]


def bundle(entry: Path, aliases: Mapping[str, Path], directory: Path) -> Bundle:
    """An error names the source's file and line, from the current directory."""
    file, metafile = directory / "bundle.js", directory / "bundle.json"
    outputs = f"--outfile={file}", f"--metafile={metafile}", "--sourcemap=external", "--sources-content=false"
    command = [find_esbuild(entry), str(entry.absolute()), *esbuild_flags(aliases), *outputs]
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    except OSError as error:
        raise CannotJudge(f"cannot run {command[0]}: {error.strerror}; {INSTALL_HINT}") from error
    if done.returncode:
        raise CannotJudge(f"esbuild could not build it:\n{done.stderr.strip()}")
    inputs = json.loads(metafile.read_bytes())["inputs"]
    imports = ((name, each) for name, facts in inputs.items() for each in facts["imports"])
    is_plain = all(facts.get("format") != "cjs" for facts in inputs.values()) and all(
        _is_followed_by_a_browser(name, each.get("original", each["path"]), each["path"])
        for name, each in imports
    )
    files = [path for name in inputs if (path := Path(name.partition("?")[0]).resolve()).is_file()]
    return Bundle(file, files, not (is_plain and entry.suffix.lower() in PLAIN_SUFFIXES))


def _is_followed_by_a_browser(importer: str, specifier: str, resolved: str) -> bool:
    named = Path(importer).parent / specifier
    return (
        specifier.startswith(".")
        and specifier.endswith(PLAIN_SUFFIXES)
        and named.resolve() == Path(resolved).resolve()
    )
