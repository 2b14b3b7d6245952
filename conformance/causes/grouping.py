"""Groups failing steps by the rules that predict them, with the steps that passed as the control.

A rule is a set of traits. Its worth is the number of bits that it saves in saying which steps failed. The
failures of one fault share its trigger, so one rule keeps most of what two would save. Those of two faults
share only what any step has, so one rule for both saves little.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import lgamma, log, log2

from conformance.causes.traits import Traits

# What a rule pays for each trait, and a split for its second rule, so that chance earns nothing.
TRAIT_BITS = 6.0
SPLIT_BITS = 6.0
MOST_TRAITS_IN_A_RULE = 3
# A group is split if one rule saves less than this share of what two do.
KEPT_BY_ONE_FAULT = 0.6
NARROWING = 0.9


class Table:
    """Steps, by their traits. A set of steps is an integer with a bit for each, since that is quick."""

    def __init__(self, rows: Sequence[Traits]) -> None:
        self.rows = rows
        having: defaultdict[str, bytearray] = defaultdict(lambda: bytearray(len(rows) // 8 + 1))
        for index, traits in enumerate(rows):
            byte, bit = index >> 3, 1 << (index & 7)
            for trait in traits:
                having[trait][byte] |= bit
        self.having = {trait: int.from_bytes(bits, "little") for trait, bits in sorted(having.items())}

    def with_all(self, traits: Iterable[str], steps: int) -> int:
        for trait in traits:
            steps &= self.having.get(trait, 0)
        return steps


@dataclass(frozen=True, eq=False)
class Group:
    """Steps that failed in one field."""

    table: Table
    failed: tuple[int, ...]
    exposed: int
    """The steps at which that field could have failed."""

    @cached_property
    def common(self) -> Traits:
        return frozenset.intersection(*(self.table.rows[row] for row in self.failed))

    def rarity(self, traits: Traits) -> float:
        """In bits, among the exposed steps."""
        return log2(self.exposed.bit_count() / max(self.table.with_all(traits, self.exposed).bit_count(), 1))

    def worth(self, traits: Iterable[str], failures: int) -> float:
        """Of the best rule that can be made of these, as far as a greedy choice finds it."""
        covered, saved, columns = self.exposed, 0.0, [self.table.having[trait] for trait in traits]
        for _ in range(MOST_TRAITS_IN_A_RULE if columns else 0):
            narrower = min((covered & column for column in columns), key=int.bit_count)
            gain = _bits(covered.bit_count(), failures) - _bits(narrower.bit_count(), failures) - TRAIT_BITS
            if gain <= 0:
                break
            covered, saved = narrower, saved + gain
        return saved

    def telling(self, sure: Traits, doubtful: Traits) -> Traits:
        """Those that narrow the steps down. A doubtful one has to do so by more than chance would."""
        covered, chosen, failures = self.exposed, set[str](), len(self.failed)
        while True:
            steps = covered.bit_count()
            # Of two that are as telling, the shorter reads better.
            counts = sorted(
                ((covered & self.table.having[t]).bit_count(), len(t), t) for t in sure | doubtful
            )
            useful = (
                trait
                for count, _, trait in counts
                if count <= NARROWING * steps
                and (trait in sure or _bits(steps, failures) - _bits(count, failures) > TRAIT_BITS)
            )
            if not (trait := next(useful, None)):
                return frozenset(chosen)
            chosen.add(trait)
            covered &= self.table.having[trait]


def split(group: Group) -> list[Group]:
    """It splits readily, because joining.py has better evidence with which to undo that."""
    everything = (1 << len(group.failed)) - 1
    having = Table([group.table.rows[row] for row in group.failed]).having

    def worth(part: int) -> float:
        return group.worth(
            [trait for trait, steps in having.items() if steps & part == part], part.bit_count()
        )

    apart = {part: worth(part) + worth(everything - part) for part in set(having.values()) - {everything}}
    best = max(sorted(apart), key=apart.__getitem__, default=None)
    if best is None or worth(everything) >= KEPT_BY_ONE_FAULT * (apart[best] - SPLIT_BITS):
        return [group]
    halves = (
        tuple(row for bit, row in enumerate(group.failed) if best >> bit & 1 == side) for side in (1, 0)
    )
    return [part for half in halves for part in split(replace(group, failed=half))]


def _bits(steps: int, failures: int) -> float:
    """To say which of so many steps failed."""
    return (lgamma(steps + 1) - lgamma(failures + 1) - lgamma(steps - failures + 1)) / log(2)
