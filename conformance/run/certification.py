"""A whole run. Each program is drawn and planned once, while the targets run the rounds before."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import product

from conformance.files.spec import VERSION
from conformance.judge import plan
from conformance.messages.errors import CannotJudge
from conformance.run.batches import BatchRunner
from conformance.run.known_failures import KnownFailure, entries_for
from conformance.run.reproduce import reproduce
from conformance.run.results import Finding, Results, findings
from conformance.run.schedule import Batch, ProgramLog
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target

# Shrinking gets as long as the programs took, within these bounds for each clause.
SHRINK_SECONDS = (0.4, 6.0)
# Enough that neither side waits for the other's slow batch, and few enough that memory stays flat.
BATCHES_AHEAD = 3


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    shard: tuple[int, int] = (1, 1)
    timeout: float = DEFAULT_TIMEOUT
    clauses: tuple[str, ...] = ()
    """If any are named, only programs that exercise one of them run."""
    known: Sequence[KnownFailure] = ()
    spec: str = VERSION


@dataclass
class TargetRun:
    session: Session
    results: Results = field(default_factory=Results)
    reproducers: dict[str, Finding] = field(default_factory=dict)
    stale: set[str] = field(default_factory=set)
    """Known failures whose reproducers pass."""


class Certification:
    def __init__(self, targets: Sequence[Target], options: Options, log: ProgramLog) -> None:
        self.options, self.log = options, log
        self._stop = threading.Event()
        self.runs = [TargetRun(self._session(target)) for target in targets]
        self.is_complete = False

    def run(self, batches: Iterable[Batch], progress: Callable[[str], None] = lambda _: None) -> None:
        """After Ctrl-C it returns with what it has, and no process left."""
        runners = [
            [
                BatchRunner(self._session(run.session.target) if job else run.session, run.results)
                for job in range(self.options.jobs)
            ]
            for run in self.runs
        ]
        started = time.monotonic()
        with suppress(KeyboardInterrupt), ExitStack() as stack:
            sessions = [runner.session for own in runners for runner in own]
            for session in sessions:
                stack.callback(session.close)
            # One thread for each session, so its batches run in order.
            threads = {session: ThreadPoolExecutor(1) for session in sessions}
            for thread in threads.values():
                stack.callback(thread.shutdown, cancel_futures=True)
            stack.callback(self._stop.set)
            self._run_batches(batches, runners, threads, progress)
            seconds = time.monotonic() - started
            _wait([threads[run.session].submit(self._conclude, run, seconds, progress) for run in self.runs])
            self.is_complete = True

    def _session(self, target: Target) -> Session:
        return Session(target, self.options.timeout, self._stop, self.options.spec)

    def _run_batches(
        self,
        batches: Iterable[Batch],
        runners: list[list[BatchRunner]],
        threads: dict[Session, ThreadPoolExecutor],
        progress: Callable[[str], None],
    ) -> None:
        (shard, shards), jobs = self.options.shard, self.options.jobs
        queued: deque[list[Future[object]]] = deque()
        queued.append([thread.submit(session.start) for session, thread in threads.items()])
        for batch in batches:
            mine = batch.programs[(shard - 1 - self.log.programs) % shards :: shards]
            self.log.add(batch)
            if all(run.session.bindings for run in self.runs):
                offered = {binding.profile for run in self.runs for binding in run.session.bindings}
                mine = [program for program in mine if program["profile"] in offered]
            plans = [plan(program) for program in mine]
            if self.options.clauses:
                plans = [
                    each for each in plans if any(clause in each.exercises for clause in self.options.clauses)
                ]
            if len(queued) >= BATCHES_AHEAD:
                _wait(queued.popleft())
            calls = sum(run.results.calls for run in self.runs)
            progress(f"{self.log.programs:,} programs drawn, {calls:,} calls checked")
            queued.append(
                [
                    threads[runner.session].submit(runner.run, plans[job::jobs], is_fixed=batch.is_fixed)
                    for own in runners
                    for job, runner in enumerate(own)
                ]
            )
        while queued:
            _wait(queued.popleft())

    def _conclude(self, run: TargetRun, seconds: float, progress: Callable[[str], None]) -> None:
        known_failures = entries_for(self.options.known, run.session.name, run.session.target.label).values()
        try:
            if any(known.plan for known in known_failures):
                # What the seed's programs left in the process must not decide what is stale.
                run.session.close()
            for known in known_failures:
                self._replay_known(run, known)
            wanted = [
                clause for clause in run.results.kept if clause in (self.options.clauses or run.results.kept)
            ]
            unshrunk = [clause for clause in wanted if clause not in run.reproducers]
            for clause in unshrunk:
                progress(f"shrinking {clause} of {run.session.name}")
                share = min(max(seconds / len(unshrunk), SHRINK_SECONDS[0]), SHRINK_SECONDS[1])
                is_slow = run.results.kept[clause][0].crash
                run.reproducers[clause] = reproduce(
                    run.session, run.results.kept[clause], SHRINK_SECONDS[1] if is_slow else share
                )
        except CannotJudge as error:
            run.results.problems.append(f"it could not be restarted: {error}")

    @staticmethod
    def _replay_known(run: TargetRun, known: KnownFailure) -> None:
        """Its own reproducer decides whether a known failure is stale, so no seed or shard can."""
        if known.plan is None:
            return
        bindings = [binding for binding in run.session.bindings if binding.can_run(known.plan)]
        # The second time each gets a process of its own, as when the reproducer was confirmed.
        for restart, binding in product((False, True), bindings):
            if restart:
                run.session.close()
            found = findings(binding, known.plan.program, run.session.run(binding, known.plan))
            if known.clause in found:
                run.reproducers[known.clause] = found[known.clause]
                return
        run.stale.add(known.clause)


def _wait(futures: Sequence[Future[object]]) -> None:
    """The first error ends the wait."""
    for future in as_completed(futures):
        future.result()
