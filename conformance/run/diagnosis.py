"""Turns a run's failures into causes, each with small reproducers that were tried in a fresh process."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from conformance.causes.joining import Specimen, conditions, join
from conformance.causes.projection import as_texture_program
from conformance.causes.symptoms import Judged, Sighting, Symptom, symptoms_of
from conformance.causes.topics import topic_of
from conformance.causes.traits import CORNER_CASES, OF_AN_IMAGE, Traits, last_traits
from conformance.files.known_failures import Cover
from conformance.files.programs import Program
from conformance.files.report import Trace
from conformance.files.spec import CLAUSES
from conformance.judge import InvalidProgram, plan
from conformance.messages.progress import Progress, counting, unshown
from conformance.run.earlier_programs import with_its_history
from conformance.run.lanes import Lanes
from conformance.run.reproduce import afresh, examined, shrunk
from conformance.run.results import Finding, Trial, least_needs
from conformance.run.tracing import guilty_place
from conformance.workers.session import Session

# Shrinking gets as long as the programs took, within these bounds for each symptom.
SHRINK_SECONDS = (1.0, 6.0)


@dataclass
class Cause:
    findings: dict[str, Finding]
    """By clause. The first is the one to show."""
    programs: int
    """How many of the run's failed by it."""
    covers: list[Cover] = field(default_factory=list)
    known: str | None = None
    """The reason, if it is a known failure."""
    needs: list[list[str]] = field(default_factory=list)
    trace: Trace | None = None

    @property
    def finding(self) -> Finding:
        return next(iter(self.findings.values()))


