"""Takes a variant through the whole default run of its profiles, and through the diagnosis that follows."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from conformance.files.known_failures import Cover
from conformance.files.programs import ProfileName
from conformance.judge import plan
from conformance.run.conclusion import TargetRun
from conformance.run.diagnosis import Cause
from conformance.run.known_failures import KnownFailure, KnownFailures
from conformance.run.reproduce import attempt
from conformance.run.results import Trial
from conformance.workers.session import Session
from evidence.faults.catalogue import Fault, Pair
from evidence.faults.trials import (
    ORIGINS,
    diagnose,
    passes_when_right,
    programs_from,
    run_batches,
    run_of,
    session_of,
)


@dataclass
class Single:
    """What is kept of one fault's run. It is plain data, for the journal."""

    name: str
    causes: list[str]
    covers: list[dict[str, object]]
    found_by: list[str]
    """The origins of the programs that failed its clause."""
    reproducers: int
    bad_reproducers: int
    """They did not fail in a fresh process, or did not pass on the right backend."""
    places: list[str]
    """The steps that failed."""


def _places(trial: Trial) -> list[str]:
    return [f"{sha256(trial.text).hexdigest()[:6]} {violation.step}" for violation, _ in trial.violations]


def _whole_run(
    session: Session, profiles: Sequence[ProfileName], clause: str = ""
) -> tuple[TargetRun, list[str]]:
    run, found_by = run_of(session), []
    for profile in profiles:
        for origin in ORIGINS:
            before = run.results.failures[clause]
            run_batches(session, programs_from(session, profile, [origin]), results=run.results)
            found_by += [origin] * (run.results.failures[clause] > before)
    diagnose(run)
    return run, found_by


def run_single(fault: Fault) -> Single:
    with session_of(fault) as session:
        run, found_by = _whole_run(session, [fault.profile], fault.breaks)
    causes = run.causes
    saved = [finding for cause in causes for finding in cause.findings.values()]
    return Single(
        fault.name,
        [" ".join(cause.findings) for cause in causes],
        [cover.document() for cause in causes for cover in cause.covers],
        found_by,
        len(saved),
        sum(not (each.is_confirmed and passes_when_right(fault, each)) for each in saved),
        sorted({place for trial in run.results.trials for place in _places(trial)}),
    )


class Journal:
    """Keeps each fault's result, so that a run can be resumed."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self._singles = {each["name"]: Single(**each) for each in map(json.loads, lines)}

    def single(self, fault: Fault) -> Single:
        if fault.name not in self._singles:
            self._singles[fault.name] = run_single(fault)
            if self._path:
                with self._path.open("a") as file:
                    file.write(json.dumps(asdict(self._singles[fault.name])) + "\n")
        return self._singles[fault.name]


@dataclass
class Double:
    causes: list[str]
    is_told_apart: bool
    is_one_hidden: bool
    """By the known failure that the other alone would be written as."""


def run_pair(pair: Pair, singles: Sequence[Single]) -> Double | None:
    """None unless they are independent: together, each fails a step that the other alone does not."""
    first, second = (set(each.places) for each in singles)
    own_places = [first - second, second - first]
    if not all(own_places):
        return None
    with session_of(pair) as session:
        run, _ = _whole_run(session, list(dict.fromkeys(fault.profile for fault in pair.faults)))
    failed = {place for trial in run.results.trials for place in _places(trial)}
    if not all(failed & places for places in own_places):
        return None
    causes = run.causes
    ones, others = (_causes_of(fault, causes) for fault in pair.faults)
    hidden = (
        _is_hidden(run, places, single) for places, single in zip(own_places, singles[::-1], strict=True)
    )
    return Double(
        [" ".join(each.findings) for each in causes],
        bool(ones and others) and len(ones | others) > 1,
        any(hidden),
    )


def _causes_of(fault: Fault, causes: Sequence[Cause]) -> set[int]:
    """Those whose reproducer fails in just the same way with this fault alone."""
    with session_of(fault) as session:
        session.start()
        return {
            index
            for index, cause in enumerate(causes)
            if any(each.can_run(plan(cause.finding.program)) for each in session.bindings)
            and (found := attempt(session, cause.finding, cause.finding.program))
            and found.violation.mismatch.expected == cause.finding.violation.mismatch.expected
        }


def _is_hidden(run: TargetRun, places: set[str], known: Single) -> bool:
    covers = [Cover.model_validate(each) for each in known.covers]
    excuses = KnownFailures([KnownFailure(covers[0].clause, None, "", None, covers)], run.session)
    for trial in run.results.trials:
        own = [
            each for (each, _), place in zip(trial.violations, _places(trial), strict=True) if place in places
        ]
        if own and not all(excuses(trial.program, own)):
            return False
    return True
