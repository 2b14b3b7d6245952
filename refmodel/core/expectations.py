"""What the model says that a step may be seen to do."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, NamedTuple, Protocol

from refmodel.core.observations import AnyField, Observation
from refmodel.core.steps import Step

EVERYTHING = "everything"
"""The subject of an expectation after whose failure nothing more in the program is judged."""
THE_REST = "the rest"
"""The subject of an expectation that any failure would upset, so it is judged only until there is one."""
LONGEST_SHOWN = 300


class Images(NamedTuple):
    """Two RGBA8 pictures of one size."""

    width: int
    expected: bytes
    actual: bytes


class Mismatch(NamedTuple):
    expected: str
    actual: str
    images: Images | None = None
    is_inherited: bool = False
    """It was wrong before this step already, so an earlier step or program is to blame."""
    leaked: tuple[str, ...] = ()
    """Of a leak, as the observation names it."""


@dataclass(frozen=True)
class Condition:
    """A statement about one field. It is plain data, so that vectors can carry it to other languages."""

    field: AnyField
    since: ClassVar[str] = "1.0"
    """A run against an earlier version of SPEC.md leaves it out."""

    def check(self, seen: Observation) -> Mismatch | None:
        return None if self.holds(seen) else Mismatch(self.expected(), show(seen[self.field]))

    def holds(self, seen: Observation) -> bool:
        raise NotImplementedError

    def expected(self) -> str:
        return "a well-formed observation"


class Role(Enum):
    RULE = auto()
    CORRECTION = auto()
    """It closes a gap in the rules of 1.0. Every run applies it, but the vectors of 1.0 stay as they were."""
    EVIDENCE = auto()
    """It holds if what the clause limits could be seen at all. If not, the clause is not observed."""


class Expectation(NamedTuple):
    clause: str
    condition: Condition
    subject: Hashable
    """Once an expectation fails, later ones on its subject would only echo it, and are not judged."""
    needs: str | None = None
    """The capability without which it does not apply."""
    unless: AnyField | None = None
    """It does not apply if the observation has this field set."""
    role: Role = Role.RULE


class Suspect(NamedTuple):
    """An error of the step breaks this clause, if the same program without this key raises none."""

    clause: str
    key: str


class PlannedStep(NamedTuple):
    request: Step
    """The step as a target gets it: with its data spelt out, and enums as numbers."""
    expectations: Sequence[Expectation]
    clause: str
    """The clause that is broken if the step crashes, hangs or throws."""
    may_throw: bool = False
    suspect: Suspect | None = None
    earlier_clause: str | None = None
    """It stands for `clause` under a version of SPEC.md that does not have that one."""


class Oracle(Protocol):
    """Follows one program, a step at a time."""

    needs: set[str]
    """The capabilities without which the steps so far cannot run."""

    def plan(self, index: int, step: Step) -> PlannedStep:
        """Raises InvalidProgram if the step cannot come here."""


def show(value: object) -> str:
    text = json.dumps(
        value, ensure_ascii=False, default=lambda each: each.hex() if type(each) is bytes else vars(each)
    )
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
