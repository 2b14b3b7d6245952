"""What follows a target's programs: its known failures are replayed, and the other failures diagnosed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from conformance.causes.symptoms import Sighting
from conformance.files.spec import CLAUSES
from conformance.judge.compare import Violation
from conformance.messages.errors import CannotJudge
from conformance.messages.progress import Progress, counting
from conformance.run.diagnosis import Cause, Diagnosis
from conformance.run.known_failures import KnownFailure, KnownFailures, uncovered_leaks
from conformance.run.lanes import Lanes, lane_of
from conformance.run.reproduce import run_before
from conformance.run.results import Finding, Results, Trial, findings, least_needs
from conformance.run.tracing import traced
from conformance.workers.blame import run_blamed
from conformance.workers.session import Session

# An entry that is written must not be stale in the next process.
PROCESSES_FOR_AN_ENTRY = 3


@dataclass
class TargetRun:
    lanes: Lanes
    known: KnownFailures
    results: Results = field(init=False)
    causes: list[Cause] = field(default_factory=list)
    stale: set[KnownFailure] = field(default_factory=set)
    """Their reproducers pass."""

    def __post_init__(self) -> None:
        self.results = Results(excuses=self.known)

    @property
    def session(self) -> Session:
        return self.lanes.first

    def conclude(
        self, clauses: Collection[str], seconds: float, is_recording: bool, progress: Progress
    ) -> None:
        """Only `clauses` are judged. When `is_recording`, an entry for a whole clause hides no cause."""
        entries = [
            each
            for each in self.known.entries
            if any(
                clause in clauses for clause in (each.clause, *(cover.clause for cover in each.covers or ()))
            )
        ]
        whole = {each.clause: each for each in entries if each.covers is None}
        try:
            # The lanes ran side by side, and which came first must decide nothing.
            self.results.trials.sort(key=lambda trial: lane_of(trial.binding.profile), reverse=True)
            replayed = self._replay_all([each for each in entries if each.plan], is_recording, progress)
            self.stale = {each for each in entries if self.known.can_be_stale(each) and each not in replayed}
            hiding = {} if is_recording else {id: each for id, each in whole.items() if each in replayed}
            by_entry = self._sightings(clauses, hiding)
            processes = PROCESSES_FOR_AN_ENTRY if is_recording else 1
            diagnosis = Diagnosis(self.lanes, self.results.trials, seconds, processes, progress)
            causes = diagnosis.causes(by_entry[None])
        except CannotJudge as error:
            self.results.problems.append(f"it could not go on: {error}")
            return
        for cause in causes:
            if cause.findings.keys() <= whole.keys():
                cause.known = " ".join(dict.fromkeys(whole[clause].reason for clause in cause.findings))
        shown = (each for each in entries if each.covers or each in hiding.values())
        self.causes = [*causes, *self._known_causes(shown, replayed, by_entry, clauses)]

        def trace(session: Session, cause: Cause) -> None:
            cause.trace = traced(session, cause.finding)

        new = [each for each in self.causes if each.known is None]
        with suppress(CannotJudge):
            self.lanes.in_any_lane(counting(trace, progress, "tracing causes:", len(new)), new)

    def first_failure(self, clauses: Collection[str]) -> str | None:
        """The first of these that has failed so as to fail the run."""
        failed = [id for id in list(self.results.unexcused) if id in clauses and CLAUSES[id].level == "MUST"]
        listed = {each.clause for each in self.known.entries if each.covers is None} if failed else ()
        return next((id for id in failed if id not in listed), None)

    def undiagnosed(self) -> Iterator[Cause]:
        """The failed clauses that no cause has, as they were seen. A run that is cut short has no others."""
        for clause, finding in self.results.shortest.items():
            if any(clause in cause.findings for cause in self.causes):
                continue
            trials = self.results.trials
            excuses = {
                excuse for trial in trials for each, excuse in trial.violations if each.clause == clause
            }
            reasons = (
                entry.reason
                for entry in self.known.entries
                if (entry.covers is None and entry.clause == clause)
                or (all(excuses) and any(entry in each for each in excuses))
            )
            yield Cause({clause: finding}, self.results.failures[clause], known=next(reasons, None))

    def _replay_all(
        self, entries: list[KnownFailure], is_recording: bool, progress: Progress
    ) -> dict[KnownFailure, Finding]:
        """Its own reproducer decides whether a known failure is stale, so no seed or shard can."""
        restarted: set[Session] = set()

        def replay(session: Session, known: KnownFailure) -> Finding | None:
            # What the seed's programs left in the process must not decide what is stale.
            if session not in restarted:
                restarted.add(session)
                session.restart()
            return self._replay(session, known, is_recording)

        counted = counting(replay, progress, "replaying known failures:", len(entries))
        replays = self.lanes.in_own_lanes(counted, entries, lambda each: CLAUSES[each.clause].profile)
        return {each: found for each, found in zip(entries, replays, strict=True) if found}

    def _replay(self, session: Session, known: KnownFailure, is_recording: bool) -> Finding | None:
        assert known.plan
        bindings = [binding for binding in session.bindings if binding.can_run(known.plan)]
        # The second time each gets a process of its own, as when the reproducer was confirmed.
        for restart, binding in product((False, True), bindings):
            if restart:
                session.restart()
            run_before(session, known.before)
            outcome = run_blamed(session, binding, known.plan)
            found = findings(binding, outcome).get(known.clause)
            if found and known.is_about(found.violation):
                if is_recording and known.covers is None:
                    self.results.keep(binding, outcome)
                return replace(found, before=known.before)
        return None

    def _sightings(
        self, clauses: Collection[str], hiding: dict[str, KnownFailure]
    ) -> defaultdict[KnownFailure | None, list[Sighting]]:
        """By the entry that excuses them."""
        seen = [
            (Sighting(index, violation if excuses else self._with_new_leaks_only(trial, violation)), excuses)
            for index, trial in enumerate(self.results.trials)
            for violation, excuses in trial.violations
            if violation.clause in clauses
        ]
        with_a_culprit = {
            each.violation.clause for each, _ in seen if not each.violation.mismatch.is_inherited
        }
        by_entry = defaultdict(list)
        for sighting, excuses in seen:
            clause, _, _, mismatch = sighting.violation
            if not (mismatch.is_inherited and clause in with_a_culprit):
                valid = (each for each in self.known.entries if each in excuses and each not in self.stale)
                by_entry[hiding.get(clause) or next(valid, None)].append(sighting)
        return by_entry

    def _with_new_leaks_only(self, trial: Trial, violation: Violation) -> Violation:
        """So that it is not shrunk into a leak that is known."""
        if not violation.leaks:
            return violation
        [covers] = self.known.covers_of(trial.program, [violation])
        return violation.leaking(uncovered_leaks(violation, [cover for cover, _ in covers]))

    def _known_causes(
        self,
        entries: Iterator[KnownFailure],
        replayed: dict[KnownFailure, Finding],
        by_entry: defaultdict[KnownFailure | None, list[Sighting]],
        clauses: Collection[str],
    ) -> Iterator[Cause]:
        """Nothing is shrunk, so a clause other than the entry's own shows a program as it was seen."""
        for entry in entries:
            found = {entry.clause: replayed[entry]} if entry in replayed and entry.clause in clauses else {}
            for index, violation in sorted(by_entry[entry], key=lambda each: each.violation.step):
                if violation.clause not in found:
                    found[violation.clause] = self.results.trials[index].finding(violation)
            if found:
                seen = (self.results.trials[index].finding(violation) for index, violation in by_entry[entry])
                programs, needs = (
                    len({each.trial for each in by_entry[entry]}),
                    least_needs([*found.values(), *seen]),
                )
                yield Cause(found, programs, known=entry.reason, needs=needs)
