"""Runs the programs of `gpuconform certify` on one variant, and no more of them than its verdict needs."""

import atexit
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain, product
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance import generate
from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES, ENGINE_PROFILES
from conformance.judge import Plan, plan
from conformance.judge.offers import Offer
from conformance.messages.progress import unshown
from conformance.run.batches import BatchRunner
from conformance.run.conclusion import TargetRun
from conformance.run.diagnosis import SHRINK_SECONDS
from conformance.run.known_failures import KnownFailures
from conformance.run.lanes import Lanes
from conformance.run.reproduce import run_before
from conformance.run.results import Finding, Results
from conformance.run.schedule import Batch, Schedule
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.faults.variants import RIGHT_VARIANTS, Fault, RightVariant, Variant

DEFAULT_SEED = 0
PROGRAMS_PER_BATCH = 6
FIXED, FRESH = ("corpus", "enumerated"), ("drawn", "ladders")
ORIGINS = (*FIXED, *FRESH)
ROUNDS_KEPT = 200
# Seconds for one program. A busy machine must not look like a hang.
TIMEOUT = 120
# The built-in Textures are 2D, so a right variant stands in where a program has layers.
LAYERED, LAYERED_WEB = (
    "Cube, array and 3D textures are taken",
    "The web Texture takes cube, array and 3D textures",
)
RIGHT_BACKENDS = {
    "python": ("moderngl", LAYERED),
    "moderngl": ("moderngl",),
    "wgpu": ("wgpu",),
    "chromium": ("chromium", LAYERED_WEB),
    "sprites": ("Sprites are packed in an atlas, and batched",),
    "webgl1": ("Sprites are packed, premultiplied and batched on WebGL1",),
}

# No round should be planned twice.
_planning = threading.Lock()
_using_right_backends = threading.Lock()


Planned = tuple[Batch, list[Plan]]


@cache
def _fixed(profile: ProfileName, origin: str) -> list[Planned]:
    schedule = Schedule((profile,))
    return list(map(_planned, schedule.corpus() if origin == "corpus" else schedule.enumerated()))


@lru_cache(ROUNDS_KEPT)
def _round(
    profile: ProfileName, origin: str, seed: int, round: int, offers: frozenset[Offer]
) -> list[Planned]:
    schedule = Schedule((profile,), seed)
    batches = schedule.drawn if origin == "drawn" else schedule.ladders
    return list(map(_planned, batches(round, lambda _: offers)))


def _planned(batch: Batch) -> Planned:
    return batch, list(map(plan, batch.programs))


def _in_parts(planner: Callable[..., list[Planned]], *key: object) -> Iterator[Planned]:
    """Episodes stay together, so that they make the lives that a run has."""
    with _planning:
        batches = planner(*key)
    for batch, plans in batches:
        size = len(plans) if batch.is_joined else PROGRAMS_PER_BATCH
        for start in range(0, len(plans), size or 1):
            yield batch, plans[start : start + size]


def programs_from(
    session: Session, profile: ProfileName, origins: Collection[str], seed: int = DEFAULT_SEED
) -> Iterator[Planned]:
    """Those of a default run, in its order."""
    session.start()
    offers = frozenset(each.offer for each in session.bindings if each.profile == profile in ENGINE_PROFILES)
    for origin in filter(origins.__contains__, FIXED):
        yield from _in_parts(_fixed, profile, origin)
    for round, origin in product(range(generate.DEFAULT_ROUNDS), filter(origins.__contains__, FRESH)):
        yield from _in_parts(_round, profile, origin, seed, round, offers)


@contextmanager
def session_of(variant: Variant) -> Iterator[Session]:
    with (
        TemporaryDirectory(prefix="gpuconform-variant-") as directory,
        closing(Session(variant.build(Path(directory)), TIMEOUT)) as session,
    ):
        yield session


