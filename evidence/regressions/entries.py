"""Public bug reports of real engines, and what tells that a run has found one."""

import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from conformance.causes.traits import last_traits
from conformance.files.programs import ProfileName
from conformance.files.report import Cause, Failure
from conformance.judge import plan
from evidence.engines.libraries import Strict

ENTRIES = Path(__file__).with_name("regressions.toml")
PACKAGES = {"three": "three", "pixi": "pixi.js", "babylon": "@babylonjs/core", "playcanvas": "playcanvas"}


class Signature(Strict):
    """The bug, as the reproducer of a cause would show it."""

    profile: ProfileName
    clauses: list[str]
    when: tuple[str, ...] = ()
    """Traits of the last step, as in a known failure."""
    says: str = ""
    """A part of what was seen, or of where a leak was made."""

    def fits(self, failure: Failure) -> bool:
        seen = " ".join([failure.actual, *(failure.leaked or ())])
        return self.says in seen and last_traits(plan(failure.program).program).issuperset(self.when)

    def is_among(self, causes: list[Cause]) -> bool:
        return any(each.clauses[0] in self.clauses and self.fits(each.failure) for each in causes)


class Regression(Strict):
    report: str
    target: str
    faulty: str
    """The last release with the bug."""
    fixed: str
    summary: str
    signature: Signature | None = None
    """It has none if no program can reach the bug."""
    caught: Literal["at once", "after widening"] | None = None
    missed: str | None = None
    """The reason."""

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if bool(self.caught) == bool(self.missed) or (self.caught and not self.signature):
            raise ValueError(f"{self.report} is either caught by a signature, or missed for a reason")
        return self

    @property
    def number(self) -> str:
        return self.report.partition("#")[2]

    @property
    def address(self) -> str:
        return f"https://github.com/{self.report.replace('#', '/issues/')}"


def regressions() -> list[Regression]:
    return [
        Regression.model_validate(each) for each in tomllib.loads(ENTRIES.read_text("utf-8"))["regression"]
    ]
