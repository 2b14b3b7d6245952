"""Records a run's facts as a report. verdict.py draws the conclusions."""

from collections.abc import Sequence
from importlib.metadata import version

from conformance.files.programs import ProfileName
from conformance.files.report import (
    MAX_IMAGE_LENGTH,
    BindingRecord,
    ClauseResult,
    Failure,
    Images,
    Kinds,
    Known,
    Origins,
    Report,
    Run,
    TargetResult,
)
from conformance.files.spec import KINDS, kinds_for
from conformance.files.versions import KINDS_SINCE, clauses_of, includes
from conformance.generate import corpus_digest
from conformance.reports.verdict import NOT_JUDGED, applies, conclude
from conformance.run.certification import Certification, TargetRun
from conformance.run.known_failures import KnownFailure, entries_for
from conformance.run.results import Finding, Results
from conformance.run.schedule import Schedule
from conformance.workers.session import Binding


def build_report(
    certification: Certification, schedule: Schedule, required: Sequence[ProfileName] = ()
) -> Report:
    """`required` are the profiles that every target must have."""
    log = certification.log
    run = Run(
        spec=certification.options.spec,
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


def _binding_record(binding: Binding, results: Results, version: str) -> BindingRecord:
    lacks = {name: reason for name, reason in binding.lacks.items() if name not in KINDS}
    record = BindingRecord(profile=binding.profile, api=binding.api, driver=binding.driver, lacks=lacks)
    if (names := kinds_for(binding.profile)) and includes(version, KINDS_SINCE):
        covered = results.covered[binding.profile, binding.api]
        record.kinds = Kinds(
            covered=[name for name in names if name in covered],
            unexercised=[name for name in names if name not in covered and name not in binding.lacks],
            lacking={name: binding.lacks[name] for name in names if name in binding.lacks},
        )
    return record


def _target(each: TargetRun, run: Run, certification: Certification) -> TargetResult:
    """Nothing in it has passed or is certified until `conclude` says so."""
    session, results, target = each.session, each.results, each.session.target
    bindings = [
        _binding_record(own, results, run.spec) for own in session.bindings if own.profile in run.profiles
    ]
    known_failures = entries_for(certification.options.known, session.name, target.label)
    clauses = {}
    for id, clause in clauses_of(run.spec).items():
        if clause.profile not in run.profiles or (run.only and id not in run.only):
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
