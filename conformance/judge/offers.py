"""What a binding can be asked to do. Programs are drawn for this, and held to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

from conformance.files.spec import is_of_kinds, parts_of
from refmodel.core.ladders import Ladder


@dataclass(frozen=True)
class Offer:
    """By default it lacks nothing, and has no limit."""

    lacks: frozenset[str] = frozenset()
    limits: frozenset[tuple[Ladder, int]] = frozenset()

    def has(self, *needs: str) -> bool:
        needed = frozenset(needs)
        return needed.isdisjoint(self.lacks) and not any(map(needed.issuperset, self._lacked_together))

    def allows(self, reach: Mapping[Ladder, int]) -> bool:
        return all(reach.get(ladder, 0) <= most for ladder, most in self.limits)

    def up_to(self, ladder: Ladder, wanted: int) -> int:
        return min([wanted, *(most for own, most in self.limits if own == ladder)])

    def without(self, kinds: Iterable[str]) -> "Offer":
        return replace(self, lacks=self.lacks.union(kinds))

    @cached_property
    def digest(self) -> str:
        """Of all that decides which programs are drawn for it."""
        facts = sorted(filter(is_of_kinds, self.lacks)), sorted(self.limits)
        return sha256(repr(facts).encode()).hexdigest()[:12]

    @cached_property
    def _lacked_together(self) -> list[list[str]]:
        return [parts for parts in map(parts_of, self.lacks) if len(parts) > 1]
