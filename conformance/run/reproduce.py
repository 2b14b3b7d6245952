"""Turns what failed in a run into a small reproducer that fails in a fresh process."""

import time
from dataclasses import replace

import orjson

from conformance.files.programs import Program
from conformance.judge import InvalidProgram, Plan, plan
from conformance.run.results import Finding, findings
from conformance.run.shrink import OutOfBudget, shrink
from conformance.workers.session import Session

MAX_ATTEMPTS = 400
# When each attempt needs a new process.
MAX_RESTARTS = 12


def plan_stored(program: Program) -> Plan:
    """A program from a file may hold what the protocol cannot carry, such as a 100-bit number."""
    planned = plan(program)
    for number, request in enumerate(planned.requests, 1):
        try:
            orjson.dumps(request)
        except TypeError as error:
            raise InvalidProgram(f"step {number}: {error}") from error
    return planned


def reproduce(session: Session, candidates: list[Finding], seconds: float) -> Finding:
    """If none of the candidates fails in a fresh process, the first is returned unconfirmed."""
    deadline = time.monotonic() + seconds
    first = candidates[0]
    if confirmed := confirm(session, _shrunk(session, first, deadline, restart=False)):
        return confirmed
    # The shrinker leant on what earlier programs left in the process.
    for candidate in candidates:
        if confirmed := confirm(session, candidate):
            return replace(_shrunk(session, confirmed, deadline + seconds, restart=True), is_confirmed=True)
    return first


def confirm(session: Session, finding: Finding) -> Finding | None:
    session.close()
    found = _attempt(session, finding, finding.program)
    return found and replace(found, is_confirmed=True)


def _shrunk(session: Session, finding: Finding, deadline: float, *, restart: bool) -> Finding:
    best, attempts = finding, 0

    def attempt(program: Program) -> Program | None:
        nonlocal best, attempts
        attempts += 1
        if attempts > (MAX_RESTARTS if restart else MAX_ATTEMPTS) or time.monotonic() > deadline:
            raise OutOfBudget
        if restart:
            session.close()
        found = _attempt(session, finding, program)
        best = found or best
        return found.program if found else None

    shrink(finding.program, attempt)
    return best


def _attempt(session: Session, like: Finding, program: Program) -> Finding | None:
    """The program's failure, if it breaks the same clause in the same way."""
    try:
        planned = plan(program)
    except InvalidProgram:
        return None
    if not like.binding.can_run(planned):
        return None
    outcome = session.run(like.binding, planned, session.search_timeout(like.crash))
    found = findings(like.binding, program, outcome).get(like.violation.clause)
    if not found or found.violation.field != like.violation.field:
        return None
    if found.crash and found.crash.is_hang:
        # It is the run's timeout that the target missed, not the search's shorter one.
        return replace(found, violation=found.violation._replace(mismatch=like.violation.mismatch))
    return found
