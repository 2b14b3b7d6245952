"""Records a run's facts as a report. verdict.py draws the conclusions."""

from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import get_args

from conformance.files.programs import ProfileName
from conformance.files.report import (
    BindingRecord,
    ClauseResult,
    Code,
    Kinds,
    Origins,
    Report,
    Run,
    TargetResult,
)
from conformance.files.spec import is_of_kinds, kinds_for, parts_of
from conformance.files.versions import KINDS_SINCE, clauses_of, includes
from conformance.generate import corpus_digest
from conformance.reports.failures import cause_record, entry_records, failure_of_clause, known_record
from conformance.reports.verdict import NOT_JUDGED, applies, conclude
from conformance.run.certification import Certification
from conformance.run.conclusion import TargetRun
from conformance.run.results import Results
from conformance.run.schedule import Schedule
from conformance.workers.bindings import Binding
from refmodel.core.ladders import Ladder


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
        kinds=list(certification.runs[0].session.target.kinds) or None,
        seed=schedule.seed,
        rounds=log.rounds,
        corpus=corpus_digest(),
        programs=log.programs,
        origins=Origins.model_validate(log.origins),
        digest=log.digest,
    )
    return conclude([_target(each, run, certification) for each in certification.runs])


def _binding_record(binding: Binding, results: Results, version: str) -> BindingRecord:
    lacks = {name: reason for name, reason in binding.lacks.items() if not is_of_kinds(name)}
    record = BindingRecord(profile=binding.profile, api=binding.api, driver=binding.driver, lacks=lacks)
    coverage = results.covered[binding]
    record.programs = coverage.programs
    record.reach = {name: coverage.reach[name] for name in get_args(Ladder) if name in coverage.reach} or None
    record.limits = {str(ladder): limit for ladder, limit in binding.limits.items()} or None
    record.styles = list(binding.styles) or None
    if (names := kinds_for(binding.profile)) and includes(version, KINDS_SINCE):
        together = [name for name in binding.lacks if len(parts_of(name)) > 1]
        covered = coverage.needs
        record.kinds = Kinds(
            covered=[name for name in names if name in covered],
            unexercised=[name for name in names if name not in covered and name not in binding.lacks],
            lacking={name: binding.lacks[name] for name in (*names, *together) if name in binding.lacks},
        )
        record.kinds.failed = [
            name for name in record.kinds.unexercised if name in coverage.needs_of_failures
        ] or None
    return record


def _target(each: TargetRun, run: Run, certification: Certification) -> TargetResult:
    """Nothing in it has passed or is certified until `conclude` says so."""
    session, results, target = each.session, each.results, each.session.target
    bindings = [
        _binding_record(own, results, run.spec) for own in session.bindings if own.profile in run.profiles
    ]
    causes = [*each.causes, *each.undiagnosed()]
    clauses = {}
    for id, clause in clauses_of(run.spec).items():
        if clause.profile not in run.profiles or (run.only and id not in run.only):
            continue
        result = clauses[id] = ClauseResult(
            exercised=results.exercised[id],
            failures=results.failures[id],
            failure=failure_of_clause(causes, id),
            unobserved=results.unobserved.get(id),
            status="not exercised",
        )
        if known := known_record(each, causes, id, is_applicable=applies(clause, bindings)):
            result.known, result.stale = known, False
    provenance = session.provenance
    is_in_a_browser = session.loading and session.loading.language == "javascript"
    changed = [f"{name} changed during the run" for name in sorted(provenance.changed)[:1]]
    return TargetResult(
        name=session.name,
        target=target.label,
        root=str(target.root) if target.root else None,
        adapter=target.environment.get("GPUCONFORM_ADAPTER"),
        browser="firefox" if is_in_a_browser and target.browser == "firefox" else None,
        api=target.api,
        observed_by="target" if target.is_command else "harness",
        date=datetime.now(UTC).date().isoformat(),
        loading=session.loading,
        code=Code.of(provenance.code) if provenance.code else None,
        libraries=dict(sorted(provenance.libraries.items())),
        run=run,
        bindings=bindings,
        calls=results.calls,
        notices=session.notices or None,
        problems=sorted({*results.problems, *changed}),
        clauses=clauses,
        causes=[cause_record(cause) for cause in causes if cause.findings.keys() <= clauses.keys()],
        entries=entry_records(each) or None,
        shard=certification.options.shard,
        complete=certification.is_complete,
        failed_fast=certification.has_failed_fast or None,
        verdict=NOT_JUDGED,
        certified=[],
    )
