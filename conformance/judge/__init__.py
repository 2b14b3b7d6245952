"""Steps the model through a program, and states as rules what each step may be seen to do."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from conformance.judge.cache import CachePlanner
from conformance.judge.counters import CountersPlanner
from conformance.judge.frame import FramePlanner
from conformance.judge.planner import InvalidProgram, PlannedStep, Planner, Program
from conformance.judge.texture import TexturePlanner

__all__ = ["InvalidProgram", "Plan", "plan"]

PLANNERS: dict[str, Callable[[Program], Planner]] = {
    "counters": CountersPlanner,
    "texture": TexturePlanner,
    "cache": CachePlanner,
    "frame": FramePlanner,
}


@dataclass(frozen=True)
class Plan:
    program: Program
    steps: list[PlannedStep]
    needs: frozenset[str]
    """Capabilities without which the program cannot run."""
    exercises: Counter[str]

    @property
    def requests(self) -> list[dict[str, Any]]:
        return [step.request for step in self.steps]


def plan(program: Program) -> Plan:
    steps: list[PlannedStep] = []
    try:
        planner = PLANNERS[program["profile"]](program)
        for index, step in enumerate(program["steps"]):
            steps.append(planner.plan(index, step))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        raise InvalidProgram(f"step {len(steps) + 1}: {cause}") from error
    exercises = Counter(clause for step in steps for clause in {rule.clause for rule in step.rules})
    return Plan(program, steps, frozenset(planner.needs), exercises)
