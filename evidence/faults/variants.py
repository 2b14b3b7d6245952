"""Variants of the real backends, each a few edits to a copy of backends/.

A TOML table is one variant, and its key is the name. `edits` lists [file, old text, new text]. Those in
faulty/ name the clause that they `break`, and the public `report` of the fault if there is one. Those in
right/ name the `profiles` that they must pass, and the SHOULD clauses that they are warned about.
"""

import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance.files.spec import CLAUSES
from conformance.workers.targets import Target

HERE = Path(__file__).parent
BACKENDS = HERE.parents[1] / "backends"
PYTHON_TARGETS = {
    # It has the texture profile alone, and so starts without a driver.
    "python": "common import CommonTarget",
    "moderngl": "moderngl import ModernglTarget",
    "wgpu": "wgpu import WgpuTarget",
}


@dataclass(frozen=True, kw_only=True)
class Variant:
    name: str
    target: str
    edits: Sequence[Sequence[str]]

    @property
    def language(self) -> str:
        return "Python" if self.target in PYTHON_TARGETS else "JavaScript"

    def edited_files(self) -> dict[str, str]:
        texts: dict[str, str] = {}
        for file, old, new in self.edits:
            text = texts.get(file) or (BACKENDS / file).read_text(encoding="utf-8")
            if text.count(old) != 1:
                raise ValueError(f"{self.name}: {file} has {old!r} {text.count(old)} times, not once")
            texts[file] = text.replace(old, new)
        return texts

    def build(self, directory: Path) -> Target:
        copy = shutil.copytree(BACKENDS, directory / "backends")
        for file, text in self.edited_files().items():
            (copy / file).write_text(text, encoding="utf-8")
        if self.target == "chromium":
            return Target(str(copy / "web" / "index.js"))
        # The worker puts this file's directory first on its path, so the copy hides the real package.
        entry = directory / "variant.py"
        entry.write_text(f"from backends.targets.{PYTHON_TARGETS[self.target]} as Variant\n")
        return Target(f"{entry}:Variant")


@dataclass(frozen=True, kw_only=True)
class Fault(Variant):
    breaks: str
    report: str = ""

    @property
    def profile(self) -> str:
        return CLAUSES[self.breaks].profile


@dataclass(frozen=True, kw_only=True)
class RightVariant(Variant):
    profiles: Sequence[str]
    warns: Sequence[str] = ()


def _load(kind, directory):
    return [
        kind(name=name, **fields)
        for path in sorted((HERE / directory).glob("*.toml"))
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]


FAULTS: list[Fault] = _load(Fault, "faulty")
RIGHT_VARIANTS: list[RightVariant] = _load(RightVariant, "right")
