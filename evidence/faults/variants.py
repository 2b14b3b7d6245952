"""Every variant of the built-in backends: the faults in faulty/, and the right variants in right/.

A Python module declares its variants in its `catalogue`. A JavaScript module exports a function for each,
by name, which returns the members of the target that it replaces. The TOML file beside it has the rest of
each variant's fields, so that listing the variants needs no browser. independent/ has three whole
engines, with their faults.
"""

import importlib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from conformance.files.programs import ProfileName
from evidence.faults.catalogue import (
    INDEPENDENT,
    ROOT,
    Fault,
    IndependentEngine,
    IndependentFault,
    RightVariant,
    Variant,
)

__all__ = ["FAULTS", "RIGHT_VARIANTS", "Fault", "RightVariant", "Variant"]

Kind = TypeVar("Kind", bound=Variant)
INDEPENDENT_ENGINES: list[tuple[str, str, tuple[ProfileName, ...]]] = [
    ("moderngl", "engine.py", ("content", "lifetime")),
    ("chromium", "engine.js", ("content", "lifetime")),
    ("moderngl", "sprites.py", ("picture", "lifetime")),
]


def _load(kind: type[Kind], directory: str) -> Iterator[Kind]:
    for path in sorted(Path(__file__).with_name(directory).iterdir()):
        if path.suffix == ".py":
            module = importlib.import_module(f"evidence.faults.{directory}.{path.stem}")
            yield from module.catalogue.variants.values()
        elif path.suffix == ".toml":
            script = path.with_suffix(".js").relative_to(ROOT).as_posix()
            for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
                yield kind(name=name, module=script, **{"target": "chromium", **fields})


def _independent_faults() -> Iterator[Fault]:
    for name, fields in tomllib.loads((INDEPENDENT / "faults.toml").read_text(encoding="utf-8")).items():
        target, module = ("moderngl", "faults.py") if "member" in fields else ("chromium", "faults.js")
        yield IndependentFault(name=name, target=target, **{"module": module, **fields})


FAULTS = [*_load(Fault, "faulty"), *_independent_faults()]
RIGHT_VARIANTS = [
    *_load(RightVariant, "right"),
    *(
        IndependentEngine(name=f"The independent {module}", target=target, module=module, profiles=profiles)
        for target, module, profiles in INDEPENDENT_ENGINES
    ),
]
