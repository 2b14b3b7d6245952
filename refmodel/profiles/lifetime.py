"""The `lifetime` profile: the LIFE clauses."""

from dataclasses import replace

from refmodel import observations as seen
from refmodel.conditions.resources import StopsGrowing
from refmodel.conditions.values import Equals, SameAsStep
from refmodel.engine_requests import DrawRequest
from refmodel.engine_resources import Resources
from refmodel.engine_steps import Close, Collect, DisposeResource, Draw, Repeat
from refmodel.engine_textures import EngineTexture
from refmodel.expectations import EVERYTHING, Expectation, PlannedStep
from refmodel.steps import Lose, Step, require

CYCLES = 96
# A loss empties every pool, and takes as long as a hundred other steps.
CYCLES_WITH_A_LOSS = 6
LONGEST_CYCLE = 8
FRAMES_TO_FREE = 8

NOTHING_FREED = Expectation("LIFE-3", Equals(seen.FREED, False), EVERYTHING)
NO_ERROR = Expectation("LIFE-5", Equals(seen.ERROR, None), EVERYTHING)


class LifetimeOracle:
    def __init__(self) -> None:
        self.resources = Resources()
        self.needs = self.resources.kinds
        self.last_draws: dict[str, int] = {}
        """Of the textures that have not changed since."""
        self.has_disposed = self.is_closed = False

    def plan(self, index: int, step: Step) -> PlannedStep:
        require(not self.is_closed, "nothing follows a close")
        if isinstance(step, Repeat | Collect | Close):
            require(not self.resources.is_lost, "the context must be restored first")
        expectations: list[Expectation] = []
        request: Step
        match step:
            case Repeat():
                request, expectations = self._repeat(step)
            case Collect():
                request = Collect(FRAMES_TO_FREE)
                expectations = [Expectation("LIFE-4", Equals(seen.RETAINED, []), "host")] * self.has_disposed
            case Close():
                request, self.is_closed = step, True
                left = (seen.LEFT_BYTES, seen.LEFT_OBJECTS)
                expectations = [Expectation("LIFE-2", Equals(field, 0), "left") for field in left]
            case _:
                request = self._apply(step)
        if isinstance(step, Draw):
            expectations = self._unchanged(index, step)
        # Drawing with freed storage often raises an error too, so it is looked at first.
        first = [NOTHING_FREED] if isinstance(step, Draw | Repeat | Collect) else []
        return PlannedStep(request, [*first, NO_ERROR, *expectations], "LIFE-5", may_throw=True)

    def _apply(self, step: Step) -> Step:
        if isinstance(step, DisposeResource):
            self.has_disposed = True
        elif not isinstance(step, Draw):
            self.last_draws.clear()
        return self.resources.apply(step)

    def _unchanged(self, index: int, step: Draw) -> list[Expectation]:
        """It is held against its own last draw, so that a wrong upload is not taken for an early free."""
        texture = self.resources.by_name[step.name]
        if step.through or not isinstance(texture, EngineTexture):
            return []
        if not texture.levels or any(None in level for level in texture.levels):
            return []
        last, self.last_draws[step.name] = self.last_draws.get(step.name), index
        return [] if last is None else [Expectation("LIFE-3", SameAsStep(seen.VALUES, last), step.name)]

    def _repeat(self, step: Repeat) -> tuple[Step, list[Expectation]]:
        require(1 <= len(step.steps) <= LONGEST_CYCLE, f"a cycle has 1 to {LONGEST_CYCLE} steps")
        first, second = (list(map(self._apply, step.steps)) for _ in range(2))
        require(first == second, "a cycle must end as it began")
        requests = [replace(each, reads=None) if isinstance(each, DrawRequest) else each for each in first]
        cycles = CYCLES_WITH_A_LOSS if Lose() in step.steps else CYCLES
        growth = [
            StopsGrowing(field, cycles, cycles * 2 // 3) for field in (seen.LIVE_BYTES, seen.LIVE_OBJECTS)
        ]
        return Repeat(requests, cycles), [Expectation("LIFE-1", each, "growth") for each in growth]
