"""Reruns a report's programs, and finds where the report and the rerun part."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from conformance.files.report import (
    BindingRecord,
    Known,
    Report,
    Run,
    TargetResult,
)
from conformance.files.spec import CLAUSES, VERSION
from conformance.files.versions import VERSIONS
from conformance.judge.offers import Offer
from conformance.messages.errors import CannotJudge
from conformance.messages.progress import Progress
from conformance.reports.build import build_report
from conformance.reports.compare import target_changes
from conformance.reports.programs import RecordedPrograms
from conformance.reports.verdict import conclude, lacks_of
from conformance.reports.wording import drivers, origins
from conformance.run.certification import Certification, Options
from conformance.run.known_failures import KnownFailure, known_failure
from conformance.run.reproduce import plan_stored
from conformance.run.schedule import Batch, Offers, ProgramLog, Schedule, digest_of, log_name
from conformance.workers.bindings import Binding
from conformance.workers.targets import Target
from refmodel.core.ladders import Ladder

MAX_REDRAWN_ROUNDS = 200


def contradictions(report: Report) -> list[str]:
    """The totals that do not follow from the report's own targets."""
    derived = conclude(deepcopy(report.targets))
    return [
        f"its {key} is {getattr(report, key)}, but its targets give {getattr(derived, key)}"
        for key in ("verdict", "complete", "calls", "profiles")
        if getattr(report, key) != getattr(derived, key)
    ]


def rerun(
    report: Report,
    old: TargetResult,
    target: Target,
    directory: Path,
    timeout: float,
    progress: Progress,
) -> TargetResult:
    run = old.run
    schedule = Schedule(tuple(run.profiles), run.seed, run.rounds)
    known = [
        _entry(id, target, result.known)
        for id, result in old.clauses.items()
        if result.known and not result.known.by_cause
    ]
    known += [replace(known_failure(each.entry), target=None) for each in old.entries or ()]
    version = run.spec if run.spec in VERSIONS else VERSION
    options = Options(
        shard=old.shard,
        timeout=timeout,
        clauses=tuple(run.only),
        known=known,
        spec=version,
        offer_digest=partial(_recorded_digest, old),
    )
    batches = _same_programs(run, schedule, partial(_recorded_offers, report, run), directory)
    certification = Certification([replace(target, kinds=tuple(run.kinds or ()))], options, ProgramLog())
    certification.run(lambda _: batches, progress)
    if not certification.is_complete:
        raise KeyboardInterrupt
    return build_report(certification, schedule, run.required).targets[0]


def refutations(
    old: TargetResult, target: Target, directory: Path, timeout: float, progress: Progress
) -> list[str]:
    """Anybody can write a record, so a certificate must also pass the suite's own programs."""
    run, record = old.run, directory / log_name(old.run.digest)
    # Without a record, the programs were drawn from the seed.
    if not old.certified or not record.exists():
        return []
    recorded, schedule = set(map(_digest, RecordedPrograms(record))), Schedule(tuple(old.certified), run.seed)
    options = Options(timeout=timeout, spec=run.spec if run.spec in VERSIONS else VERSION, fails_fast=True)
    certification = Certification([replace(target, kinds=tuple(run.kinds or ()))], options, ProgramLog())
    certification.run(
        lambda offers: (each for each in schedule.batches(offers) if _digest(each) not in recorded), progress
    )
    [own] = certification.runs
    if not (certification.is_complete or certification.has_failed_fast):
        raise KeyboardInterrupt
    failed = [id for id in own.results.failures if CLAUSES[id].level == "MUST"]
    doubts = [*own.results.problems, *(f"{id} was {why}" for id, why in own.results.unobserved.items())]
    if doubts and not failed:
        raise CannotJudge(f"{old.name}: {doubts[0]}")
    return [f"{old.name} {id}: it fails a program of the suite that the record lacks" for id in failed]


def _digest(batch: Batch) -> str:
    return digest_of([batch])


