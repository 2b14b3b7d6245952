"""Holds a target's observations against a plan's rules."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from conformance.judge import Plan
from conformance.judge.counters import COUNTER_NAMES
from conformance.judge.planner import EVERYTHING, Rule
from conformance.judge.texel_tests import TEXEL_TESTS
from conformance.judge.traffic_tests import TRAFFIC_TESTS
from conformance.judge.value_tests import VALUE_TESTS, Context, Mismatch, Observation, show

TESTS = VALUE_TESTS | TEXEL_TESTS | TRAFFIC_TESTS
# Their absence is the usual case, so a target need not report them as null.
OPTIONAL_FIELDS = ("error", "skipped")
# A shader that fetches texels filters and wraps by itself, out of the harness's sight.
SAMPLER_FIELDS = ("filter", "minFilter", "wrap", "anisotropy", "samples")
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


def judge(plan: Plan, observations: Sequence[Observation], lacks: Collection[str] = ()) -> Judgement:
    violations: dict[str, Violation] = {}
    exercised: list[str] = []
    spoilt: set[Hashable] = set()
    calls = 0
    for index, (step, observation) in enumerate(zip(plan.steps, observations, strict=True)):
        calls += 1
        if not step.may_throw and observation.get("error") is not None:
            mismatch = Mismatch("no error", _show_error(observation["error"]))
            violations.setdefault(step.clause, Violation(step.clause, index, "error", mismatch))
            exercised.append(step.clause)
            break
        context, clauses = Context(observation, observations), set()
        rules = step.rules
        if observation.get("bindsNoSampler"):
            rules = [rule for rule in rules if rule.field not in SAMPLER_FIELDS]
        for rule in rules:
            clause, field, test, operand, subject = rule
            if (spoilt and subject in spoilt) or (lacks and capability_of(rule) in lacks):
                continue
            clauses.add(clause)
            # Most rules are of this kind and hold, so they are spared a call.
            if (
                test == "equals"
                and type(actual := observation.get(field, rule)) is type(operand)
                and actual == operand
            ):
                continue
            if found := _mismatch(rule, context):
                violations.setdefault(clause, Violation(clause, index, field, found))
                spoilt.add(subject)
                if subject == EVERYTHING:
                    break
        exercised += clauses
        if EVERYTHING in spoilt:
            break
    return Judgement(violations, Counter(exercised), calls)


def capability_of(rule: Rule) -> str | None:
    """The capability without which this rule does not apply."""
    return (
        "regional-updates"
        if rule.clause == "CACHE-5" or (rule.clause, rule.field) == ("FRAME-1", "uploads")
        else None
    )


def _mismatch(rule: Rule, context: Context) -> Mismatch | None:
    if rule.field not in context.observation and rule.field not in OPTIONAL_FIELDS:
        error = context.observation.get("error")
        return Mismatch("a value", "none was reported" + (f", after {_show_error(error)}" if error else ""))
    actual = context.observation.get(rule.field)
    try:
        found = TESTS[rule.test](actual, rule.operand, context)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        found = Mismatch("a well-formed observation", show(actual))
    if found and (name := _absent_counter(rule.field, context.observation)):
        return found._replace(actual=f'the counters have no number under the key "{name}"')
    return found


def _absent_counter(field: str, observation: Observation) -> str | None:
    counters = observation.get("counters")
    values = zip(COUNTER_NAMES.items(), counters if isinstance(counters, list) else (), strict=False)
    return next((name for (own, name), value in values if value is None and field in (own, "counters")), None)


def _show_error(error: object) -> str:
    text = show(error)
    for number, name in GL_ERRORS.items():
        text = re.sub(rf"(?<=GL error ){number}\b|\bGL_{name}\b", f"{name} ({number})", text)
    return text
