"""What a call comes to, in the terms that the model and a driver share."""

from typing import Any, NamedTuple

from conformance.files.steps import decode_step
from refmodel.calls.byte_rules import count_call
from refmodel.calls.refusals import refusal
from refmodel.core.steps import Call

Record = dict[str, Any]
"""A step, a request or an observation, as JSON."""


class Outcome(NamedTuple):
    is_refused: bool
    changed: int | None = None
    """Bytes, for an accepted call that is read back."""


REFUSED = Outcome(True)
ACCEPTED = Outcome(False)


def call_of(step: Record) -> Call:
    call = decode_step(step)
    assert isinstance(call, Call)
    return call


def modelled(step: Record) -> Outcome:
    if refusal(call_of(step)):
        return REFUSED
    return Outcome(False, count_call(step).payload) if step.get("readBack") else ACCEPTED


def observed(observation: Record) -> Outcome:
    return REFUSED if observation["refused"] else Outcome(False, observation.get("changed"))
