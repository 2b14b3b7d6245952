"""Finds the step and the clause that a crash or an error belongs to, by running the program in other ways."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from pydantic import JsonValue

from conformance.files.programs import JsonObject, Program
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge import InvalidProgram, Plan, plan
from conformance.judge.compare import Judgement, Violation
from conformance.workers.bindings import Binding
from conformance.workers.process import Crash
from conformance.workers.session import Outcome, Session


def run_blamed(session: Session, binding: Binding, planned: Plan) -> Outcome:
    outcome = session.run(binding, planned)
    if outcome.crash:
        outcome = locate(session, binding, planned, outcome.crash)
    return with_suspects_tried(session, binding, outcome)


def locate(session: Session, binding: Binding, whole: Plan, crash: Crash) -> Outcome:
    """Bisects for the shortest beginning of the program that crashes or hangs."""
    timeout, shortest, survives = session.search_timeout(crash), whole, 0
    while len(shortest.steps) - survives > 1:
        middle = (survives + len(shortest.steps)) // 2
        beginning = plan(whole.program | {"steps": whole.program["steps"][:middle]})
        if session.run(binding, beginning, timeout).crash:
            shortest = beginning
        else:
            survives = middle
            # What builds up in a process must not make a shorter beginning crash.
            session.restart()
    # The harness disposes of what a program leaves, and that is not the last step's doing.
    for candidate in (shortest, *_with_disposals(shortest.program)):
        if not session.survives_the_steps(binding, candidate, timeout):
            return session.crashed(candidate, crash)
    problem = f"it {crash} while it was being closed after a program of {binding.profile} on {binding.api}"
    return Outcome(shortest, Judgement([], Counter(), 0), crash.stderr, crash, problem)


def has_suspects(outcome: Outcome) -> bool:
    return any(
        each.is_error and outcome.plan.steps[each.step].suspect for each in outcome.judgement.every_violation
    )


def with_suspects_tried(session: Session, binding: Binding, outcome: Outcome) -> Outcome:
    def tried(violation: Violation) -> Violation:
        suspect, program = outcome.plan.steps[violation.step].suspect, outcome.plan.program
        if not (violation.is_error and suspect):
            return violation
        steps = [_without(suspect.key, step) for step in program["steps"][: violation.step + 1]]
        with suppress(InvalidProgram):
            control = session.run(
                binding, plan(program | {"steps": steps}), session.search_timeout(outcome.crash)
            )
            if not any(each.is_error for each in control.judgement.every_violation):
                return violation._replace(clause=suspect.clause)
        return violation

    violations = list(map(tried, outcome.judgement.every_violation))
    return outcome._replace(judgement=outcome.judgement._replace(every_violation=violations))


def _with_disposals(program: Program) -> Iterator[Plan]:
    """Each has one more than the last."""
    key = "name" if program["profile"] in ENGINE_PROFILES else "texture"
    names = dict.fromkeys(str(step[key]) for step in program["steps"] if key in step)
    disposals: list[JsonObject] = [{"op": "dispose", key: name} for name in names]
    disposals.append({"op": "close"})
    for step in disposals:
        with suppress(InvalidProgram):
            longer = plan(program | {"steps": [*program["steps"], step]})
            program = longer.program
            yield longer


def _without(key: str, step: JsonObject) -> JsonObject:
    def pruned(value: JsonValue) -> JsonValue:
        return _without(key, value) if isinstance(value, dict) else value

    return {name: pruned(value) for name, value in step.items() if name != key}
