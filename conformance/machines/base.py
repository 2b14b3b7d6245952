"""What the machines of all profiles share.

An action only chooses steps. The target runs whole programs, because a round trip to a browser costs more
than most steps do: one at the end, and one at each turn that has no steps.

Hypothesis sees one rule, which picks an action. With a rule and a precondition for each action, most of its
attempts to shrink were invalid.
"""

import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from conformance.files.programs import JsonObject, ProfileName, Program
from conformance.files.steps import decode_step, encode_program, encode_step
from conformance.generate.choices import Choices
from conformance.judge.offers import Offer
from conformance.machines.checking import check, session_for
from conformance.workers.session import DEFAULT_TIMEOUT
from refmodel.core.steps import Step

Owner = TypeVar("Owner", bound="Machine")
Precondition = Callable[[Any], object]

USUAL_SHARE = 65
TURNS_PER_RUN = 12


@st.composite
def _steps_from(draw: st.DrawFn, choose: Callable[[Any, Choices], list[Step]]) -> list[JsonObject]:
    """As JSON, so that a failing example reads like a reproducer, and can be pasted into a test."""
    return list(map(encode_step, choose(draw(st.runner()), Choices.from_draws(draw))))


class Machine(RuleBasedStateMachine):
    target: ClassVar[str | type | None] = None
    """What `gpuconform certify` takes as a TARGET, or a class that is defined at the top of a file."""
    command: ClassVar[str | None] = None
    root: ClassVar[str | Path | None] = None
    timeout: ClassVar[float] = DEFAULT_TIMEOUT

    profile: ClassVar[ProfileName]

    def __init__(self) -> None:
        super().__init__()
        self.steps: list[Step] = []
        self._steps_run = 0
        self._session = session_for(self.profile, self.target, self.command, self.root, self.timeout)
        bindings = self._session.bindings if self._session else []
        self.offers = [each.offer for each in bindings if each.profile == self.profile] or [Offer()]
        """A program is drawn so that at least one of these can run it."""
        self._outer_exception = sys.exception()

    @initialize(steps=_steps_from(lambda machine, choices: machine.opening(choices)))
    def begin(self, steps: list[JsonObject]) -> None:
        self.perform(map(decode_step, steps))

    @rule(steps=_steps_from(lambda machine, choices: machine.next_steps_or_none(choices)))
    def act(self, steps: list[JsonObject]) -> None:
        self.perform(map(decode_step, steps))
        if self._session and not steps and len(self.steps) > self._steps_run:
            self._steps_run = len(self.steps)
            check(self._session, self.program())

    @classmethod
    @cache
    def actions(cls) -> list["Action[Any]"]:
        members = (inspect.getattr_static(cls, name) for name in dir(cls))
        return [each for each in members if isinstance(each, Action)]

    def next_steps(self, choices: Choices, actions: Sequence["Action[Any]"]) -> list[Step]:
        weights = {each: each.weight for each in actions}
        # The first choice keeps its meaning when the steps before it change, which the second does not.
        if not (chosen := choices.weighted(weights)).is_possible(self):
            chosen = choices.weighted({each: each.weight for each in actions if each.is_possible(self)})
        return self.follow_up(choices, list(chosen.script(self, choices)))

    def next_steps_or_none(self, choices: Choices) -> list[Step]:
        """None is the simplest, so one choice lets Hypothesis empty a turn, or cut a failure short."""
        return self.next_steps(choices, self.actions()) if choices.below(TURNS_PER_RUN) else []

    def opening(self, choices: Choices) -> list[Step]:
        raise NotImplementedError

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        """Adds what makes the effect of a rule's steps visible."""
        return steps

    def perform(self, steps: Iterable[Step]) -> None:
        self.steps += steps

    def closing(self) -> list[Step]:
        return []

    def finish(self) -> Program:
        self.perform(self.closing())
        return self.program()

    def program(self) -> Program:
        return encode_program(self.profile, self.steps)

    def most_rules(self) -> int:
        """In one program of a run."""
        raise NotImplementedError

    def target_has(self, *capabilities: str) -> bool:
        return any(offer.has(*capabilities) for offer in self.offers)

    def teardown(self) -> None:
        # Hypothesis also comes here from an example that it has abandoned half way.
        if sys.exception() is self._outer_exception:
            self.check(self.finish())

    def check(self, program: Program) -> None:
        check(self._session, program)


@dataclass(frozen=True, eq=False)
class Action(Generic[Owner]):
    """One thing that an application may do next."""

    script: Callable[[Owner, Choices], Iterable[Step]]
    weight: int
    share: int
    when: Precondition | None
    needs: Sequence[str]

    def is_possible(self, machine: Owner) -> bool:
        return bool(self.when is None or self.when(machine)) and machine.target_has(*self.needs)


def action(
    weight: int,
    *,
    when: Precondition | None = None,
    needs: Sequence[str] = (),
    share: int = USUAL_SHARE,
) -> Callable[[Callable[[Owner, Choices], Iterable[Step]]], Action[Owner]]:
    """Makes an action of a method that yields steps, and changes nothing itself.

    It is picked by `weight`. A run switches it on in only `share` percent of its programs, so that the other
    actions get long undisturbed runs in the rest.
    """
    return lambda script: Action(script, weight, share, when, needs)
