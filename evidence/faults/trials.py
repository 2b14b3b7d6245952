"""Runs the programs of `gpuconform certify` on one variant, and no more of them than its verdict needs."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance import generate
from conformance.files.programs import ProfileName
from conformance.judge import Plan, plan
from conformance.machines.drawing import machine_programs, sampled_programs
from conformance.run.batches import BatchRunner
from conformance.run.certification import SHRINK_SECONDS
from conformance.run.reproduce import reproduce
from conformance.run.results import Finding, Results
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from evidence.faults.variants import Fault, RightVariant, Variant

DEFAULT_SEED = 0
PROGRAMS_PER_BATCH = 6

# No round should be planned twice.
_planning = threading.Lock()


@cache
def _corpus(profile: ProfileName) -> list[Plan]:
    return [plan(program) for program in generate.corpus() if program["profile"] == profile]


@cache
def _enumerated(profile: ProfileName) -> list[Plan]:
    """With the examples of SPEC.md."""
    programs = list(chain.from_iterable(generate.fixed_programs([profile])))
    return [plan(program) for program in programs[len(_corpus(profile)) :]]


@cache
def _round(profile: ProfileName, seed: int, round: int) -> list[Plan]:
    return [plan(program) for program in sampled_programs([profile], seed, round)]


@cache
def _machines(profile: ProfileName, seed: int) -> list[Plan]:
    return [plan(program) for program in machine_programs([profile], seed, generate.DEFAULT_ROUNDS)]


def _batches(planner: Callable[..., list[Plan]], *key: object) -> Iterator[list[Plan]]:
    with _planning:
        plans = planner(*key)
    for start in range(0, len(plans), PROGRAMS_PER_BATCH):
        yield plans[start : start + PROGRAMS_PER_BATCH]


def _fresh(profile: ProfileName, seed: int) -> Iterator[list[Plan]]:
    for round in range(generate.DEFAULT_ROUNDS):
        yield from _batches(_round, profile, seed, round)
    yield from _batches(_machines, profile, seed)


def _default_run(profile: ProfileName, *, with_corpus: bool = True) -> Iterator[list[Plan]]:
    if with_corpus:
        yield from _batches(_corpus, profile)
    yield from _batches(_enumerated, profile)
    yield from _fresh(profile, DEFAULT_SEED)


@contextmanager
def _session(variant: Variant) -> Iterator[Session]:
    with (
        TemporaryDirectory(prefix="gpuconform-variant-") as directory,
        closing(Session(variant.build(Path(directory)), DEFAULT_TIMEOUT)) as session,
    ):
        yield session


def _run(session: Session, batches: Iterable[list[Plan]], until: str | None = None) -> Results:
    runner = BatchRunner(session, Results())
    for batch in batches:
        runner.run(batch, is_fixed=False)
        if until in runner.results.failures:
            break
    return runner.results


@dataclass
class Catch:
    reproducer: Finding | None
    """None if the fault escaped, or was blamed only on other clauses."""
    blamed: list[str]


def catch(fault: Fault, *, with_corpus: bool, to_the_end: bool, machines_only: bool = False) -> Catch:
    with _session(fault) as session:
        batches = _default_run(fault.profile, with_corpus=with_corpus)
        if machines_only:
            batches = _batches(_machines, fault.profile, DEFAULT_SEED)
        results = _run(session, batches, None if to_the_end else fault.breaks)
        found = results.kept.get(fault.breaks)
        if machines_only:
            return Catch(found[0] if found else None, list(results.failures))
        return Catch(reproduce(session, found, SHRINK_SECONDS[1]) if found else None, list(results.failures))


@dataclass
class Sweep:
    """Which programs name the fault's clause."""

    by_corpus: bool
    by_enumerated: bool
    by_seeds: list[bool]
    """Empty if an enumerated program does: those run ahead of the fresh ones, whatever the seed."""


def sweep(fault: Fault, seeds: Sequence[int]) -> Sweep:
    with _session(fault) as session:

        def is_caught(batches: Iterable[list[Plan]]) -> bool:
            # What a fault left in the process in one part must not decide another.
            session.close()
            return fault.breaks in _run(session, batches, fault.breaks).failures

        by_corpus = is_caught(_batches(_corpus, fault.profile))
        if is_caught(_batches(_enumerated, fault.profile)):
            return Sweep(by_corpus, True, [])
        return Sweep(by_corpus, False, [is_caught(_fresh(fault.profile, seed)) for seed in seeds])


def examine(variant: RightVariant, seeds: Sequence[int]) -> Results:
    """Runs the whole default run, and the fresh programs of the other seeds."""
    runs = [_default_run(profile) for profile in variant.profiles]
    runs += [_fresh(profile, seed) for profile in variant.profiles for seed in seeds]
    with _session(variant) as session:
        return _run(session, chain.from_iterable(runs))
