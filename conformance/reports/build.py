"""Records a run's facts as a report. verdict.py draws the conclusions."""

import re
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from conformance import spec
from conformance.generate import corpus_digest
from conformance.reports.verdict import Report, conclude
from conformance.run.certification import Certification, TargetRun
from conformance.run.schedule import Schedule
from conformance.run.tally import Finding


def build_report(certification: Certification, schedule: Schedule) -> Report:
    log, options = certification.log, certification.options
    run = {
        "spec": spec.VERSION,
        "suite": version("gpuconform"),
        "profiles": list(schedule.profiles),
        "only": list(options.clauses),
        "seed": schedule.seed,
        "rounds": log.rounds,
        "corpus": corpus_digest(),
        "programs": log.programs,
        "digest": log.digest,
    }
    targets: list[dict[str, Any]] = []
    for each in certification.runs:
        target = _target(each, run, {other["name"] for other in targets})
        targets.append(target | {"shard": list(options.shard), "complete": certification.is_complete})
    return conclude(targets)


def failure_record(finding: Finding) -> dict[str, Any]:
    mismatch = finding.violation.mismatch
    return {
        "api": finding.binding.api,
        "program": finding.program,
        "field": finding.violation.field,
        "expected": mismatch.expected,
        "actual": mismatch.actual,
        "stderr": finding.stderr,
        "confirmed": finding.is_confirmed,
        **({"images": mismatch.images} if mismatch.images else {}),
    }


def reproducer_path(name: str, clause: str) -> str:
    """Relative to the report. A name that is not fit for a file is told apart by a hash."""
    safe = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[-40:].lstrip("-")
    if safe != name:
        safe = f"{safe}-{sha256(name.encode(errors='replace')).hexdigest()[:4]}".lstrip("-")
    return f"reproducers/{safe}-{clause}.json"


def _target(each: TargetRun, run: dict[str, Any], taken_names: set[str]) -> dict[str, Any]:
    session, tally, target = each.session, each.tally, each.session.target
    name = f"{session.name} ({len(taken_names) + 1})" if session.name in taken_names else session.name
    clauses = {}
    for id, clause in spec.CLAUSES.items():
        if clause.profile not in run["profiles"] or id not in (run["only"] or spec.CLAUSES):
            continue
        result: dict[str, Any] = {"exercised": tally.exercised[id], "failures": tally.failures[id]}
        if finding := each.reproducers.get(id) or next(iter(tally.kept.get(id, ())), None):
            result["failure"] = failure_record(finding)
        if known := each.known.get(id):
            result["known"] = known.reason
            result["stillFails"] = (
                id not in each.stale if known.plan else id in tally.failed_by_fixed_programs
            )
        clauses[id] = result
    return {
        "name": name,
        "target": target.label,
        **({"root": str(target.root)} if target.root else {}),
        "observedBy": "target" if target.is_command else "harness",
        "run": run,
        "bindings": [asdict(binding) for binding in session.bindings if binding.profile in run["profiles"]],
        "calls": tally.calls,
        "problems": sorted(set(tally.problems)),
        "clauses": clauses,
    }
