"""The state machine of the lifetime profile."""

from collections.abc import Iterable, Iterator

from conformance.generate.choices import Choices
from conformance.machines.base import action
from conformance.machines.engine_rules import TARGET
from conformance.machines.transfers import Transfers
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.steps import Close, Collect, DisposeResource, DrawResource, Repeat

FULL_CYCLE_PERCENT = 15
# Such a program needs an engine and a context of its own.
COLLECTED_PERCENT = 20


def can_repeat(machine: "LifetimeMachine") -> bool:
    """A repeat costs as much as a few hundred other steps."""
    return not any(isinstance(step, Repeat) for step in machine.steps)


class LifetimeMachine(Transfers):
    profile = "lifetime"
    _close = Close()

    def opening(self, choices: Choices) -> list[Step]:
        steps = super().opening(choices)
        self._close = Close(collect="collectable" in self.kinds and choices.chance(COLLECTED_PERCENT))
        return steps

    def can_repeat_a_target(self) -> bool:
        return can_repeat(self) and TARGET not in self.resources.by_name and bool(self.fitting_a_target())

    @action(4, when=can_repeat_a_target, needs=["render-targets"])
    def repeat_a_target(self, choices: Choices) -> Iterator[Step]:
        texture = choices.pick(self.fitting_a_target())
        draws = [DrawResource(texture.step.name, TARGET)] if choices.chance(80) else []
        yield _cycle(choices, [self.target_for(choices, texture), *draws, DisposeResource(TARGET)])

    @action(4, when=lambda machine: can_repeat(machine) and machine.free_names)
    def repeat_a_short_life(self, choices: Choices) -> Iterator[Step]:
        creation = self.creation(choices)
        draws = [DrawResource(creation.name)] if choices.chance(80) else []
        yield _cycle(choices, [creation, *draws, DisposeResource(creation.name)])

    @action(3, when=lambda machine: can_repeat(machine) and machine.drawable)
    def repeat_an_update(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.drawable)
        yield _cycle(choices, [self.change(choices, name), DrawResource(name)])

    @action(4, when=lambda machine: can_repeat(machine) and machine.redefinable())
    def repeat_a_redefinition(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.redefinable())
        yield _cycle(
            choices,
            [step for _ in range(2) for step in (self.redefinition(choices, name), DrawResource(name))],
        )

    @action(2, when=lambda machine: can_repeat(machine) and machine.can_lose() and machine.drawable)
    def repeat_a_loss(self, choices: Choices) -> Iterator[Step]:
        yield Repeat([Lose(), Restore(), DrawResource(choices.pick(self.drawable))])

    @action(3, when=lambda machine: machine.drawable and Collect() not in machine.steps)
    def dispose_and_collect(self, choices: Choices) -> Iterator[Step]:
        yield from (DisposeResource(choices.pick(self.drawable)), Collect())

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if isinstance(step, Repeat | Collect | Close):
                self.steps.append(step)
                for each in step.steps if isinstance(step, Repeat) else ():
                    self.apply(each)
            else:
                super().perform([step])

    def closing(self) -> list[Step]:
        return [*super().closing(), self._close]

    def most_rules(self) -> int:
        return 10


def _cycle(choices: Choices, steps: list[Step]) -> Repeat:
    return Repeat(steps, brief=not choices.chance(FULL_CYCLE_PERCENT))
