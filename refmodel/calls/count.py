"""What the byte rules say of one call."""

from dataclasses import dataclass
from typing import Literal

from refmodel.core.arguments import is_whole

Kind = Literal["buffer", "texture"]


@dataclass(frozen=True, slots=True)
class Count:
    bytes: int
    """The model's counted bytes."""
    payload: int
    kind: Kind
    clause: str
    """The clause that decides `bytes`."""
    allowed: frozenset[int] | None
    """Every right count, or None if any whole number ≥ 0 is right."""

    def admits(self, counted: object) -> bool:
        return is_whole(counted) and counted >= 0 and (self.allowed is None or counted in self.allowed)


def exactly(counted: int, payload: int, kind: Kind, clause: str, *also: int) -> Count:
    return Count(counted, payload, kind, clause, frozenset((counted, *also)))


def left_open(counted: int, payload: int, kind: Kind, clause: str = "BYTE-11") -> Count:
    return Count(counted, payload, kind, clause, None)
