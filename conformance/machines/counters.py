"""The state machine of the counters profile."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from conformance.files.programs import Api, Program
from conformance.files.steps import encode_calls
from conformance.generate.calls import DIALECTS, Dialect, Validity, upload_call
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import large_calls
from conformance.machines.base import Machine, action
from refmodel.core.overloads import WEBGL_OVERLOADS
from refmodel.core.steps import Call, Context, Install, Lose, OtherCall, OtherKind, Restore, Step


def is_about_calls(machine: "CountersMachine") -> bool:
    return not machine.repeated


def is_about_events(machine: "CountersMachine") -> bool:
    return bool(machine.repeated)


class CountersMachine(Machine):
    profile = "counters"
    dialect = Dialect("webgl", "plain")
    repeated: Sequence[Call] = ()
    """If there are any, the program repeats them after each event, so only the event can explain a change."""

    def opening(self, choices: Choices) -> list[Step]:
        """Also settles what the later rules choose from."""
        self.dialect = choices.weighted(
            {each: weight for each, weight in DIALECTS.items() if self.target_has(*each.needs)}
        )
        count = choices.number(1, 4) if choices.chance(5) else 0
        self.repeated = [_call(choices, self.dialect, "valid") for _ in range(count)]
        return list(self.repeated)

    @action(60, when=is_about_calls, share=100)
    def call(self, choices: Choices) -> Iterator[Step]:
        yield _call(choices, self.dialect, "valid")

    @action(20, when=is_about_calls)
    def make_a_refused_call(self, choices: Choices) -> Iterator[Step]:
        call = _call(choices, self.dialect, "refused")
        # The same call with a destination goes first, to tell BYTE-11 from a wrong rule.
        yield from (replace(call, unbound=False), call) if call.unbound else (call,)

    @action(10, when=is_about_calls)
    def make_a_malformed_call(self, choices: Choices) -> Iterator[Step]:
        yield _call(choices, self.dialect, "malformed")

    @action(1, when=is_about_calls)
    def make_a_large_call(self, choices: Choices) -> Iterator[Step]:
        yield choices.pick(large_calls(choices, *self.dialect))

    @action(3, when=is_about_calls)
    def make_a_call_that_is_no_upload(self, choices: Choices) -> Iterator[Step]:
        yield OtherCall(choices.pick(get_args(OtherKind)))

    @action(2, when=is_about_events, share=100)
    def install(self, choices: Choices) -> list[Step]:
        context = _context(choices)
        return [Install(context), *self.repeat_on(context)]

    @action(1, when=is_about_events)
    def repeat(self, choices: Choices) -> list[Step]:
        return self.repeat_on(_context(choices))

    @action(4, when=is_about_events)
    def lose_or_restore(self, choices: Choices) -> Iterator[Step]:
        context, is_webgl = _context(choices), self.dialect.api == "webgl"
        is_lost = self.steps.count(Lose(context)) > self.steps.count(Restore(context))
        if is_webgl and self.target_has("context-restore"):
            yield Restore(context) if is_lost else Lose(context)
        elif not is_webgl and not is_lost:
            yield Lose(context)
        yield from self.repeat_on(context)

    def repeat_on(self, context: Context) -> list[Step]:
        return [replace(call, on=context) for call in self.repeated]

    def program(self) -> Program:
        names = (step.call for step in self.steps if isinstance(step, Call))
        apis: Iterator[Api] = ("webgl" if name in WEBGL_OVERLOADS else "webgpu" for name in names)
        return encode_calls(next(apis, self.dialect.api), self.steps)

    def most_rules(self) -> int:
        return 8 if self.repeated else 24 if self.dialect.name == "images" else 120


def _call(choices: Choices, dialect: Dialect, validity: Validity) -> Call:
    call = upload_call(choices, choices.pick(dialect.entry_points), validity, dialect.name)
    return (
        replace(call, keywords=choices.number(1, 7))
        if dialect.name == "plain" and choices.chance(30)
        else call
    )


def _context(choices: Choices) -> Context:
    return "second" if choices.chance(25) else "first"
