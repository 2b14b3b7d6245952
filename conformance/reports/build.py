"""Records a run's facts as a report. verdict.py draws the conclusions."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from conformance.files import spec
from conformance.files.known_failures import KnownFailure, entries_for
from conformance.generate import corpus_digest
from conformance.reports.verdict import Report, applies, conclude
from conformance.run.certification import Certification, TargetRun
from conformance.run.results import Finding
from conformance.run.schedule import Schedule

# In hexadecimal digits: 256×256 texels. A larger picture is left out of the report.
MAX_IMAGE_LENGTH = 256 * 256 * 8


def build_report(certification: Certification, schedule: Schedule, required: Sequence[str] = ()) -> Report:
    """`required` are the profiles that every target must have."""
    log, options = certification.log, certification.options
    run = {
        "spec": spec.VERSION,
        "suite": version("gpuconform"),
        "profiles": list(schedule.profiles),
        "required": list(required),
        "only": list(options.clauses),
        "seed": schedule.seed,
        "rounds": log.rounds,
        "corpus": corpus_digest(),
        "programs": log.programs,
        "digest": log.digest,
    }
    extent = {"shard": list(options.shard), "complete": certification.is_complete}
    return conclude([_target(each, run, options.known) | extent for each in certification.runs])


def failure_record(finding: Finding) -> dict[str, Any]:
    mismatch = finding.violation.mismatch
    images = mismatch.images
    return {
        "api": finding.binding.api,
        "program": finding.program,
        "field": finding.violation.field,
        "expected": mismatch.expected,
        "actual": mismatch.actual,
        "stderr": finding.stderr,
        "confirmed": finding.is_confirmed,
        **({"images": images} if images and len(images["actual"]) <= MAX_IMAGE_LENGTH else {}),
    }


def _known_record(known: KnownFailure, each: TargetRun) -> dict[str, Any]:
    """Only what no seed changes: the entry's reproducer, or else the fixed programs."""
    if known.plan:
        fails = known.clause not in each.stale
        return {"reason": known.reason, "reproducer": known.plan.program, "retried": True, "fails": fails}
    return {
        "reason": known.reason,
        "retried": known.clause in each.results.exercised_by_fixed_programs,
        "fails": known.clause in each.results.failed_by_fixed_programs,
    }


def _target(each: TargetRun, run: dict[str, Any], listed: Sequence[KnownFailure]) -> dict[str, Any]:
    session, results, target = each.session, each.results, each.session.target
    bindings = [asdict(binding) for binding in session.bindings if binding.profile in run["profiles"]]
    known_failures = entries_for(listed, session.name, target.label)
    clauses = {}
    for id, clause in spec.CLAUSES.items():
        if clause.profile not in run["profiles"] or id not in (run["only"] or spec.CLAUSES):
            continue
        result: dict[str, Any] = {"exercised": results.exercised[id], "failures": results.failures[id]}
        if finding := each.reproducers.get(id) or next(iter(results.kept.get(id, ())), None):
            result["failure"] = failure_record(finding)
        # An entry for every target is not about one to which its clause does not apply.
        if (known := known_failures.get(id)) and (known.target or applies(clause, bindings)):
            result["known"] = _known_record(known, each)
        clauses[id] = result
    adapter = target.environment.get("GPUCONFORM_ADAPTER")
    return {
        "name": session.name,
        "target": target.label,
        **({"root": str(target.root)} if target.root else {}),
        **({"adapter": adapter} if adapter else {}),
        "observedBy": "target" if target.is_command else "harness",
        "run": run,
        "bindings": bindings,
        "calls": results.calls,
        "problems": sorted(set(results.problems)),
        "clauses": clauses,
    }
