"""What the planners of all profiles share."""

from collections.abc import Hashable
from hashlib import shake_128
from typing import Any, NamedTuple, Protocol

Program = dict[str, Any]
Step = dict[str, Any]

EVERYTHING = "everything"
"""The subject of a rule after whose failure nothing more in the program is judged."""


class InvalidProgram(ValueError):
    """The program is malformed, or does something whose outcome SPEC.md leaves wholly open."""


class Rule(NamedTuple):
    """`field` of a step's observation passes `test` with `operand`. Plain data, so it can be exported."""

    clause: str
    field: str
    test: str
    operand: Any
    subject: Hashable
    """Once a rule fails, later ones on its subject would only echo it, and are not judged."""


class PlannedStep(NamedTuple):
    request: Step
    """The step as a target gets it: with its data spelt out, and enums as numbers."""
    rules: list[Rule]
    clause: str
    """Is broken if the step crashes, hangs or throws."""
    may_throw: bool = False


class Planner(Protocol):
    needs: set[str]

    def plan(self, index: int, step: Step) -> PlannedStep: ...


def pattern(seed: int, size: int) -> bytes:
    return shake_128(str(seed).encode()).digest(size)


def require(condition: object, message: str) -> None:
    if not condition:
        raise InvalidProgram(message)
