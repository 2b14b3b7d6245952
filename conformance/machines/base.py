"""What the machines of all profiles share.

A rule only chooses steps. The target runs whole programs, because a round trip to a browser costs more than
most steps do: one when the machine ends, and one whenever Hypothesis picks `run_so_far`.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from conformance.files.programs import JsonObject, ProfileName, Program
from conformance.files.steps import decode_step, encode_program, encode_step
from conformance.generate.choices import Choices, drawn
from conformance.judge.offers import Offer
from conformance.machines.checking import check, session_for
from conformance.workers.session import DEFAULT_TIMEOUT
from refmodel.steps import Step

Owner = TypeVar("Owner", bound="Machine")
Precondition = Callable[[Any], object]

USUAL_SHARE = 65


def _steps_from(choose: Callable[[Any, Choices], list[Step]]) -> st.SearchStrategy[list[JsonObject]]:
    """As JSON, so that a failing example reads like a reproducer, and can be pasted into a test."""
    return st.runner().flatmap(
        lambda machine: drawn(lambda choices: list(map(encode_step, choose(machine, choices))))
    )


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

    @precondition(lambda machine: machine._session)
    @rule()
    def run_so_far(self) -> None:
        """Being the simplest rule, it is also what lets the shrinker cut a failing program short."""
        if len(self.steps) > self._steps_run:
            self._steps_run = len(self.steps)
            check(self._session, self.program())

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
    """A rule, as a machine and a run both apply it."""

    script: Callable[[Owner, Choices], Iterable[Step]]
    weight: int
    share: int
    when: Precondition | None
    needs: Sequence[str]

    def is_possible(self, machine: Owner) -> bool:
        return bool(self.when is None or self.when(machine)) and machine.target_has(*self.needs)

    def choose(self, machine: Owner, choices: Choices) -> list[Step]:
        return machine.follow_up(choices, list(self.script(machine, choices)))


def action(
    weight: int,
    *,
    when: Precondition | None = None,
    needs: Sequence[str] = (),
    share: int = USUAL_SHARE,
) -> Callable[[Callable[[Owner, Choices], Iterable[Step]]], Callable[[Owner, list[JsonObject]], None]]:
    """Makes a Hypothesis rule of a method that yields steps, and changes nothing itself.

    A run switches the rule on in `share` percent of its programs, so that the other rules get long
    undisturbed runs in the rest, and then picks it by `weight`. A machine has Hypothesis's way to do both.
    """

    def decorate(
        script: Callable[[Owner, Choices], Iterable[Step]],
    ) -> Callable[[Owner, list[JsonObject]], None]:
        own = Action(script, weight, share, when, needs)

        def apply(machine: Owner, steps: list[JsonObject]) -> None:
            machine.perform(map(decode_step, steps))

        apply.__name__, apply.__qualname__ = script.__name__, script.__qualname__
        method = precondition(own.is_possible)(rule(steps=_steps_from(own.choose))(apply))
        vars(method)["action"] = own
        return method

    return decorate
