"""Finds the least size, count and age at which an engine's program still fails, by bisection."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

from conformance.files.programs import Program
from conformance.run.rungs import LADDERS, Rung, Step
from conformance.run.shrink import OutOfBudget

# A program with more sizes or regions than this needs their number, and not each of them.
MOST_RUNGS = 20
MOST_WORDS = 4


class Descent:
    """`attempt` gives None for a candidate that no longer fails, and otherwise the part of it that does."""

    def __init__(self, attempt: Callable[[Program], Program | None]) -> None:
        self._attempt = attempt
        self._passed: set[str] = set()

    def descend(self, program: Program) -> Program:
        self._program = program
        with suppress(OutOfBudget):
            for ladder in LADDERS:
                # Each descent changes the program, and with it the later rungs.
                for number in range(MOST_RUNGS):
                    if not (rung := next(islice(ladder(self._program["steps"]), number, None), None)):
                        break
                    self._bisect(rung)
        return self._program

    def needs(self, program: Program) -> list[str]:
        """In words, the heights that the failure was seen to need: with one less, the program passed."""
        rungs = (rung for ladder in LADDERS for rung in islice(ladder(program["steps"]), MOST_RUNGS))
        needed = (rung.words for rung in rungs if rung.words and self._passes_lower(program, rung))
        return list(dict.fromkeys(needed))[:MOST_WORDS]

    def _passes_lower(self, program: Program, rung: Rung) -> bool:
        """A little lower may be the very same steps, as when a size is whole blocks."""
        lower = (rung.lowered(height) for height in range(rung.height - 1, 0, -1))
        steps = next((each for each in islice(lower, 16) if each != program["steps"]), None)
        if steps and repr(steps) not in self._passed:
            with suppress(OutOfBudget):
                return not self._attempt(program | {"steps": steps})
            return False
        return bool(steps)

    def _bisect(self, rung: Rung) -> None:
        """Most failures need no height at all, and most others little, so it climbs before it bisects."""
        passes, fails = 0, rung.height
        while fails - passes > 1:
            height = min(max(4 * passes, 1), (passes + fails) // 2)
            if self._fails(rung.lowered(height)):
                fails = height
            else:
                passes = height

    def _fails(self, steps: list[Step]) -> bool:
        if steps == self._program["steps"]:
            return True
        if steps and repr(steps) not in self._passed:
            if smaller := self._attempt(self._program | {"steps": steps}):
                self._program = smaller
                return True
            self._passed.add(repr(steps))
        return False
