"""Holds a target's observations against a plan's expectations."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from conformance.judge import Plan
from conformance.judge.reported import Reported
from refmodel.expectations import EVERYTHING, Condition, Mismatch, show
from refmodel.observations import COUNTER_NAMES, COUNTERS, ERROR, Malformed

GL_ERRORS = {
    "0x500": "INVALID_ENUM",
    "0x501": "INVALID_VALUE",
    "0x502": "INVALID_OPERATION",
    "0x505": "OUT_OF_MEMORY",
    "0x506": "INVALID_FRAMEBUFFER_OPERATION",
    "0x9242": "CONTEXT_LOST_WEBGL",
}


class Violation(NamedTuple):
    clause: str
    step: int
    field: str
    mismatch: Mismatch


class Judgement(NamedTuple):
    violations: dict[str, Violation]
    """The first of each clause."""
    exercised: Counter[str]
    calls: int


def judge(plan: Plan, observations: Sequence[Mapping[str, object]], lacks: Collection[str] = ()) -> Judgement:
    violations: dict[str, Violation] = {}
    exercised: list[str] = []
    failed_subjects: set[Hashable] = set()
    calls = 0
    for index, (step, _) in enumerate(zip(plan.steps, observations, strict=True)):
        calls += 1
        seen, clauses = Reported(observations, index), set()
        if not step.may_throw and seen[ERROR] is not None:
            mismatch = Mismatch("no error", _show_error(seen[ERROR]))
            violations.setdefault(step.clause, Violation(step.clause, index, ERROR.name, mismatch))
            exercised.append(step.clause)
            break
        for clause, condition, subject, needs, unless in step.expectations:
            if (
                (failed_subjects and subject in failed_subjects)
                or needs in lacks
                or (unless and seen[unless])
            ):
                continue
            clauses.add(clause)
            if found := _mismatch(condition, seen):
                violations.setdefault(clause, Violation(clause, index, condition.field.name, found))
                failed_subjects.add(subject)
                if subject == EVERYTHING:
                    break
        exercised += clauses
        if EVERYTHING in failed_subjects:
            break
    return Judgement(violations, Counter(exercised), calls)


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