@dataclass
class Diagnosis:
    lanes: Lanes
    trials: Sequence[Trial]
    seconds: float
    processes: int = 1
    """In how many fresh ones a cause must fail alike."""
    progress: Progress = unshown

    def causes(self, sightings: Sequence[Sighting]) -> list[Cause]:
        symptoms = list(self._symptoms(sightings))
        seconds = min(max(self.seconds / max(len(symptoms), 1), SHRINK_SECONDS[0]), SHRINK_SECONDS[1])
        specimens_of = counting(
            partial(self._specimens, seconds=seconds), self.progress, "shrinking failures:", len(symptoms)
        )
        found = self.lanes.in_own_lanes(specimens_of, symptoms, lambda each: each.profile)
        self._shrunk = {specimen: finding for each in found for specimen, finding in each.items()}
        self._leftovers: list[tuple[list[Specimen], Sequence[Program]]] = []
        groups = [sorted(group, key=self._drawback) for group in join(list(self._shrunk))]
        # What is left in a process can fail anything later, so the first failure is traced first.
        groups.sort(key=lambda group: _first_sighting(group).trial)
        examine = counting(self._examine, self.progress, "confirming causes:", len(groups))
        examinations = zip(groups, self.lanes.in_any_lane(examine, groups), strict=True)
        confirmed = [group for group, found in examinations if self._confirm(self.lanes.first, group, found)]
        return self.lanes.in_any_lane(self._cause, confirmed)

    def _symptoms(self, sightings: Sequence[Sighting]) -> Iterator[Symptom]:
        by_trial = defaultdict(list)
        for sighting in sightings:
            by_trial[sighting.trial].append(sighting)
        for profile in dict.fromkeys(self.trials[index].binding.profile for index in by_trial):
            programs: dict[bytes, Judged] = {}
            for index, trial in enumerate(self.trials):
                if trial.binding.profile == profile:
                    judged = programs.get(trial.text) or Judged(trial.program, 0, [])
                    judged.sightings.extend(by_trial.get(index, ()))
                    programs[trial.text] = judged._replace(steps=max(judged.steps, trial.steps_judged))
            yield from symptoms_of(list(programs.values()))

    def _specimens(self, session: Session, symptom: Symptom, seconds: float) -> dict[Specimen, Finding]:
        """Arrays and images take other routes to the GPU, so one error may have a line and a fix in each."""
        specimen, small = self._specimen(session, symptom, seconds)
        of_arrays = symptom.where(OF_AN_IMAGE.isdisjoint)
        of_images = symptom.where(lambda traits: not OF_AN_IMAGE.isdisjoint(traits))
        is_of_an_array = OF_AN_IMAGE.isdisjoint(specimen.traits)
        if not (small.violation.is_error and is_of_an_array and of_arrays and of_images):
            return {specimen: small}
        if not (place := guilty_place(session, small)):
            return {specimen: small}
        twin, twin_small = self._specimen(session, of_images, seconds, keeps=OF_AN_IMAGE)
        if (other_place := guilty_place(session, twin_small)) in (None, place):
            return {specimen: small}
        return {
            replace(specimen, symptom=of_arrays, place=place): small,
            replace(twin, place=other_place): twin_small,
        }

    def _specimen(
        self, session: Session, symptom: Symptom, seconds: float, keeps: Traits = frozenset()
    ) -> tuple[Specimen, Finding]:
        seen = self._finding(symptom.best)
        small = shrunk(session, seen, SHRINK_SECONDS[1] if seen.crash else seconds, keeps)
        traits, beneath = last_traits(small.program), self._texture_fields(session, small.program)
        return Specimen(symptom, traits, small.violation, small.other_fields, beneath), small

    def _texture_fields(self, session: Session, program: Program) -> frozenset[str]:
        if program["profile"] == "cache":
            with suppress(InvalidProgram):
                planned = plan(as_texture_program(program))
                for binding in filter(lambda each: each.can_run(planned), session.bindings):
                    violations = session.run(binding, planned).judgement.every_violation
                    return frozenset(each.field for each in violations)
        return frozenset()

    def _finding(self, sighting: Sighting) -> Finding:
        return self.trials[sighting.trial].finding(sighting.violation)

    def _drawback(self, specimen: Specimen) -> tuple[object, ...]:
        return (
            CLAUSES[specimen.symptom.clause].level != "MUST",
            bool(specimen.traits & CORNER_CASES),
            len(self._shrunk[specimen].program["steps"]),
            topic_of(specimen.symptom.field).rank,
            -len(specimen.symptom.sightings),
        )

    def _examine(self, session: Session, group: list[Specimen]) -> Finding:
        return examined(session, self._shrunk[group[0]], self.processes)

    def _confirm(self, session: Session, group: list[Specimen], found: Finding) -> bool:
        """False if it was what another cause leaves in the process, and has been added to that one."""
        effect, self._shrunk[group[0]] = self._shrunk[group[0]], found
        if found.flaky and found.flaky.failures:
            return True
        for owner, before in self._leftovers if found.flaky else ():
            if traced := afresh(session, effect, before):
                self._shrunk[group[0]] = traced
                owner += group
                return False
        if found.flaky:
            found = self._shrunk[group[0]] = self._traced(session, group) or found
            if found.is_confirmed:
                self._leftovers.append((group, [*found.before, found.program]))
        return True

    def _traced(self, session: Session, specimens: list[Specimen]) -> Finding | None:
        """The first is what is traced, and the others tell how early it began."""
        effect = self._shrunk[specimens[0]]
        alike = [each for each in specimens if each.symptom.clause == effect.violation.clause]
        first = _first_sighting(alike)
        process = self.trials[first.trial].process
        earlier = [trial for trial in self.trials[: first.trial] if trial.process == process]
        # Each is run again on every binding, so it is taken from one.
        bindings = {trial.text: trial.binding for trial in earlier}
        history = [trial.program for trial in earlier if trial.binding is bindings[trial.text]]
        found = with_its_history(session, effect, self._finding(first), history)
        return found and examined(session, replace(found, is_confirmed=False), self.processes)

    def _cause(self, session: Session, group: list[Specimen]) -> Cause:
        main = self._shrunk[group[0]]
        findings = {main.violation.clause: main}
        for specimen in group:
            if (clause := specimen.symptom.clause) not in findings:
                findings[clause] = self._lesser(session, specimen, main)
        covers = [
            Cover(clause=symptom.clause, field=symptom.field, when=sorted(traits), leaks=_leaks_of(symptom))
            for symptom, traits in conditions(group)
        ]
        widest = [each for each in covers if not any(other.is_wider_than(each) for other in covers)]
        sightings = [sighting for each in group for sighting in each.symptom.sightings.values()]
        needs = least_needs([main, *map(self._finding, sightings)])
        covers = list({repr(each): each for each in widest}.values())
        return Cause(findings, len({each.trial for each in sightings}), covers, needs=needs)

    def _lesser(self, session: Session, specimen: Specimen, main: Finding) -> Finding:
        finding = self._shrunk[specimen]
        if finding.is_confirmed:
            return finding
        if main.flaky:
            return examined(session, finding)
        for before in ((), *(before for _, before in self._leftovers)):
            if found := afresh(session, finding, before):
                return found
        return self._traced(session, [specimen]) or examined(session, finding)


def _leaks_of(symptom: Symptom) -> list[str] | None:
    return sorted({leak for each in symptom.sightings.values() for leak in each.violation.leaks}) or None


def _first_sighting(specimens: Sequence[Specimen]) -> Sighting:
    sightings = (sighting for each in specimens for sighting in each.symptom.sightings.values())
    return min(sightings, key=lambda each: (each.trial, each.violation.step))
