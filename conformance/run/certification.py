"""A whole run. Each program is drawn and planned once, while the targets run the batches before."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import orjson

from conformance.files.programs import ProfileName
from conformance.files.spec import CLAUSES, VERSION
from conformance.judge import Plan, plan
from conformance.judge.offers import Offer
from conformance.messages.progress import Progress, unshown
from conformance.run.batches import BatchRunner
from conformance.run.conclusion import TargetRun
from conformance.run.known_failures import KnownFailure, KnownFailures
from conformance.run.lanes import Lanes, shared_cores
from conformance.run.schedule import Batch, Offers, ProgramLog
from conformance.workers.bindings import Binding
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target

# Enough that no lane waits for another's slow batch, and few enough that memory stays flat.
BATCHES_AHEAD = 24
PLANS_KEPT = 64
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


class Certification:
    def __init__(self, targets: Sequence[Target], options: Options, log: ProgramLog) -> None:
        self.options, self.log = options, log
        self._stop = threading.Event()
        cores, self.runs = shared_cores(), list[TargetRun]()
        for session in map(self._session, targets):
            lanes = Lanes(session, threading.Semaphore(options.jobs) if options.jobs else cores)
            self.runs.append(TargetRun(lanes, KnownFailures(options.known, session)))
        self._runners: dict[Session, BatchRunner] = {}
        self.is_complete = False
        self.has_failed_fast = False
        """Whether it ended at its first failure, and so is not complete."""

    def run(
        self,
        batches_for: Callable[[Offers], Iterable[Batch]],
        progress: Progress = unshown,
        count_for: Callable[[Offers], int] = lambda _: 0,
    ) -> None:
        """After Ctrl-C it returns with what it has, and no process left."""
        started = time.monotonic()
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            for run in self.runs:
                stack.callback(run.lanes.close)
            threads = stack.enter_context(ThreadPoolExecutor(len(self.runs)))
            stack.callback(self._stop.set)
            _wait([threads.submit(run.session.start) for run in self.runs])
            # Drawing here could lose a Ctrl-C, in Hypothesis's callback for the garbage collector.
            _wait(
                [
                    threads.submit(
                        self._run_batches, batches_for(self._offers), progress, count_for(self._offers)
                    )
                ]
            )
            arguments = time.monotonic() - started, self.options.is_recording, progress
            if self._is_over():
                self.has_failed_fast = True
                run, clause = next((run, id) for run in self.runs if (id := run.first_failure(self._clauses)))
                threads.submit(run.conclude, [clause], *arguments).result()
                return
            _wait([threads.submit(run.conclude, self._clauses, *arguments) for run in self.runs])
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

    def _submit(
        self, run: TargetRun, batch: Batch, plans: list[Plan], bindings: list[Binding]
    ) -> Future[object]:
        session = run.lanes.session(bindings[0].profile)
        if session not in self._runners:
            self._runners[session] = BatchRunner(session, run.results, self._is_over, self.options.shard)
        return run.lanes.submit(session, partial(self._runners[session].run, batch, plans, bindings))

    def _offers(self, profile: ProfileName) -> list[Offer]:
        return [each.offer for run in self.runs for each in run.session.bindings if each.profile == profile]

    def _run_batches(self, batches: Iterable[Batch], progress: Progress, total: int) -> None:
        queued: list[list[Future[object]]] = []

        def tell() -> None:
            # A time budget may go past the total.
            done = max(self.log.batches - len(queued), 0)
            progress("running batches of programs:", done, total and max(total, self.log.batches))

        # Much of a ladder is the same for every offer.
        planned = lru_cache(PLANS_KEPT)(lambda text: plan(orjson.loads(text)))
        for batch in self._own_parts(batches):
            takers = [(run, own) for run in self.runs if (own := self._bindings_for(batch, run.session))]
            if not takers:
                continue
            plans = list(map(planned, map(orjson.dumps, batch.programs)))
            if self.options.clauses:
                plans = [each for each in plans if not each.exercises.keys().isdisjoint(self.options.clauses)]
            queued.append([self._submit(run, batch, plans, bindings) for run, bindings in takers])
            tell()
            while len(queued := _unfinished(queued)) >= BATCHES_AHEAD:
                _wait_for_one(queued)
        while queued := _unfinished(queued):
            tell()
            _wait_for_one(queued)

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
                    if self._is_over() or self._stop.is_set():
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


def _wait_for_one(queued: list[list[Future[object]]]) -> None:
    wait([future for futures in queued for future in futures], return_when=FIRST_COMPLETED)


def _wait(futures: Sequence[Future[Any]]) -> None:
    """The first error ends the wait."""
    for future in as_completed(futures):
        future.result()
