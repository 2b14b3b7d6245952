"""A run's failures, causes and known failures as the records of a report."""

from collections.abc import Sequence

from conformance.files import report
from conformance.files.report import MAX_IMAGE_LENGTH, MOST_LEAKS, Failure, Flaky, Images, Known, KnownEntry
from conformance.run.conclusion import TargetRun
from conformance.run.diagnosis import Cause
from conformance.run.known_failures import KnownFailure
from conformance.run.results import Finding


def failure_record(finding: Finding) -> Failure:
    """A picture that is too large for a report is left out."""
    mismatch = finding.violation.mismatch
    images = None
    if (found := mismatch.images) and 2 * len(found.actual) <= MAX_IMAGE_LENGTH:
        images = Images(width=found.width, expected=found.expected.hex(), actual=found.actual.hex())
    return Failure(
        api=finding.binding.api,
        before=list(finding.before) or None,
        program=finding.program,
        field=finding.violation.field,
        expected=mismatch.expected,
        actual=mismatch.actual,
        stderr=finding.stderr,
        confirmed=finding.is_confirmed,
        flaky=Flaky(**finding.flaky._asdict()) if finding.flaky else None,
        least=list(finding.least) or None,
        leaked=list(mismatch.leaked[:MOST_LEAKS]) or None,
        images=images,
    )


def cause_record(cause: Cause) -> report.Cause:
    """Its reproducer is named when the report is concluded."""
    return report.Cause(
        clauses=list(cause.findings),
        reproducer="",
        failure=failure_record(cause.finding),
        programs=cause.programs,
        covers=cause.covers or None,
        known=cause.known,
        needs=cause.needs or None,
        trace=cause.trace,
    )


def failure_of_clause(causes: Sequence[Cause], clause: str) -> Failure | None:
    """A new one if there is one, and one that a cause is shown by if there is one."""
    own = [cause for cause in causes if clause in cause.findings]
    best = min(
        own, key=lambda each: (bool(each.known), each.finding.violation.clause != clause), default=None
    )
    return failure_record(best.findings[clause]) if best else None


def entry_records(run: TargetRun) -> list[KnownEntry]:
    tied = (each for each in run.known.entries if each.covers is not None)
    return [KnownEntry(entry=each.entry(), stale=each in run.stale) for each in tied]


def known_record(
    run: TargetRun, causes: Sequence[Cause], clause: str, *, is_applicable: bool
) -> Known | None:
    """How the known failures bear on one clause. None if they do not, or if it also has a new cause."""
    # An entry for every target is not about one to which its clause does not apply.
    entries = [each for each in run.known.entries if each.clause == clause and (each.target or is_applicable)]
    if whole := [each for each in entries if each.covers is None]:
        return _own_record(whole[0], run)
    failing = [cause for cause in causes if clause in cause.findings]
    if any(cause.known is None for cause in failing):
        return None
    stale = [each for each in entries if each in run.stale]
    with_reproducers = stale or [each for each in entries if each.plan]
    if failing and not with_reproducers:
        record = Known(reason="", retried=True, fails=True)
    elif entries:
        record = _own_record((with_reproducers or entries)[0], run)
    else:
        return None
    if failing and not stale:
        record.reason = " ".join(dict.fromkeys(str(cause.known) for cause in failing))
    record.by_cause = True
    return record


def _own_record(known: KnownFailure, run: TargetRun) -> Known:
    """Only what no seed changes: the entry's reproducer, or else the fixed programs."""
    if known.plan:
        return Known(
            reason=known.reason, reproducer=known.plan.program, retried=True, fails=known not in run.stale
        )
    results = run.results
    return Known(
        reason=known.reason,
        retried=known.clause in results.exercised_by_fixed_programs
        and known.clause not in results.unobserved,
        fails=known.clause in results.failed_by_fixed_programs,
    )
