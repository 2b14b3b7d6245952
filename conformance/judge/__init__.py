"""Has the model plan a program, and compares what a target did with the plan. It decides no clause."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from conformance.files.programs import JsonObject, Program
from conformance.files.steps import decode_step, encode_step
from refmodel.core.expectations import PlannedStep
from refmodel.core.ladders import Reach
from refmodel.core.steps import InvalidProgram
from refmodel.profiles import oracle_for, reach_of

__all__ = ["InvalidProgram", "Plan", "plan"]


@dataclass(frozen=True)
class Plan:
    program: Program
    steps: list[PlannedStep]
    needs: frozenset[str]
    """Capabilities without which the program cannot run."""
    reach: Reach
    needs_so_far: list[frozenset[str]]
    """After each step."""

    @cached_property
    def requests(self) -> list[JsonObject]:
        return [encode_step(step.request) for step in self.steps]

    @property
    def exercises(self) -> Counter[str]:
        return Counter(
            clause for step in self.steps for clause in {each.clause for each in step.expectations}
        )


def plan(program: Program) -> Plan:
    """Raises InvalidProgram. Any other error is a bug in the model, and is not hidden."""
    oracle, steps = oracle_for(program["profile"], program.get("api")), []
    needs, needs_so_far = frozenset(oracle.needs), []
    for index, step in enumerate(program["steps"]):
        try:
            steps.append(oracle.plan(index, decode_step(step)))
        except InvalidProgram as error:
            raise InvalidProgram(f"step {index + 1}: {error}") from error
        if needs != oracle.needs:
            needs = frozenset(oracle.needs)
        needs_so_far.append(needs)
    return Plan(program, steps, needs, reach_of(oracle), needs_so_far)
