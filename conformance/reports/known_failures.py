"""Brings a file of known failures up to date with a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.files.known_failures import write_entries
from conformance.files.report import Cause, Report, TargetResult
from conformance.files.spec import CLAUSES, is_narrowed_by_api
from conformance.judge import plan
from conformance.messages.text import visible
from conformance.reports.causes import causes_of
from conformance.reports.wording import mismatch
from conformance.run.conclusion import TargetRun
from conformance.run.known_failures import KnownFailure, entries_for


def write_known_failures(
    path: Path,
    report: Report,
    runs: Sequence[TargetRun],
    earlier: Sequence[KnownFailure],
    source: Path | None,
) -> list[KnownFailure]:
    """Keeps reasons, and every entry that this run did not judge. Returns those whose reasons are gone.

    `source` is the file that the `earlier` entries were read from.
    """
    judged = [target for target in report.targets if not target.problems]
    own = [(target, entries_for(earlier, target.name, target.target)) for target in judged]
    outdated = {entry for target, entries in own for entry in entries if _is_outdated(entry, target)}
    new = [each for target, entries in own for each in _new_entries(target, entries, outdated)]
    removed = {entry.place for entry in outdated if entry.place is not None}
    write_entries(path, [entry.entry() for entry in new], source, removed, _leaks_to_tie(runs))
    return [old for old in earlier if old in outdated and not any(old.reason in each.reason for each in new)]


def _leaks_to_tie(runs: Sequence[TargetRun]) -> dict[tuple[int, int], list[str]]:
    """A cover that excuses any leak is narrowed to those that it has excused in this run."""
    seen: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for run in runs:
        if run.results.problems or run.session.target.api:
            continue
        for trial in run.results.trials:
            leaks = [violation for violation, _ in trial.violations if violation.leaks]
            for leak, covers in zip(leaks, run.known.covers_of(trial.program, leaks), strict=True):
                for cover, entry in covers:
                    if cover.leaks is None and entry.covers and entry.target and entry.place is not None:
                        seen[entry.place, entry.covers.index(cover)] |= leak.leaks
    return {place: sorted(origins) for place, origins in seen.items()}


def _is_outdated(entry: KnownFailure, target: TargetResult) -> bool:
    """It is stale, or it can now be tied to a cause. One for every target is about others too, and stays."""
    result = target.clauses.get(entry.clause)
    if result is None or is_narrowed_by_api(CLAUSES[entry.clause].profile, target.api):
        return False
    if entry.covers is None:
        return bool(result.known and (result.stale or entry.target))
    if entry.plan:
        return any(each.stale and each.entry == entry.entry() for each in target.entries or ())
    return result.status != "not exercised"


def _new_entries(
    target: TargetResult, entries: Sequence[KnownFailure], outdated: set[KnownFailure]
) -> Iterator[KnownFailure]:
    name, old = visible(target.name), [each for each in entries if each in outdated]
    kept = [each for each in entries if each not in outdated]
    whole = {each.clause for each in kept if each.covers is None}
    for cause in causes_of(target):
        reasons = [
            each.reason
            for id in cause.clauses
            for each in old
            if each.clause == id and _is_about(each, cause)
        ]
        is_binding = any(CLAUSES[id].level == "MUST" for id in cause.clauses)
        if cause.covers and not whole.issuperset(cause.clauses) and (is_binding or reasons):
            failure = cause.failure
            yield KnownFailure(
                cause.clauses[0],
                name,
                " ".join(dict.fromkeys(reasons)) or visible(mismatch(failure)),
                plan(failure.program),
                cause.covers,
                failure.before or (),
                str(failure.flaky) if failure.flaky else None,
            )
    for id, result in target.clauses.items():
        is_listed = id in whole or any(each.clause == id and not each.plan for each in kept)
        if result.status == "not exercised" and CLAUSES[id].level == "MUST" and not is_listed:
            reason = next((each.reason for each in old if each.clause == id), visible(result.reason or ""))
            yield KnownFailure(id, name, reason, None, covers=[])


def _is_about(entry: KnownFailure, cause: Cause) -> bool:
    """A reason is handed on from an entry that covered the cause."""
    covered = (
        mine.is_wider_than(theirs) or mine == theirs
        for mine in entry.covers or ()
        for theirs in cause.covers or ()
    )
    return entry.covers is None or any(covered)
