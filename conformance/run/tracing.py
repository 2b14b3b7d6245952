"""Runs a cause's program once more, to see the API calls of its steps and what a reproducer must check."""

from contextlib import suppress

from conformance.files.api_calls import most_telling
from conformance.files.harness_messages import CLOSELY
from conformance.files.programs import JsonObject
from conformance.files.report import MOST_CALLS, MOST_LINES, Guilty, Trace
from conformance.judge import plan
from conformance.judge.restating import check_for
from conformance.run.reproduce import run_before
from conformance.run.results import Finding
from conformance.workers.process import Crash
from conformance.workers.session import Session

MOST_TRACED_STEPS = 12
FLAKY_TRIES = 10
LONGEST_MESSAGE = 2000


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
                # A close look may start with a new page, in which nothing is left of earlier programs.
                return trace if finding.before else _looked_at_closely(session, finding, trace)
    return None


def guilty_place(session: Session, finding: Finding) -> str | None:
    """The line of the target's whose call of the API raises the failure's error."""
    trace = traced(session, finding)
    if not (trace and trace.guilty):
        return None
    return trace.guilty.call.partition("  // ")[2] or None


def _attempt(session: Session, finding: Finding) -> Trace | None:
    planned, wanted = plan(finding.program), finding.violation
    run_before(session, finding.before)
    observations = _observed(session, finding, True)
    for seen in session.judged(finding.binding, planned, observations).judgement.every_violation:
        if (seen.step, seen.field) == (wanted.step, wanted.field) and (
            seen.is_error or seen.clause == wanted.clause
        ):
            return Trace(
                calls=[most_telling(each, MOST_CALLS) for each in _texts(observations, "apiCalls")],
                stack=str(observations[-1].get("stack") or "") or None,
                check=check_for(planned, observations, seen),
            )
    return None


def _looked_at_closely(session: Session, finding: Finding, trace: Trace) -> Trace:
    with suppress(Crash):
        observations = _observed(session, finding, CLOSELY)
        lines = [each[:MOST_LINES] for each in _texts(observations, "adapterLines")]
        trace.lines = lines if any(lines) else None
        guilty = observations[-1].get("guilty")
        if finding.violation.is_error and isinstance(guilty, dict):
            call, calls = str(guilty["call"]), _texts(observations, "apiCalls")
            trace.guilty = Guilty(call=call, message=str(guilty["message"])[:LONGEST_MESSAGE].strip())
            trace.calls = [most_telling(each, MOST_CALLS, call) for each in calls]
    return trace


def _observed(session: Session, finding: Finding, trace: bool | str) -> list[JsonObject]:
    requests = plan(finding.program).requests
    requests = [
        *requests[:-MOST_TRACED_STEPS],
        *(each | {"trace": trace} for each in requests[-MOST_TRACED_STEPS:]),
    ]
    [observations] = session.observe([(finding.binding, requests)], 2 * session.timeout)
    return observations


def _texts(observations: list[JsonObject], field: str) -> list[list[str]]:
    values = (each.get(field) for each in observations[-MOST_TRACED_STEPS:])
    return [list(map(str, each)) if isinstance(each, list) else [] for each in values]