def differences(old: TargetResult, new: TargetResult) -> list[str]:
    """What keeps the old record from holding."""
    claims: dict[str, tuple[object, object]] = {
        "verdict": (old.verdict, new.verdict),
        "observedBy": (old.observed_by, new.observed_by),
        "programs": (old.run.programs, new.run.programs),
        "rounds": (old.run.rounds, new.run.rounds),
    }
    if old.run.origins:
        claims["origins"] = origins(old.run), origins(new.run)
    # A failure ends a program early, other APIs get other programs, and another suite has other rules.
    is_alike = _apis(old) == _apis(new) and old.run.suite == new.run.suite
    if is_alike and not new.failures:
        claims["calls"] = old.calls, new.calls
        for before, after in zip(old.bindings, new.bindings, strict=False):
            if before.programs is not None and len(old.bindings) == len(new.bindings):
                claims[f"{after.profile} on {after.api}, programs"] = before.programs, after.programs
                claims[f"{after.profile} on {after.api}, reach"] = before.reach, after.reach
        for id, result in new.clauses.items():
            claims[f"{id} exercised"] = (
                old.clauses[id].exercised if id in old.clauses else None,
                result.exercised,
            )
    return [str(change) for change in target_changes(old, new)] + _changed(new.name, claims)


def changed_circumstances(old: TargetResult, new: TargetResult) -> list[str]:
    """A report can hold on another driver or suite, but the reader should know of them."""
    facts = {key: (getattr(old.run, key), getattr(new.run, key)) for key in ("spec", "suite", "corpus")}
    facts["name"] = old.name, new.name
    facts["drivers"] = ", ".join(drivers(old)), ", ".join(drivers(new))
    if old.code and new.code:
        facts["code"] = old.code.digest[:12], new.code.digest[:12]
    for name, version in (old.libraries or {}).items():
        facts[name] = version, (new.libraries or {}).get(name, "not loaded")
    return _changed(new.name, facts)


def _changed(name: str, pairs: dict[str, tuple[object, object]]) -> list[str]:
    return [f"{name} {key}: {before} → {after}" for key, (before, after) in pairs.items() if before != after]


def _apis(target: TargetResult) -> set[tuple[str, ...]]:
    return {
        (each.profile, each.api, *sorted(lacks_of(each)), _offer_of(each).digest) for each in target.bindings
    }


def _entry(clause: str, target: Target, known: Known) -> KnownFailure:
    reproducer = plan_stored(known.reproducer) if known.reproducer else None
    return KnownFailure(clause, target.label, known.reason, reproducer)


def _offer_of(binding: BindingRecord) -> Offer:
    limits = binding.limits or {}
    own = ((ladder, limits[ladder].most) for ladder in get_args(Ladder) if ladder in limits)
    return Offer(frozenset(lacks_of(binding)), frozenset(own))


def _recorded_offers(report: Report, run: Run, profile: str) -> list[Offer]:
    """The targets of one run share its record."""
    bindings = (binding for each in report.targets if each.run == run for binding in each.bindings)
    return [_offer_of(each) for each in bindings if each.profile == profile]


def _recorded_digest(old: TargetResult, binding: Binding) -> str:
    """A binding gets what was drawn for its namesake, though its driver may have other formats."""
    alike = [each for each in old.bindings if each.profile == binding.profile]
    namesake = min(alike, key=lambda each: each.api != binding.api, default=None)
    return _offer_of(namesake).digest if namesake else binding.offer.digest


def _same_programs(run: Run, schedule: Schedule, offers: Offers, directory: Path) -> Iterable[Batch]:
    """The record beside the report. Without it the seed will do, if it still gives the same programs."""
    path = directory / log_name(run.digest)
    if path.exists():
        try:
            digest = digest_of(RecordedPrograms(path))
        except TypeError as error:
            raise CannotJudge(f"{path}: not a record that gpuconform wrote: {error}") from error
        if digest != run.digest:
            raise CannotJudge(f"{path} does not hold the programs of the report's digest")
        return RecordedPrograms(path)
    if run.rounds > MAX_REDRAWN_ROUNDS or digest_of(schedule.batches(offers)) != run.digest:
        raise CannotJudge(f"{path} is missing, and the report's programs cannot be drawn again from its seed")
    return schedule.batches(offers)
