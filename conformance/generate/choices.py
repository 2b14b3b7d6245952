"""A generator's decisions, which Hypothesis makes. 0 picks the simplest option."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from hashlib import shake_128
from itertools import chain, count
from typing import Self, TypeVar

from hypothesis import strategies as st

Option = TypeVar("Option")

BLOCK_BYTES = 2048
WORDS = 1 << 16


class Choices:
    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    @classmethod
    def from_draws(cls, draw: st.DrawFn) -> Self:
        """Each is a draw of its own, which Hypothesis can shrink."""
        return cls(lambda bound: draw(_below(bound)))

    @classmethod
    def from_bytes(cls, start: bytes) -> Self:
        """Two bytes make a choice. Past their end, the choices follow from a hash of them."""
        blocks = (shake_128(start + b" %d" % index).digest(BLOCK_BYTES) for index in count())
        words = chain.from_iterable(memoryview(block).cast("H") for block in chain([start], blocks))
        return cls(
            lambda bound: (next(words) if bound <= WORDS else next(words) * WORDS + next(words)) % bound
        )

    @classmethod
    def from_seed(cls, seed: str) -> Self:
        """For fixed programs, which no release of Hypothesis may change."""
        blocks = (shake_128(f"{seed} {index}".encode()).digest(4 * BLOCK_BYTES) for index in count())
        words = chain.from_iterable(memoryview(block).cast("H") for block in blocks)
        return cls(lambda bound: next(words) % bound)

    def number(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.below(len(options))]

    def shuffled(self, options: Sequence[Option]) -> list[Option]:
        rest = list(options)
        return [rest.pop(self.below(len(rest))) for _ in options]

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def weighted(self, weights: Mapping[Option, int]) -> Option:
        ticket = self.below(sum(weights.values()))
        for option, weight in weights.items():
            ticket -= weight
            if ticket < 0:
                return option
        raise AssertionError(weights)


@st.composite
def drawn(draw: st.DrawFn, build: Callable[[Choices], Option]) -> Option:
    """A strategy in which Hypothesis makes each of the builder's choices."""
    return build(Choices.from_draws(draw))


@cache
def _below(bound: int) -> st.SearchStrategy[int]:
    return st.integers(0, bound - 1)
