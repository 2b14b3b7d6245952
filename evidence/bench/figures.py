"""A ratio as it is printed."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    ratios: Sequence[float]
    goal: str = ""
    """Such as "≤ 1.5"."""

    def __str__(self) -> str:
        ratio, (relation, _, bound) = median(self.ratios), self.goal.partition(" ")
        is_missed = bound and (ratio < float(bound) if relation == "≥" else ratio > float(bound))
        spread = f"{min(self.ratios):.2f} to {max(self.ratios):.2f} in {len(self.ratios)}" * (
            len(self.ratios) > 1
        )
        return f"{self.name:<66} {ratio:6.2f}×  {spread:<22} {self.goal}{'  missed' if is_missed else ''}"
