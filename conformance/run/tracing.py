"""Runs a cause's program once more, to see the API calls of its steps and what a reproducer must check."""

from contextlib import suppress

from conformance.files.report import MOST_CALLS, Trace
from conformance.judge import plan
from conformance.judge.restating import check_for
from conformance.run.reproduce import run_before
from conformance.run.results import Finding
from conformance.workers.process import Crash
from conformance.workers.session import Session

MOST_TRACED_STEPS = 12
FLAKY_TRIES = 10


def traced(session: Session, finding: Finding) -> Trace | None:
    """None if the harness cannot see the target's calls, or the failure did not come back."""
    if session.target.is_command or finding.crash:
        return None
    with suppress(Crash):
        for attempt in range(FLAKY_TRIES if finding.flaky else 2):
            # The process as it is will do for most failures, and a new one is expensive.
            if attempt == 1 or finding.before:
                session.restart()
            if trace := _attempt(session, finding):
                return trace
    return None


def _attempt(session: Session, finding: Finding) -> Trace | None:
    planned, binding, wanted = plan(finding.program), finding.binding, finding.violation
    untraced = max(len(planned.requests) - MOST_TRACED_STEPS, 0)
    requests = [
        *planned.requests[:untraced],
        *(each | {"trace": True} for each in planned.requests[untraced:]),
    ]
    run_before(session, finding.before)
    try:
        [observations] = session.start().run([(binding.profile, binding.api, requests)], 2 * session.timeout)
    except Crash:
        session.close()
        raise
    for seen in session.judged(binding, planned, observations).judgement.every_violation:
        if (seen.step, seen.field) == (wanted.step, wanted.field) and (
            seen.is_error or seen.clause == wanted.clause
        ):
            calls = [each.get("apiCalls") for each in observations[untraced:]]
            return Trace(
                calls=[
                    list(map(str, each[-MOST_CALLS:])) if isinstance(each, list) else [] for each in calls
                ],
                stack=str(observations[-1].get("stack") or "") or None,
                check=check_for(planned, observations, seen),
            )
    return None
