"""The `lifetime` profile: the LIFE clauses.

The harness counts the storage that an engine has made and not freed, so the model needs no memory totals of
its own. `Resources` only keeps the steps legal, and each clause has one step that puts it to the test.
"""

from dataclasses import replace

from refmodel.core import observations as seen
from refmodel.core.conditions.resources import SettlesInAThird, StopsGrowing
from refmodel.core.conditions.values import Equals, SameAsStep
from refmodel.core.expectations import EVERYTHING, Expectation, PlannedStep
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Lose, Step, require
from refmodel.resources.engine import Resources, bytes_given
from refmodel.resources.requests import DrawRequest, RepeatRequest, TargetRequest
from refmodel.resources.steps import (
    Close,
    Collect,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Idle,
    ReadBack,
    Repeat,
)
from refmodel.resources.textures import EngineTexture

CYCLES = 96
# A loss empties every pool, and takes as long as a hundred other steps.
CYCLES_WITH_A_LOSS = 6
STEADY_CYCLES = 8
LONGEST_CYCLE = 8
# The cycles of a large one fill a pool of 64 MiB before their last third.
SMALL_CYCLE_BYTES, LARGE_CYCLE_BYTES = 64 << 10, 1 << 20
# What a full pool holds varies a little when no two sizes are alike.
SLACK_CYCLES, SLACK_OBJECTS = 2, 4
FRAMES_TO_FREE = 8
SLACK_OTHER_OBJECTS, SLACK_HEAP_BYTES = 3, 512 << 10

NOTHING_IS_LEFT = [
    Expectation("LIFE-2", Equals(seen.LEFT_BYTES, 0), "left"),
    Expectation("LIFE-2", Equals(seen.LEFT_OBJECTS, 0), "left"),
]
NOTHING_IS_FREED_EARLY = Expectation("LIFE-3", Equals(seen.FREED, False), EVERYTHING)
HOST_LETS_GO = Expectation("LIFE-4", Equals(seen.RETAINED, []), "host")
NO_ERROR = Expectation("LIFE-5", Equals(seen.ERROR, None), EVERYTHING)
NO_OTHER_OBJECT_GROWS = Expectation(
    "LIFE-6", SettlesInAThird(seen.OTHER_OBJECTS, SLACK_OTHER_OBJECTS), "growth", "object-counts"
)
HEAP_DOES_NOT_GROW = Expectation(
    "LIFE-7", SettlesInAThird(seen.HEAP_BYTES, SLACK_HEAP_BYTES), "growth", "heap-size"
)
ENGINE_IS_COLLECTED = Expectation("LIFE-8", Equals(seen.RETAINED, []), "host")


class LifetimeOracle:
    def __init__(self) -> None:
        self.resources = Resources()
        self.needs = self.resources.kinds
        self.last_draws: dict[str, int] = {}
        """Of the textures that have not changed since."""
        self.has_disposed = self.has_cycled = self.is_closed = False

    def plan(self, index: int, step: Step) -> PlannedStep:
        require(not self.is_closed, "nothing follows a close")
        if isinstance(step, Repeat | Collect | Close):
            require(not self.resources.is_lost, "the context must be restored first")
        self.resources.reach.climb("steps", index + 1)
        expectations: list[Expectation] = []
        request: Step
        match step:
            case Repeat():
                request, expectations = self._repeat(step)
            case Collect():
                request = Collect(FRAMES_TO_FREE)
                if self.has_disposed:
                    expectations = [HOST_LETS_GO]
            case Close():
                request, expectations, self.is_closed = step, [*NOTHING_IS_LEFT], True
                if step.collect:
                    self.needs.add("collectable")
                    expectations.append(ENGINE_IS_COLLECTED)
            case DrawResource():
                request, expectations = self._draw(index, step)
            case _:
                request = self._apply(step)
        # Drawing with freed storage often raises an error too, so it is looked at first.
        first = [NOTHING_IS_FREED_EARLY] if isinstance(step, DrawResource | Repeat | Collect | Idle) else []
        return PlannedStep(request, [*first, NO_ERROR, *expectations], NO_ERROR.clause, may_throw=True)

    def _apply(self, step: Step) -> Step:
        if isinstance(step, DisposeResource):
            self.has_disposed = True
        elif not isinstance(step, DrawResource | Idle | ReadBack):
            self.last_draws.clear()
        return self.resources.apply(step)

    def _draw(self, index: int, step: DrawResource) -> tuple[Step, list[Expectation]]:
        """It is held against its own last draw, so that a wrong upload is not taken for an early free."""
        request, texture = self._apply(step), self.resources.by_name[step.name]
        if self.resources.is_lost or not (step.read and isinstance(texture, EngineTexture)):
            return request, []
        if step.through or not texture.levels or any(map(texture.is_open, range(len(texture.levels)))):
            return request, []
        last, self.last_draws[step.name] = self.last_draws.get(step.name), index
        if last is None:
            return request, []
        return request, [Expectation("LIFE-3", SameAsStep(seen.VALUES, last), step.name)]

    def _repeat(self, step: Repeat) -> tuple[Step, list[Expectation]]:
        require(1 <= len(step.steps) <= LONGEST_CYCLE, f"a cycle has 1 to {LONGEST_CYCLE} steps")
        first, second = ([_unread(self._apply(each)) for each in step.steps] for _ in range(2))
        require(first == second, "a cycle must end as it began")
        times, size = CYCLES_WITH_A_LOSS if Lose() in step.steps else CYCLES, sum(map(_storage_bytes, first))
        request = RepeatRequest(first, times, STEADY_CYCLES if step.brief else None)
        if step.resizes:
            require(size > LARGE_CYCLE_BYTES, "a cycle of ever new sizes has over 1 MiB")
            cycles = [[_unread(self._apply(_resized(each, n))) for each in step.steps] for n in range(times)]
            request = replace(request, cycles=cycles)
            self.resources.reach.climb("cycle-sizes", times)
        may_grow_once, self.has_cycled = self.has_cycled and size <= SMALL_CYCLE_BYTES, True
        expectations = _cycle_does_not_grow(request, size, may_grow_once=may_grow_once)
        if times == CYCLES and not (step.brief or step.resizes):
            expectations.append(NO_OTHER_OBJECT_GROWS)
            if size <= SMALL_CYCLE_BYTES:
                expectations.append(HEAP_DOES_NOT_GROW)
        return request, expectations


def _cycle_does_not_grow(repeat: RepeatRequest, size: int, *, may_grow_once: bool) -> list[Expectation]:
    slacks = (SLACK_CYCLES * size, SLACK_OBJECTS) if repeat.cycles else (0, 0)
    times, steady = repeat.times, repeat.until_steady or 0
    return [
        Expectation(
            "LIFE-1", StopsGrowing(field, times, times * 2 // 3, slack, steady, may_grow_once), "growth"
        )
        for field, slack in zip((seen.LIVE_BYTES, seen.LIVE_OBJECTS), slacks, strict=True)
    ]


def _unread(request: Step) -> Step:
    return replace(request, reads=None) if isinstance(request, DrawRequest) else request


def _storage_bytes(request: Step) -> int:
    if isinstance(request, TargetRequest):
        return request.width * request.height * BYTES_PER_TEXEL
    return bytes_given(request)


def _resized(step: Step, cycle: int) -> Step:
    """To a size that no other cycle has, with nearly as many bytes."""
    if isinstance(step, DefineTexture | DefineTarget):
        width = step.width + cycle
        return replace(step, width=width, height=step.width * step.height // width)
    if isinstance(step, DefineBuffer):
        return replace(step, length=step.length - 4 * cycle)
    return step
