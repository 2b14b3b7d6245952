"""Runs the programs of `gpuconform certify` on one variant, and no more of them than its verdict needs."""

import atexit
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance import generate
from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES
from conformance.judge import Plan, plan
from conformance.machines.drawing import machine_programs, sampled_programs
from conformance.run.batches import BatchRunner
from conformance.run.conclusion import TargetRun
from conformance.run.diagnosis import SHRINK_SECONDS
from conformance.run.known_failures import KnownFailures
from conformance.run.reproduce import run_before
from conformance.run.results import Finding, Results
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.faults.variants import RIGHT_VARIANTS, Fault, RightVariant, Variant

DEFAULT_SEED = 0
PROGRAMS_PER_BATCH = 6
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
}

# No round should be planned twice.
_planning = threading.Lock()
_using_right_backends = threading.Lock()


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


def default_run_by_origin(profile: ProfileName, seed: int = DEFAULT_SEED) -> dict[str, Iterator[list[Plan]]]:
    rounds = (_batches(_round, profile, seed, round) for round in range(generate.DEFAULT_ROUNDS))
    return {
        "corpus": _batches(_corpus, profile),
        "enumerated": _batches(_enumerated, profile),
        "sampler": chain.from_iterable(rounds),
        "machines": _batches(_machines, profile, seed),
    }


def _default_run(
    profile: ProfileName, seed: int = DEFAULT_SEED, *, with_corpus: bool = True
) -> Iterator[list[Plan]]:
    parts = default_run_by_origin(profile, seed)
    return chain.from_iterable(
        batches for origin, batches in parts.items() if with_corpus or origin != "corpus"
    )


@contextmanager
def session_of(variant: Variant) -> Iterator[Session]:
    with (
        TemporaryDirectory(prefix="gpuconform-variant-") as directory,
        closing(Session(variant.build(Path(directory)), TIMEOUT)) as session,
    ):
        yield session


def run_batches(
    session: Session, batches: Iterable[list[Plan]], until: str | None = None, results: Results | None = None
) -> Results:
    runner = BatchRunner(session, results or Results())
    for batch in batches:
        runner.run(batch, is_fixed=False)
        if until in runner.results.failures or until in runner.results.unobserved:
            break
    return runner.results


def diagnose(run: TargetRun, clauses: Collection[str] = CLAUSES) -> None:
    run.conclude(clauses, seconds=SHRINK_SECONDS[1], is_recording=False, progress=lambda _: None)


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


def catch(fault: Fault, *, with_corpus: bool) -> Catch:
    with session_of(fault) as session:
        run = TargetRun(session, KnownFailures([], session))
        run_batches(session, _default_run(fault.profile, with_corpus=with_corpus), fault.breaks, run.results)
        diagnose(run, [fault.breaks])
    found = min(
        (cause.finding for cause in run.causes),
        key=lambda each: len(each.program["steps"]),
        default=None,
    )
    return Catch(found, fault.breaks in run.results.unobserved, list(run.results.failures))


def programs_needed(fault: Fault, *, with_corpus: bool) -> int | None:
    """How many of its profile's programs a default run has begun when the fault shows. None if it escapes."""
    with session_of(fault) as session:
        runner = BatchRunner(session, results := Results())
        seen = results.unobserved if fault.is_unseen else results.failures
        plans = chain.from_iterable(_default_run(fault.profile, with_corpus=with_corpus))
        for count, each in enumerate(plans, 1):
            runner.run([each], is_fixed=False)
            if fault.breaks in seen:
                return count
    return None


def programs_of(profile: ProfileName, *, with_corpus: bool) -> int:
    return sum(map(len, _default_run(profile, with_corpus=with_corpus)))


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

        def is_caught(batches: Iterable[list[Plan]]) -> bool:
            # What a fault left in the process in one part must not decide another.
            session.close()
            results = run_batches(session, batches, fault.breaks)
            return fault.breaks in (results.unobserved if fault.is_unseen else results.failures)

        by_corpus = is_caught(_batches(_corpus, fault.profile))
        if is_caught(_batches(_enumerated, fault.profile)):
            return Sweep(by_corpus, True, [], len(seeds))
        by_seeds = [is_caught(_fresh(fault.profile, seed)) for seed in seeds]
        # A fault in the state of the process may need more programs than any one part has.
        whole_runs = sum(
            by_corpus or by_seed or is_caught(_default_run(fault.profile, seed))
            for seed, by_seed in zip(seeds, by_seeds, strict=True)
        )
        return Sweep(by_corpus, False, by_seeds, whole_runs)


def examine(variant: RightVariant, seeds: Sequence[int]) -> Results:
    """Runs the whole default run, and the fresh programs of the other seeds."""
    runs = [_default_run(profile) for profile in variant.profiles]
    runs += [_fresh(profile, seed) for profile in variant.profiles for seed in seeds]
    with session_of(variant) as session:
        return run_batches(session, chain.from_iterable(runs))
