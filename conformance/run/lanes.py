"""A target's processes. Its programs run in four lanes, each of which has a process to itself.

So a process sees the same programs on any number of cores, which decide only how many lanes work at once.
"""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from queue import SimpleQueue
from typing import TypeVar

from conformance.files.spec import ENGINE_PROFILES
from conformance.workers.session import Session

Item = TypeVar("Item")
Result = TypeVar("Result")

LANES = (*ENGINE_PROFILES, "others")


def lane_of(profile: str) -> str:
    return profile if profile in ENGINE_PROFILES else "others"


def shared_cores() -> threading.Semaphore:
    """One more than the machine has, since a lane often waits for its process or for the judge."""
    return threading.Semaphore((os.cpu_count() or 1) + 1)


class Lanes:
    """Each has a thread, so its work is done in order. A lane's process starts with its first work."""

    def __init__(self, first: Session, cores: threading.Semaphore | None = None) -> None:
        """With no `cores`, all lanes are the one session."""
        self.first, self._cores = first, cores
        self._sessions: dict[str, Session] = {}
        self._threads = {first: ThreadPoolExecutor(1)}

    def session(self, profile: str) -> Session:
        lane = lane_of(profile) if self._cores else LANES[0]
        if lane not in self._sessions:
            self._sessions[lane] = self.first.another() if self._sessions else self.first
            self._threads.setdefault(self._sessions[lane], ThreadPoolExecutor(1))
        return self._sessions[lane]

    def submit(self, session: Session, work: Callable[[], Result]) -> Future[Result]:
        def on_a_core() -> Result:
            with self._cores or nullcontext():
                return work()

        return self._threads[session].submit(on_a_core)

    def in_own_lanes(
        self,
        work: Callable[[Session, Item], Result],
        items: Iterable[Item],
        profile_of: Callable[[Item], str],
    ) -> list[Result]:
        """Each on the process that ran its profile, with all that was left there."""
        own = [(self.session(profile_of(item)), item) for item in items]
        futures = [self.submit(session, partial(work, session, item)) for session, item in own]
        return [future.result() for future in futures]

    def in_any_lane(self, work: Callable[[Session, Item], Result], items: Sequence[Item]) -> list[Result]:
        """For work that does not depend on what a process has seen."""
        for lane in LANES:
            if len(self._threads) < min(len(items), os.cpu_count() or 1):
                self.session(lane)
        idle: SimpleQueue[Session] = SimpleQueue()
        for session in self._threads:
            idle.put(session)

        def on_an_idle_one(item: Item) -> Result:
            session = idle.get()
            try:
                return self.submit(session, partial(work, session, item)).result()
            finally:
                idle.put(session)

        with ThreadPoolExecutor(len(self._threads)) as pool:
            return list(pool.map(on_an_idle_one, items))

    def close(self) -> None:
        for session, thread in self._threads.items():
            thread.shutdown(cancel_futures=True)
            session.close()
