"""Holds a target's observations against a plan's expectations."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from conformance.judge import Plan
from conformance.judge.reported import Reported
from refmodel.core.expectations import EVERYTHING, THE_REST, Condition, Mismatch, Role, show
from refmodel.core.observations import (
    COUNTER_NAMES,
    COUNTERS,
    ERROR,
    LEAKS_BEHIND,
    UNCAUGHT,
    UNSEEN,
    Malformed,
)

GL_ERRORS = {
    "0x500": "INVALID_ENUM",
    "0x501": "INVALID_VALUE",
    "0x502": "INVALID_OPERATION",
    "0x505": "OUT_OF_MEMORY",
    "0x506": "INVALID_FRAMEBUFFER_OPERATION",
    "0x9242": "CONTEXT_LOST_WEBGL",
}


NO_REPLY = "reply"
"""The field of a violation that is a crash or a hang."""
ERROR_FIELDS = (ERROR.name, UNCAUGHT.name, NO_REPLY)


class Violation(NamedTuple):
    clause: str
    step: int
    field: str
    mismatch: Mismatch

    @property
    def is_error(self) -> bool:
        return self.field in ERROR_FIELDS

    @property
    def leaks(self) -> frozenset[str]:
        """What was left and where it was made, without the line numbers that any edit changes."""
        return frozenset(map(leak_origin, self.mismatch.leaked))

    def leaking(self, leaks: Collection[str]) -> "Violation":
        """With only those of its leaks."""
        own = tuple(each for each in self.mismatch.leaked if leak_origin(each) in leaks)
        return self._replace(mismatch=self.mismatch._replace(leaked=own))


def leak_origin(leaked: str) -> str:
    return leaked.partition(" at ")[0]


class Judgement(NamedTuple):
    every_violation: list[Violation]
    exercised: Counter[str]
    calls: int
    unobserved: Sequence[Violation] = ()
    """The evidence that was missing."""

    @property
    def violations(self) -> dict[str, Violation]:
        """The first of each clause. One that is only inherited gives way to one that is not."""
        first: dict[str, Violation] = {}
        for each in sorted(self.every_violation, key=lambda each: each.mismatch.is_inherited):
            first.setdefault(each.clause, each)
        return first


def judge(plan: Plan, observations: Sequence[Mapping[str, object]], lacks: Collection[str] = ()) -> Judgement:
    violations: list[Violation] = []
    unobserved: list[Violation] = []
    inherited: dict[str, Violation] = {}
    exercised: list[str] = []
    failed_subjects: set[Hashable] = set()
    calls = 0
    for index, (step, _) in enumerate(zip(plan.steps, observations, strict=True)):
        calls += 1
        seen, clauses = Reported(observations, index), set()
        if seen[UNSEEN] is not None:
            mismatch = Mismatch("", str(seen[UNSEEN]))
            own = {step.clause, *(each.clause for each in step.expectations)}
            unobserved += [Violation(clause, index, UNSEEN.name, mismatch) for clause in sorted(own)]
            break
        error = ERROR if not step.may_throw and seen[ERROR] is not None else UNCAUGHT
        if seen[error] is not None:
            mismatch = Mismatch("no error", _show_error(seen[error]))
            violations.append(Violation(step.clause, index, error.name, mismatch))
            exercised.append(step.clause)
            break
        for clause, condition, subject, needs, unless, role in step.expectations:
            if (
                (failed_subjects and subject in failed_subjects)
                or needs in lacks
                or (unless and seen[unless])
            ):
                continue
            if role is not Role.EVIDENCE:
                clauses.add(clause)
            if not (found := _mismatch(condition, seen)):
                continue
            violation = Violation(clause, index, condition.field.name, _with_leaks(found, condition, seen))
            if role is Role.EVIDENCE:
                unobserved.append(violation)
            elif found.is_inherited:
                inherited.setdefault(clause, violation)
            else:
                violations.append(violation)
                failed_subjects |= {subject, THE_REST}
                if subject == EVERYTHING:
                    break
        exercised += clauses
        if EVERYTHING in failed_subjects:
            break
    return Judgement([*violations, *inherited.values()], Counter(exercised), calls, unobserved)


def not_observed(missing: Violation) -> str:
    expected, actual = missing.mismatch[:2]
    if missing.field == UNSEEN.name:
        return f"not observed: {actual:.2000}"
    return (
        f"not observed: the result was right, but `{missing.field}` showed {actual} where it takes "
        f"{expected}, so the target uses a route or a form that the suite cannot follow"
    )


def _with_leaks(mismatch: Mismatch, condition: Condition, seen: Reported) -> Mismatch:
    if condition.field in LEAKS_BEHIND:
        with suppress(Malformed):
            leaked = seen[LEAKS_BEHIND[condition.field]]
            return mismatch._replace(leaked=tuple(leaked or ()))
    return mismatch


def _mismatch(condition: Condition, seen: Reported) -> Mismatch | None:
    try:
        return condition.check(seen)
    except Malformed:
        name = condition.field.name
    if name not in seen.raw:
        return Mismatch(
            "a value", "none was reported" + (f", after {_show_error(seen[ERROR])}" if seen[ERROR] else "")
        )
    counters = seen.raw.get(COUNTERS.name)
    for (own, key), value in zip(
        COUNTER_NAMES.items(), counters if isinstance(counters, list) else (), strict=False
    ):
        if value is None and name in (own, COUNTERS.name):
            return Mismatch(condition.expected(), f'the counters have no number under the key "{key}"')
    return Mismatch(condition.expected(), show(seen.raw[name]))


def _show_error(error: object) -> str:
    text = show(error)
    for number, name in GL_ERRORS.items():
        text = re.sub(rf"(?<=GL error ){number}\b|\bGL_{name}\b", f"{name} ({number})", text)
    return text
