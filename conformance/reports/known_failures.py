"""Brings a file of known failures up to date with a report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from conformance.files.known_failures import Entry, write_entries
from conformance.files.report import ClauseResult, Report
from conformance.files.reproducers import program_text
from conformance.files.spec import CLAUSES
from conformance.judge import Plan, plan
from conformance.messages.text import visible
from conformance.reports.wording import mismatch
from conformance.run.known_failures import KnownFailure, entries_for


def write_known_failures(path: Path, report: Report, earlier: Sequence[KnownFailure]) -> list[KnownFailure]:
    """Keeps reasons, and every entry that this run did not judge. Returns the entries that it removed."""
    cases = [
        (target, clause, result, entries.get(clause) if result.known else None)
        for target in report.targets
        for entries in [entries_for(earlier, target.name, target.target)]
        for clause, result in target.clauses.items()
    ]
    outdated = {entry for _, _, result, entry in cases if entry and _is_outdated(entry, result)}
    written, renewed = [entry for entry in earlier if entry not in outdated], set()
    for target, clause, result, entry in cases:
        name, is_unmet = visible(target.name), result.status not in ("passed", "not applicable")
        if entry is None:
            if is_unmet and CLAUSES[clause].level == "MUST" and not target.problems:
                cause = mismatch(result.failure) if result.failure else result.reason or result.status
                written.append(KnownFailure(clause, name, visible(cause), _confirmed_plan(result)))
        elif entry in outdated and (is_unmet or not result.stale):
            reproducer = (not result.stale and entry.plan) or _confirmed_plan(result)
            written.append(replace(entry, target=entry.target or name, plan=reproducer))
            renewed.add(entry)
    write_entries(path, map(_entry, written))
    return [entry for entry in earlier if entry in outdated - renewed]


def _is_outdated(entry: KnownFailure, result: ClauseResult) -> bool:
    return bool(result.stale or (entry.target and not entry.plan and _confirmed_plan(result)))


def _confirmed_plan(result: ClauseResult) -> Plan | None:
    """A program that did not fail in a fresh process would make its entry stale at once."""
    return plan(result.failure.program) if result.failure and result.failure.confirmed else None


def _entry(known: KnownFailure) -> Entry:
    reproducer = program_text(known.plan.program) if known.plan else None
    return Entry(clause=known.clause, target=known.target, reason=known.reason, reproducer=reproducer)
