"""Runs a failure's program again: to shrink it, and to see how surely it fails in a fresh process."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import orjson

from conformance.causes.traits import CORNER_CASES, Traits, last_traits
from conformance.files.programs import Program
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge import InvalidProgram, Plan, plan
from conformance.run.least import Descent
from conformance.run.results import Finding, Rate, finding_of
from conformance.run.shrink import OutOfBudget, shrink
from conformance.workers.blame import with_suspects_tried
from conformance.workers.session import Session

MAX_ATTEMPTS = 400
DESCENT_SECONDS = 20
# What is still long after the descent has to be tried without each of its steps.
SECONDS_A_STEP = 0.2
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
        if like.crash:
            # The attempts that survived may have brought the process nearer to the crash.
            session.restart()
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
        and not (wanted.leaks and wanted.leaks.isdisjoint(each.leaks))
    ]
    if not alike:
        return None
    # The last, since an earlier step may fail alike for another cause.
    violation = alike[-1].leaking(wanted.leaks) if wanted.leaks else alike[-1]
    found = replace(finding_of(binding, outcome, violation), before=before)
    if found.program == like.program:
        found = replace(found, least=like.least)
    if found.crash and found.crash.is_hang:
        # It is the run's timeout that the target missed, not the search's shorter one.
        return replace(found, violation=found.violation._replace(mismatch=wanted.mismatch))
    return found


def afresh(session: Session, like: Finding, before: Sequence[Program]) -> Finding | None:
    session.restart()
    found = attempt(session, like, like.program, before)
    return found and replace(found, is_confirmed=True)


def shrunk(session: Session, finding: Finding, seconds: float, keeps: Traits = frozenset()) -> Finding:
    """In the process as it is. It keeps those traits, and makes no corner case of a failure that was none."""
    search = _Search(session, finding, keeps)
    descent = Descent(search.smaller)
    # A height is found in a few dozen attempts, however long they take. A crash costs a process each time.
    has_ladders = finding.program["profile"] in ENGINE_PROFILES and search.has_failed_again
    descent_seconds = seconds if finding.crash else DESCENT_SECONDS
    if has_ladders:
        search.allow(descent_seconds)
        steps = descent.descend(search.best.program)["steps"]
        seconds = max(seconds, min(len(steps) * SECONDS_A_STEP, descent_seconds))
    search.allow(seconds)
    shrink(search.best.program, search.smaller)
    if not has_ladders:
        return search.best
    search.allow(descent_seconds / 2)
    least = descent.descend(search.best.program)
    search.allow(descent_seconds / 2)
    found = search.best
    words = descent.needs(least)
    return replace(found, least=words)


class _Search:
    def __init__(self, session: Session, finding: Finding, keeps: Traits) -> None:
        self._session, self._like = session, finding
        again = attempt(session, finding, finding.program)
        self.best, self.has_failed_again = again or finding, bool(again)
        traits = last_traits(self.best.program)
        self._corners, self._kept = traits & CORNER_CASES, traits & keeps

    def allow(self, seconds: float) -> None:
        self._deadline, self._attempts = time.monotonic() + seconds, 0

    def smaller(self, program: Program) -> Program | None:
        self._attempts += 1
        if self._attempts > MAX_ATTEMPTS or time.monotonic() > self._deadline:
            raise OutOfBudget
        found = attempt(self._session, self._like, program)
        if not found:
            return None
        traits = last_traits(found.program)
        if traits & CORNER_CASES - self._corners or not self._kept <= traits:
            return None
        self.best = found
        return found.program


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
    session.restart()
    session.start()
    deadline = time.monotonic() + REPEAT_SECONDS
    for done in range(count or MOST_REPEATS):
        if not count and done >= LEAST_REPEATS and time.monotonic() > deadline:
            break
        found = attempt(session, finding, finding.program, () if done else finding.before)
        yield found and replace(found, before=finding.before)
