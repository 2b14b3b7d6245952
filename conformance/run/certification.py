"""A whole run. Each program is drawn and planned once, while the targets run the batches before.

A target's programs run in three lanes, each in a process of its own. What a process has seen is so the same
for any number of cores, which only decides how many lanes work at once.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES, ENGINE_PROFILES, VERSION
from conformance.judge import Plan, plan
from conformance.judge.offers import Offer
from conformance.run.batches import BatchRunner
from conformance.run.conclusion import TargetRun
from conformance.run.known_failures import KnownFailure, KnownFailures
from conformance.run.schedule import Batch, Offers, ProgramLog
from conformance.workers.bindings import Binding
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target

# Enough that no lane waits for another's slow batch, and few enough that memory stays flat.
BATCHES_AHEAD = 24
# With --fail-fast a batch goes in parts, so that few programs are under way when one fails.
PROGRAMS_PER_PART = 12


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    """How many lanes of a target work at once. By default the targets share the machine's cores."""
    shard: tuple[int, int] = (1, 1)
    timeout: float = DEFAULT_TIMEOUT
    clauses: tuple[str, ...] = ()
    """If any are named, only programs that exercise one of them run."""
    known: Sequence[KnownFailure] = ()
    spec: str = VERSION
    is_recording: bool = False
    """Whether known failures will be written from the run."""
    fails_fast: bool = False
    offer_digest: Callable[[Binding], str] = lambda binding: binding.offer.digest
    """Which of the drawn batches are a binding's."""


def lane_of(profile: str) -> str:
    return profile if profile in ENGINE_PROFILES else "others"


class _Lanes:
    """Those of one target. Each has a thread, so its batches run in order."""

    def __init__(
        self,
        run: TargetRun,
        runner: Callable[[Session], BatchRunner],
        cores: threading.Semaphore,
        stack: ExitStack,
    ) -> None:
        self.run, self._runner, self._cores, self._stack = run, runner, cores, stack
        self._lanes: dict[str, tuple[BatchRunner, ThreadPoolExecutor]] = {}
        self.first_thread = self._new_thread(run.session)
        self.started = self.first_thread.submit(run.session.start)

    def submit(self, batch: Batch, plans: Sequence[Plan], bindings: Sequence[Binding]) -> Future[object]:
        lane = lane_of(bindings[0].profile)
        if lane not in self._lanes:
            session = self.run.session.another() if self._lanes else self.run.session
            thread = self._new_thread(session) if self._lanes else self.first_thread
            self._lanes[lane] = self._runner(session), thread
            self.run.sessions[lane] = session
        runner, thread = self._lanes[lane]
        return thread.submit(self._on_a_core, partial(runner.run, batch, plans, bindings))

    def _new_thread(self, session: Session) -> ThreadPoolExecutor:
        thread = ThreadPoolExecutor(1)
        self._stack.callback(session.close)
        self._stack.callback(thread.shutdown, cancel_futures=True)
        return thread

    def _on_a_core(self, work: Callable[[], object]) -> None:
        with self._cores:
            work()