def run_batches(
    session: Session, batches: Iterable[Planned], until: str | None = None, results: Results | None = None
) -> Results:
    runner = BatchRunner(session, results or Results())
    for batch, plans in batches:
        own = [each for each in session.bindings if batch.offer in (None, each.offer.digest)]
        runner.run(batch, plans, own)
        if until in runner.results.failures or until in runner.results.unobserved:
            break
    return runner.results


def run_of(session: Session) -> TargetRun:
    return TargetRun(Lanes(session), KnownFailures([], session))


def diagnose(run: TargetRun, clauses: Collection[str] = CLAUSES) -> None:
    run.conclude(clauses, seconds=SHRINK_SECONDS[1], is_recording=False, progress=unshown)


@cache
def _right_session(name: str) -> Session:
    stack = ExitStack()
    atexit.register(stack.close)
    name = os.environ.get("GPUCONFORM_BROWSER", name) if name == "chromium" else name
    variant = next((each for each in RIGHT_VARIANTS if each.name == name), None)
    session = stack.enter_context(session_of(variant) if variant else closing(Session(Target(name), TIMEOUT)))
    session.start()
    return session


def passes_when_right(fault: Fault, finding: Finding) -> bool:
    planned = plan(finding.program)
    with _using_right_backends:
        for session in map(_right_session, RIGHT_BACKENDS[fault.target]):
            if able := [each for each in session.bindings if each.can_run(planned)]:
                run_before(session, finding.before)
                return not any(session.run(each, planned).judgement.every_violation for each in able)
    return False


@dataclass
class Catch:
    reproducer: Finding | None
    """None if the fault escaped, or was blamed only on other clauses."""
    is_unobserved: bool
    blamed: list[str]


def catch(fault: Fault, origins: Collection[str]) -> Catch:
    with session_of(fault) as session:
        run = run_of(session)
        run_batches(session, programs_from(session, fault.profile, origins), fault.breaks, run.results)
        diagnose(run, [fault.breaks])
    found = min(
        (cause.finding for cause in run.causes),
        key=lambda each: len(each.program["steps"]),
        default=None,
    )
    return Catch(found, fault.breaks in run.results.unobserved, list(run.results.failures))


def is_found(fault: Fault, origins: Collection[str]) -> bool:
    """Nothing is shrunk."""
    with session_of(fault) as session:
        return _shows(fault, session, origins, DEFAULT_SEED)


def _shows(fault: Fault, session: Session, origins: Collection[str], seed: int) -> bool:
    # What a fault left in the process in one part must not decide another.
    session.restart()
    results = run_batches(session, programs_from(session, fault.profile, origins, seed), fault.breaks)
    return fault.breaks in (results.unobserved if fault.is_unseen else results.failures)


@dataclass
class Sweep:
    """Which programs name the fault's clause."""

    by_corpus: bool
    by_enumerated: bool
    by_seeds: list[bool]
    """Empty if an enumerated program does: those run ahead of the fresh ones, whatever the seed."""
    whole_runs: int
    """How many seeds catch it with all of the programs."""


def sweep(fault: Fault, seeds: Sequence[int]) -> Sweep:
    with session_of(fault) as session:
        is_caught = partial(_shows, fault, session)
        by_corpus = is_caught(["corpus"], DEFAULT_SEED)
        if is_caught(["enumerated"], DEFAULT_SEED):
            return Sweep(by_corpus, True, [], len(seeds))
        by_seeds = [is_caught(FRESH, seed) for seed in seeds]
        # A fault in the state of the process may need more programs than any one part has.
        whole_runs = sum(
            by_corpus or by_seed or is_caught(ORIGINS, seed)
            for seed, by_seed in zip(seeds, by_seeds, strict=True)
        )
        return Sweep(by_corpus, False, by_seeds, whole_runs)


def examine(variant: RightVariant, seeds: Sequence[int]) -> Results:
    """Runs the whole default run, and the fresh programs of the other seeds."""
    with session_of(variant) as session:
        runs = [programs_from(session, profile, ORIGINS) for profile in variant.profiles]
        runs += [
            programs_from(session, profile, FRESH, seed) for profile in variant.profiles for seed in seeds
        ]
        return run_batches(session, chain.from_iterable(runs))
