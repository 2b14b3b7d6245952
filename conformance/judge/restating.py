"""The check of a standalone reproducer, as JSON: the model's restatement of the condition that failed."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress

from conformance.files.programs import JsonObject
from conformance.judge import Plan
from conformance.judge.compare import Violation
from conformance.judge.reported import Reported
from refmodel.core.observations import ERROR, UNCAUGHT, Malformed
from refmodel.core.restatements import IsOneOf, Restatement, restated

LONGEST_CHECK = 200_000


def check_for(
    plan: Plan, observations: Sequence[Mapping[str, object]], violation: Violation
) -> JsonObject | None:
    """A condition that has no restatement gives what was seen, so that the reproducer can tell it again."""
    seen = Reported(observations, violation.step)
    restatement = _restatement(plan, seen, violation)
    check = {"is": type(restatement).__name__, **vars(restatement)} if restatement else None
    text = json.dumps(
        check or {"is": "WasSeen", "value": seen.raw.get(violation.field)},
        default=lambda each: each.hex() if isinstance(each, bytes) else vars(each),
    )
    # JSON has no infinity, so an open end is null.
    return json.loads(text, parse_constant=lambda _: None) if len(text) <= LONGEST_CHECK else None


def _restatement(plan: Plan, seen: Reported, violation: Violation) -> Restatement | None:
    step = plan.steps[violation.step]
    if violation.field == UNCAUGHT.name or (violation.field == ERROR.name and not step.may_throw):
        return IsOneOf([None])
    for clause, condition, *_ in step.expectations:
        if (clause, condition.field.name) == (violation.clause, violation.field):
            with suppress(Malformed):
                if (mismatch := condition.check(seen)) and mismatch[:2] == violation.mismatch[:2]:
                    return restated(condition, seen, mismatch)
    return None
