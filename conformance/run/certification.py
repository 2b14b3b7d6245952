"""A whole run. Each program is drawn and planned once, while the targets run the rounds before."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from conformance.files.spec import CLAUSES, VERSION
from conformance.judge import plan
from conformance.run.batches import BatchRunner
from conformance.run.conclusion import TargetRun
from conformance.run.known_failures import KnownFailure, KnownFailures
from conformance.run.schedule import Batch, ProgramLog
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target

# Enough that neither side waits for the other's slow batch, and few enough that memory stays flat.
BATCHES_AHEAD = 3
# With --fail-fast a batch goes in parts, so that few programs are under way when one fails.
PROGRAMS_PER_PART = 12


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    shard: tuple[int, int] = (1, 1)
    timeout: float = DEFAULT_TIMEOUT
    clauses: tuple[str, ...] = ()
    """If any are named, only programs that exercise one of them run."""
    known: Sequence[KnownFailure] = ()
    spec: str = VERSION
    is_recording: bool = False
    """Whether known failures will be written from the run."""
    fails_fast: bool = False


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

    def run(self, batches: Iterable[Batch], progress: Callable[[str], None] = lambda _: None) -> None:
        """After Ctrl-C it returns with what it has, and no process left."""
        runners = [
            [
                BatchRunner(run.session.another() if job else run.session, run.results, self._is_over)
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
            arguments = time.monotonic() - started, self.options.is_recording, progress
            if self._is_over():
                self.has_failed_fast = True
                run, clause = next((run, id) for run in self.runs if (id := run.first_failure(self._clauses)))
                threads[run.session].submit(run.conclude, [clause], *arguments).result()
                return
            _wait([threads[run.session].submit(run.conclude, self._clauses, *arguments) for run in self.runs])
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

    def _run_batches(
        self,
        batches: Iterable[Batch],
        runners: list[list[BatchRunner]],
        threads: dict[Session, ThreadPoolExecutor],
        progress: Callable[[str], None],
    ) -> None:
        jobs = self.options.jobs
        queued: deque[list[Future[object]]] = deque()
        queued.append([thread.submit(session.start) for session, thread in threads.items()])
        for batch in self._own_parts(batches):
            mine = batch.programs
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

    def _own_parts(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """This shard's programs. All go into the log, so that every shard has the same one."""
        shard, shards = self.options.shard
        for batch in batches:
            mine = batch.programs[(shard - 1 - self.log.programs) % shards :: shards]
            self.log.add(batch)
            size = PROGRAMS_PER_PART if self.options.fails_fast else max(len(mine), 1)
            for start in range(0, len(mine), size):
                if self._is_over():
                    return
                yield batch._replace(programs=mine[start : start + size])


def _wait(futures: Sequence[Future[object]]) -> None:
    """The first error ends the wait."""
    for future in as_completed(futures):
        future.result()