class Certification:
    def __init__(self, targets: Sequence[Target], options: Options, log: ProgramLog) -> None:
        self.options, self.log = options, log
        self._stop = threading.Event()
        self.runs = [
            TargetRun(each, KnownFailures(options.known, each)) for each in map(self._session, targets)
        ]
        self.is_complete = False
        self.has_failed_fast = False
        """Whether it ended at its first failure, and so is not complete."""

    def run(
        self,
        batches_for: Callable[[Offers], Iterable[Batch]],
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """After Ctrl-C it returns with what it has, and no process left."""
        started, jobs = time.monotonic(), self.options.jobs
        # One more than the cores, since a lane often waits for its process or for the judge.
        shared = threading.Semaphore((os.cpu_count() or 1) + 1)
        with suppress(KeyboardInterrupt), ExitStack() as outer:
            # The threads end only once they are told to stop.
            stack = outer.enter_context(ExitStack())
            outer.callback(self._stop.set)
            targets = [
                _Lanes(run, partial(self._runner, run), threading.Semaphore(jobs) if jobs else shared, stack)
                for run in self.runs
            ]
            self._run_batches(batches_for(self._offers), targets, progress)
            arguments = time.monotonic() - started, self.options.is_recording, progress, jobs
            if self._is_over():
                self.has_failed_fast = True
                lanes, clause = next(
                    (each, id) for each in targets if (id := each.run.first_failure(self._clauses))
                )
                lanes.first_thread.submit(lanes.run.conclude, [clause], *arguments).result()
                return
            _wait(
                [each.first_thread.submit(each.run.conclude, self._clauses, *arguments) for each in targets]
            )
            self.is_complete = True

    @property
    def _clauses(self) -> Sequence[str]:
        return self.options.clauses or [
            id for id, each in CLAUSES.items() if each.profile in self.log.profiles
        ]

    def _is_over(self) -> bool:
        return self.options.fails_fast and any(
            run.results.unexcused and run.first_failure(self._clauses) for run in self.runs
        )

    def _session(self, target: Target) -> Session:
        return Session(target, self.options.timeout, self._stop, self.options.spec)

    def _runner(self, run: TargetRun, session: Session) -> BatchRunner:
        return BatchRunner(session, run.results, self._is_over, self.options.shard)

    def _offers(self, profile: ProfileName) -> list[Offer]:
        return [each.offer for run in self.runs for each in run.session.bindings if each.profile == profile]

    def _run_batches(
        self, batches: Iterable[Batch], targets: list[_Lanes], progress: Callable[[str], None]
    ) -> None:
        _wait([each.started for each in targets])
        queued: list[list[Future[object]]] = []
        for batch in self._own_parts(batches):
            takers = [(each, own) for each in targets if (own := self._bindings_for(batch, each.run.session))]
            if not takers:
                continue
            plans = [plan(program) for program in batch.programs]
            if self.options.clauses:
                plans = [each for each in plans if not each.exercises.keys().isdisjoint(self.options.clauses)]
            queued.append([each.submit(batch, plans, bindings) for each, bindings in takers])
            while len(queued := _unfinished(queued)) >= BATCHES_AHEAD:
                self._wait_for_one(queued, progress)
        while queued := _unfinished(queued):
            self._wait_for_one(queued, progress)

    def _wait_for_one(self, queued: list[list[Future[object]]], progress: Callable[[str], None]) -> None:
        calls = sum(run.results.calls for run in self.runs)
        progress(f"{self.log.programs:,} programs drawn, {calls:,} calls checked")
        wait([future for futures in queued for future in futures], return_when=FIRST_COMPLETED)

    def _bindings_for(self, batch: Batch, session: Session) -> list[Binding]:
        profile, digest = batch.programs[0]["profile"], self.options.offer_digest
        return [
            each
            for each in session.bindings
            if each.profile == profile and batch.offer in (None, digest(each))
        ]

    def _own_parts(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """This shard's programs, a profile at a time. All go into the log, so all shards have one log."""
        shard, shards = self.options.shard
        for batch in batches:
            mine = batch.programs
            if not batch.is_joined:
                mine = mine[(shard - 1 - self.log.programs) % shards :: shards]
            self.log.add(batch)
            for profile in dict.fromkeys(program["profile"] for program in mine):
                own = [program for program in mine if program["profile"] == profile]
                size = PROGRAMS_PER_PART if self.options.fails_fast and not batch.is_joined else len(own)
                for start in range(0, len(own), size):
                    if self._is_over():
                        return
                    yield batch._replace(programs=own[start : start + size])


def _unfinished(queued: list[list[Future[object]]]) -> list[list[Future[object]]]:
    """Raises the error of any that has one."""
    unfinished = []
    for futures in queued:
        done = [future for future in futures if future.done()]
        _wait(done)
        if rest := [future for future in futures if future not in done]:
            unfinished.append(rest)
    return unfinished


def _wait(futures: Sequence[Future[Any]]) -> None:
    """The first error ends the wait."""
    for future in as_completed(futures):
        future.result()
