"""Judges the model by tests/model. Starting pytest for each mutant would cost ten times the tests."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import pytest  # noqa: F401 (imported once, ahead of the forks)

from evidence.mutation.arena import ROOT, favourites_first

# The oracles of the first four profiles, and their parts. Stored vectors and the fault catalogue test
# these, and both need the whole suite, which is too slow to load for each mutant.
NOT_MUTATED = (
    *("profiles", "core/steps", "core/observations", "core/expectations"),
    *(f"core/conditions/{name}" for name in ("values", "texels", "traffic")),
    *(f"calls/{name}" for name in ("oracle", "requests", "destinations")),
    *(f"frames/{name}" for name in ("oracle", "requests", "scene_builder")),
    *(f"textures/{name}" for name in ("texture_oracle", "named_textures")),
    *(f"textures/cache_{name}" for name in ("oracle", "rules", "blame")),
)


class ModelJudge:
    package = "refmodel"
    trial_seconds = 2

    def __init__(self) -> None:
        paths = (path.relative_to(ROOT) for path in (ROOT / "refmodel").rglob("[a-z]*.py"))
        self.files = sorted(
            {path.as_posix() for path in paths} - {f"refmodel/{name}.py" for name in NOT_MUTATED}
        )
        self._modules = {
            path.stem: compile(path.read_text(), path, "exec")
            for path in sorted((ROOT / "tests" / "model").glob("test_*.py"))
        }

    def prepare(self, file: str) -> None:
        """The tests are compiled already."""

    def trials(self, file: str, favourites: list[str]) -> Iterator[tuple[str, Callable[[], None]]]:
        importlib.import_module(file.removesuffix(".py").replace("/", "."))
        for module in favourites_first(self._modules, [name.partition("::")[0] for name in favourites][::-1]):
            members: dict[str, Any] = {"__name__": module}
            exec(self._modules[module], members)
            tests = {f"{module}::{name}": test for name, test in members.items() if name.startswith("test_")}
            for name in favourites_first(tests, favourites):
                yield name, partial(_run, tests[name])


def _run(test: Callable[..., None]) -> None:
    """These tests take no fixtures: only parameters."""
    cases = [_cases(*mark.args) for mark in getattr(test, "pytestmark", [])]
    for combination in product(*cases):
        test(**{name: value for case in combination for name, value in case.items()})


def _cases(names: str | Sequence[str], rows: Iterable[Any]) -> list[dict[str, object]]:
    return [{names: row} if isinstance(names, str) else dict(zip(names, row, strict=True)) for row in rows]
