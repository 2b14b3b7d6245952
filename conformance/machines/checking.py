"""Runs a machine's program on the user's target, inside the user's own test."""

import atexit
import inspect
import json
import warnings
from functools import cache, lru_cache
from pathlib import Path

from hypothesis import assume

from conformance.files.programs import Program
from conformance.files.spec import CLAUSES
from conformance.judge import plan
from conformance.judge.compare import Violation, not_observed
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable
from conformance.workers.blame import run_blamed
from conformance.workers.session import Session
from conformance.workers.targets import Target

PASSES_KEPT = 2000


def session_for(
    profile: str, target: str | type | None, command: str | None, root: str | Path | None, timeout: float
) -> Session | None:
    if target and command:
        raise CannotJudge("give the machine a target or a command, not both")
    label = (
        f"{inspect.getfile(target)}:{target.__qualname__}" if isinstance(target, type) else target or command
    )
    if not label:
        return None
    session = _shared_session(label, bool(command), Path(root) if root else None, timeout)
    if not any(binding.profile == profile for binding in session.bindings):
        raise CannotJudge(f"{session.name} has no {profile} profile")
    return session


@cache
def _shared_session(label: str, is_command: bool, root: Path | None, timeout: float) -> Session:
    """A worker takes far longer to start than to run a program, so all examples share one."""
    session = Session(Target(label, is_command, root), timeout)
    atexit.register(session.close)
    session.start()
    return session


def check(session: Session | None, program: Program) -> None:
    """Raises AssertionError if a MUST clause is broken, and warns of a SHOULD."""
    if session is None:
        raise CannotJudge('the machine names no target: subclass it, and set target = "mine.py:Class"')
    _check_once(session, json.dumps(program))


@lru_cache(PASSES_KEPT)
def _check_once(session: Session, program: str) -> None:
    """Shrinking comes upon the same program again and again. A failure is an exception, and is not kept."""
    planned = plan(json.loads(program))
    bindings = [binding for binding in session.bindings if binding.can_run(planned)]
    assume(bindings and planned.steps)
    for binding in bindings:
        outcome = run_blamed(session, binding, planned)
        if outcome.problem:
            raise CannotJudge(f"{session.name}: {outcome.problem}")
        for violation in outcome.judgement.violations.values():
            clause = CLAUSES[violation.clause]
            heading = f"{clause.id} {clause.title} ({session.name}, on {binding.api})"
            if clause.level == "MUST":
                lines = [heading, *_account(outcome.plan.program, violation), *outcome.stderr.splitlines()]
                raise AssertionError("\n".join(map(printable, lines)))
            warnings.warn(printable(heading), stacklevel=1)
        for missing in outcome.judgement.unobserved:
            raise CannotJudge(printable(f"{session.name}: {missing.clause} was {not_observed(missing)}"))


def _account(program: Program, violation: Violation) -> list[str]:
    steps = program["steps"][: violation.step + 1]
    return [
        *(f"  {number:>2}  {json.dumps(step)}" for number, step in enumerate(steps, 1)),
        f"  {violation.field} at step {len(steps)}",
        f"  expected: {violation.mismatch.expected}",
        f"  actual:   {violation.mismatch.actual}",
    ]
