"""Records a run's facts as a report. verdict.py draws the conclusions."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version

from conformance.files import spec
from conformance.files.programs import ProfileName
from conformance.files.report import (
    MAX_IMAGE_LENGTH,
    BindingRecord,
    ClauseResult,
    Failure,
    Images,
    Known,
    Origins,
    Report,
    Run,
    TargetResult,
)
from conformance.generate import corpus_digest
from conformance.reports.verdict import NOT_JUDGED, applies, conclude
from conformance.run.certification import Certification, TargetRun
from conformance.run.known_failures import KnownFailure, entries_for
from conformance.run.results import Finding
from conformance.run.schedule import Schedule


def build_report(
    certification: Certification, schedule: Schedule, required: Sequence[ProfileName] = ()
) -> Report:
    """`required` are the profiles that every target must have."""
    log = certification.log
    run = Run(
        spec=spec.VERSION,
        suite=version("gpuconform"),
        profiles=list(schedule.profiles),
        required=list(required),
        only=list(certification.options.clauses),
        seed=schedule.seed,
        rounds=log.rounds,
        corpus=corpus_digest(),
        programs=log.programs,
        origins=Origins.model_validate(log.origins),
        digest=log.digest,
    )
    return conclude([_target(each, run, certification) for each in certification.runs])


def failure_record(finding: Finding) -> Failure:
    """A picture that is too large for a report is left out."""
    mismatch = finding.violation.mismatch
    images = None
    if (found := mismatch.images) and 2 * len(found.actual) <= MAX_IMAGE_LENGTH:
        images = Images(width=found.width, expected=found.expected.hex(), actual=found.actual.hex())
    return Failure(
        api=finding.binding.api,
        program=finding.program,
        field=finding.violation.field,
        expected=mismatch.expected,
        actual=mismatch.actual,
        stderr=finding.stderr,
        confirmed=finding.is_confirmed,
        images=images,
    )


def _known_record(known: KnownFailure, each: TargetRun) -> Known:
    """Only what no seed changes: the entry's reproducer, or else the fixed programs."""
    if known.plan:
        fails = known.clause not in each.stale
        return Known(reason=known.reason, reproducer=known.plan.program, retried=True, fails=fails)
    return Known(
        reason=known.reason,
        retried=known.clause in each.results.exercised_by_fixed_programs,
        fails=known.clause in each.results.failed_by_fixed_programs,
    )


def _target(each: TargetRun, run: Run, certification: Certification) -> TargetResult:
    """Nothing in it has passed or is certified until `conclude` says so."""
    session, results, target = each.session, each.results, each.session.target
    bindings = [BindingRecord(**asdict(own)) for own in session.bindings if own.profile in run.profiles]
    known_failures = entries_for(certification.options.known, session.name, target.label)
    clauses = {}
    for id, clause in spec.CLAUSES.items():
        if clause.profile not in run.profiles or id not in (run.only or spec.CLAUSES):
            continue
        result = clauses[id] = ClauseResult(
            exercised=results.exercised[id], failures=results.failures[id], status="not exercised"
        )
        if finding := each.reproducers.get(id) or next(iter(results.kept.get(id, ())), None):
            result.failure = failure_record(finding)
        # An entry for every target is not about one to which its clause does not apply.
        if (known := known_failures.get(id)) and (known.target or applies(clause, bindings)):
            result.known, result.stale = _known_record(known, each), False
    return TargetResult(
        name=session.name,
        target=target.label,
        root=str(target.root) if target.root else None,
        adapter=target.environment.get("GPUCONFORM_ADAPTER"),
        observed_by="target" if target.is_command else "harness",
        run=run,
        bindings=bindings,
        calls=results.calls,
        problems=sorted(set(results.problems)),
        clauses=clauses,
        shard=certification.options.shard,
        complete=certification.is_complete,
        verdict=NOT_JUDGED,
        certified=[],
    )
