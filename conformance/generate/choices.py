"""Where a generator's decisions come from.

Hypothesis spends far longer on a draw than a driver does on a call. So for a run it draws one key for each
program, and the generator reads its decisions off a tape that the key expands to. The public strategies draw
each decision by itself, which shrinks better. In both, 0 picks the simplest option.
"""

from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256, shake_128
from itertools import chain, repeat
from typing import Self, TypeVar

Option = TypeVar("Option")

TAPE_BYTES = 8192
# Longer than any constant that Hypothesis borrows from loaded modules, so no import changes the keys.
KEY_BYTES = 51


class Choices:
    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    @classmethod
    def from_tape(cls, tape: bytes) -> Self:
        words = chain(memoryview(tape).cast("H"), repeat(0))
        return cls(lambda bound: next(words) % bound)

    def number(self, least: int, most: int) -> int:
        return least + self.below(most - least + 1)

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.below(len(options))]

    def chance(self, percent: int) -> bool:
        return self.below(100) >= 100 - percent

    def weighted(self, weights: Mapping[Option, int]) -> Option:
        ticket = self.below(sum(weights.values()))
        for option, weight in weights.items():
            ticket -= weight
            if ticket < 0:
                return option
        raise AssertionError(weights)

    def swarm(self, weights: Mapping[Option, int], *always: Option) -> dict[Option, int]:
        """Switches some options off for a whole program, so that the others get long undisturbed runs."""
        return {option: weight for option, weight in weights.items() if option in always or self.chance(65)}


def tapes(seed_text: str, count: int) -> list[bytes]:
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    drawn: list[bytes] = []

    @seed(int.from_bytes(sha256(seed_text.encode()).digest()[:8]))
    @settings(
        max_examples=count + 1,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.binary(min_size=KEY_BYTES, max_size=KEY_BYTES))
    def collect(key: bytes) -> None:
        drawn.append(shake_128(key).digest(TAPE_BYTES))

    collect()
    # The first is all zeros, whatever the seed.
    return drawn[1:]
