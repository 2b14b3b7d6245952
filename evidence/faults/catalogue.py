"""What a variant of the built-in backends is, and how a module declares one."""

import json
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES
from conformance.workers.targets import Target
from evidence.faults.planting import PYTHON_TARGETS, Replacement

ROOT = Path(__file__).parents[2]
INDEPENDENT = Path(__file__).with_name("independent")
# The exports of backends/web/index.js that a JavaScript variant may replace.
WEB_MEMBERS = (
    "Scene, Texture, createWebGLEngine, createWebGLRenderer, createWebGPUEngine, createWebGPURenderer, "
    "liveTextureCount, readCounters, textureDimensions, textureMemoryBytes, wrapWebGL, wrapWebGPU"
)
WEB_TARGETS = {
    "chromium": ("backends/web/index.js", WEB_MEMBERS),
    "webgl1": ("evidence/faults/sprites/engine.js", "createWebGLEngine"),
}


@dataclass(frozen=True, kw_only=True)
class Variant:
    name: str
    target: str
    module: str
    """Where its code is: a Python module's name, or a JavaScript module's path from the repository's root."""
    replacements: Sequence[Replacement] = ()

    @property
    def language(self) -> str:
        return "Python" if self.target in PYTHON_TARGETS else "JavaScript"

    @property
    def group(self) -> str:
        """The name of its module, by which `-k` can pick it."""
        return Path(self.module).stem if self.language == "JavaScript" else self.module.rpartition(".")[2]

    def parts(self) -> list[tuple[str, str]]:
        """The module and the name of each variant that is planted."""
        return [(self.module, self.name)]

    def build(self, directory: Path) -> Target:
        """Writes a target into `directory`. Its label is all that `gpuconform certify` needs."""
        return self._build_python(directory) if self.language == "Python" else self._build_web(directory)

    def _build_python(self, directory: Path) -> Target:
        entry = directory / "variant.py"
        entry.write_text(
            f"import sys\nsys.path.insert(0, {str(ROOT)!r})\n"
            "from evidence.faults.planting import plant\n"
            f"Variant = plant({self.parts()!r}, {self.target!r})\n",
            encoding="utf-8",
        )
        return Target(f"{entry}:Variant")

    def _build_web(self, directory: Path) -> Target:
        # The browser is served only the directory of the entry module.
        for part in ("backends/web", "evidence/faults"):
            shutil.copytree(ROOT / part, directory / part, ignore=shutil.ignore_patterns("*.py*", "*.toml"))
        entry, (host, members) = directory / "variant.js", WEB_TARGETS[self.target]
        entry.write_text(
            f'export * from "./{host}";\n'
            f'import * as backend from "./{host}";\n'
            f'import variants from "./{self.module}";\n'
            f"export const {{ {members} }} = {{ ...backend, ...variants[{json.dumps(self.name)}]() }};\n",
            encoding="utf-8",
        )
        return Target(str(entry))


@dataclass(frozen=True, kw_only=True)
class Fault(Variant):
    breaks: str
    report: str = ""
    """Where the same fault was seen in public."""
    is_unseen: bool = False
    """The harness cannot follow it, so its clause must be reported as not observed."""

    @property
    def profile(self) -> ProfileName:
        return CLAUSES[self.breaks].profile


@dataclass(frozen=True, kw_only=True)
class Pair(Variant):
    """Two Python faults in one backend."""

    faults: Sequence[Fault]

    @classmethod
    def of(cls, *faults: Fault) -> "Pair | None":
        """None if they need different drivers, or cannot both replace what they replace."""
        if any(isinstance(fault, Independent) for fault in faults):
            return None
        drivers = {fault.target for fault in faults} - {"python"}
        replacements = [each for fault in faults for each in fault.replacements]
        olds = [id(each.old) for each in replacements if not each.is_subclass]
        classes = {id(each.old) for each in replacements if each.is_subclass}
        # One that changes its target's class would not change the other's.
        is_of_a_target = any(
            str(getattr(each.old, "__module__", "")).startswith("backends.targets") for each in replacements
        )
        if len(drivers) > 1 or len({*olds}) < len(olds) or classes & {*olds} or faults[0] is faults[1]:
            return None
        if (is_of_a_target or "sprites" in drivers) and len({fault.target for fault in faults}) > 1:
            return None
        name = " + ".join(fault.name for fault in faults)
        return cls(name=name, target=next(iter(drivers), "python"), module="", faults=faults)

    def parts(self) -> list[tuple[str, str]]:
        return [part for fault in self.faults for part in fault.parts()]


@dataclass(frozen=True, kw_only=True)
class RightVariant(Variant):
    profiles: Sequence[ProfileName]
    warns: Sequence[str] = ()
    """The SHOULD clauses that it is warned about."""


@dataclass(frozen=True, kw_only=True)
class Independent(Variant):
    """It is in an engine of independent/, which was written from the manual alone, and is a whole adapter."""

    member: str = "Target"
    """The class, in Python."""

    @property
    def group(self) -> str:
        return INDEPENDENT.name

    def build(self, directory: Path) -> Target:
        shutil.copytree(
            INDEPENDENT, directory, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
        )
        if self.language == "Python":
            return Target(f"{directory / self.module}:{self.member}")
        if self.module == "engine.js":
            return Target(str(directory / self.module))
        entry = directory / "variant.js"
        entry.write_text(
            'export { kinds } from "./engine.js";\n'
            f'import faults from "./{self.module}";\n'
            f"export const {{ createWebGLEngine }} = faults[{json.dumps(self.name)}]();\n",
            encoding="utf-8",
        )
        return Target(str(entry))


@dataclass(frozen=True, kw_only=True)
class IndependentFault(Independent, Fault):
    pass


@dataclass(frozen=True, kw_only=True)
class IndependentEngine(Independent, RightVariant):
    pass


class Catalogue:
    """The variants of one Python module.

    `fault` and `right` decorate a subclass, which replaces its base, or a function under `instead_of`.
    A variant of several parts calls the decorator with all of them.
    """

    def __init__(self, module: str) -> None:
        self._module = module
        self.variants: dict[str, Variant] = {}

    def fault(
        self, breaks: str, name: str, target: str, report: str = "", *, is_unseen: bool = False
    ) -> Callable[..., None]:
        fault = Fault(name=name, target=target, module=self._module, breaks=breaks, report=report)
        return self._adder(replace(fault, is_unseen=is_unseen))

    def right(
        self, name: str, target: str, profiles: Sequence[ProfileName], warns: Sequence[str] = ()
    ) -> Callable[..., None]:
        return self._adder(
            RightVariant(name=name, target=target, module=self._module, profiles=profiles, warns=warns)
        )

    def _adder(self, variant: Variant) -> Callable[..., None]:
        def add(*parts: type | Replacement) -> None:
            if variant.name in self.variants:
                raise ValueError(f"{self._module} has two variants named {variant.name!r}")
            replacements = [Replacement.of_base(part) if isinstance(part, type) else part for part in parts]
            self.variants[variant.name] = replace(variant, replacements=replacements)

        return add


class Absent:
    """As a member of a subclass, it takes away the base's member of that name."""

    def __get__(self, instance: object, owner: type | None = None) -> NoReturn:
        raise AttributeError("this variant lacks the member")
