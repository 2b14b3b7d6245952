"""Runs a failure's program again: to shrink it, and to see how surely it fails in a fresh process."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import orjson

from conformance.causes.traits import CORNER_CASES, last_traits
from conformance.files.programs import Program
from conformance.judge import InvalidProgram, Plan, plan
from conformance.run.results import Finding, Rate, finding_of
from conformance.run.shrink import OutOfBudget, shrink
from conformance.workers.blame import with_suspects_tried
from conformance.workers.session import Session

MAX_ATTEMPTS = 400
# A target that fails nine times in ten gets through all of these once in twenty tries.
MOST_REPEATS, LEAST_REPEATS, REPEAT_SECONDS = 30, 3, 1.0


def plan_stored(program: Program) -> Plan:
    """A program from a file may hold what the protocol cannot carry, such as a 100-bit number."""
    planned = plan(program)
    for number, request in enumerate(planned.requests, 1):
        try:
            orjson.dumps(request)
        except TypeError as error:
            raise InvalidProgram(f"step {number}: {error}") from error
    return planned


def run_before(session: Session, programs: Sequence[Program]) -> None:
    """For what they leave in the process, so on every binding, as in a run."""
    for planned in map(plan_stored, programs):
        for binding in session.bindings:
            if binding.can_run(planned):
                session.run(binding, planned)


def attempt(
    session: Session, like: Finding, program: Program, before: Sequence[Program] = ()
) -> Finding | None:
    """The program's failure, if it breaks the same clause in the same field."""
    binding, wanted = like.binding, like.violation
    try:
        planned = plan(program)
        if not binding.can_run(planned):
            return None
        run_before(session, before)
    except InvalidProgram:
        return None
    outcome = with_suspects_tried(
        session, binding, session.run(binding, planned, session.search_timeout(like.crash))
    )
    alike = [
        each
        for each in outcome.judgement.every_violation
        if (each.clause, each.field) == (wanted.clause, wanted.field)
        and (wanted.mismatch.is_inherited or not each.mismatch.is_inherited)
    ]
    if not alike:
        return None
    # The last, since an earlier step may fail alike for another cause.
    found = replace(finding_of(binding, outcome, alike[-1]), before=before)
    if found.crash and found.crash.is_hang:
        # It is the run's timeout that the target missed, not the search's shorter one.
        return replace(found, violation=found.violation._replace(mismatch=wanted.mismatch))
    return found


def afresh(session: Session, like: Finding, before: Sequence[Program]) -> Finding | None:
    session.close()
    found = attempt(session, like, like.program, before)
    return found and replace(found, is_confirmed=True)


def shrunk(session: Session, finding: Finding, seconds: float) -> Finding:
    """In the process as it is. It never makes a corner case of a failure that was none."""
    best = attempt(session, finding, finding.program) or finding
    deadline, attempts, corners = time.monotonic() + seconds, 0, last_traits(best.program) & CORNER_CASES

    def smaller(program: Program) -> Program | None:
        nonlocal best, attempts
        attempts += 1
        if attempts > MAX_ATTEMPTS or time.monotonic() > deadline:
            raise OutOfBudget
        found = attempt(session, finding, program)
        if not found or last_traits(found.program) & CORNER_CASES - corners:
            return None
        best = found
        return found.program

    shrink(best.program, smaller)
    return best


def examined(session: Session, finding: Finding, processes: int = 1) -> Finding:
    """Confirmed if a fresh process is sure to fail, and otherwise with the rate at which it did."""
    tries = [list(_repeats(session, finding))]
    count = len(tries[0])
    is_mixed = any(tries[0]) and not all(tries[0])
    tries += [list(_repeats(session, finding, count)) for _ in range(max(processes - 1, is_mixed))]
    patterns = {tuple(map(bool, each)) for each in tries}
    failures = [found for each in tries for found in each if found]
    if len(patterns) > 1 or not failures:
        return replace(next(iter(failures), finding), flaky=Rate(len(failures), count * len(tries)))
    # Two processes would not agree by chance. The runs that passed have prepared the one that fails.
    if not (passes := patterns.pop().index(True)):
        return replace(failures[0], is_confirmed=True)
    prepared = afresh(session, finding, [*finding.before, *[finding.program] * passes])
    return prepared or replace(failures[0], flaky=Rate(len(failures), count * len(tries)))


def _repeats(session: Session, finding: Finding, count: int | None = None) -> Iterator[Finding | None]:
    session.close()
    session.start()
    deadline = time.monotonic() + REPEAT_SECONDS
    for done in range(count or MOST_REPEATS):
        if not count and done >= LEAST_REPEATS and time.monotonic() > deadline:
            break
        found = attempt(session, finding, finding.program, () if done else finding.before)
        yield found and replace(found, before=finding.before)
