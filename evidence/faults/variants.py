"""Every variant of the built-in backends: the faults in faulty/, and the right variants in right/.

A Python module declares its variants in its `catalogue`. A JavaScript module exports a function for each,
by name, which returns the members of the target that it replaces. The TOML file beside it has the rest of
each variant's fields, so that listing the variants needs no browser.
"""

import importlib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from evidence.faults.catalogue import ROOT, Fault, RightVariant, Variant

__all__ = ["FAULTS", "RIGHT_VARIANTS", "Fault", "RightVariant", "Variant"]

Kind = TypeVar("Kind", bound=Variant)


def _load(kind: type[Kind], directory: str) -> Iterator[Kind]:
    for path in sorted(Path(__file__).with_name(directory).iterdir()):
        if path.suffix == ".py":
            module = importlib.import_module(f"evidence.faults.{directory}.{path.stem}")
            yield from module.catalogue.variants.values()
        elif path.suffix == ".toml":
            script = path.with_suffix(".js").relative_to(ROOT).as_posix()
            for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
                yield kind(name=name, target="chromium", module=script, **fields)


FAULTS = list(_load(Fault, "faulty"))
RIGHT_VARIANTS = list(_load(RightVariant, "right"))
