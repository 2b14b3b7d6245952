"""Runs batches of programs on one process of a target, and goes on when it crashes or hangs."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence

from conformance.judge import Plan
from conformance.messages.errors import CannotJudge
from conformance.run.results import Results
from conformance.workers.blame import has_suspects, locate, with_suspects_tried
from conformance.workers.process import Crash
from conformance.workers.session import Binding, Outcome, Session

# A binding is given up after either, so that a target which always crashes still ends in bounded time.
MAX_CRASHES = 12
MAX_SECONDS_LOST = 25


class BatchRunner:
    def __init__(self, session: Session, results: Results, is_over: Callable[[], bool] = bool) -> None:
        """Once the run `is_over`, no more programs are judged."""
        self.session, self.results, self._is_over = session, results, is_over
        self._crashes: Counter[Binding] = Counter()
        self._seconds_lost: dict[Binding, float] = {}
        self._given_up: set[Binding] = set()
        self._has_hung = False

    def run(self, plans: Sequence[Plan], *, is_fixed: bool) -> None:
        if not self.session.bindings:
            self.session.start()
        work = deque(
            (binding, plan) for binding in self.session.bindings for plan in plans if binding.can_run(plan)
        )
        while not self._is_over() and (work := deque(item for item in work if item[0] not in self._given_up)):
            try:
                self._run_until_crash(work, is_fixed)
            except CannotJudge as error:
                self.session.close()
                self._given_up.update(self.session.bindings)
                self.results.problems.append(f"it could not be restarted: {error}")

    def _run_until_crash(self, work: deque[tuple[Binding, Plan]], is_fixed: bool) -> None:
        started = time.monotonic()
        # Another program can run only when those that were sent ahead have been answered.
        waiting: list[tuple[Binding, Outcome]] = []
        try:
            for observations in self.session.observe(list(work)):
                binding, plan = work.popleft()
                if self._is_over():
                    continue
                outcome = self.session.judged(binding, plan, observations)
                if has_suspects(outcome):
                    waiting.append((binding, outcome))
                else:
                    self.results.add(binding, outcome, is_fixed=is_fixed)
                if outcome.judgement.calls >= len(plan.steps):
                    self.results.cover(binding, plan.needs)
                started = time.monotonic()
        except Crash as crash:
            # A stalled machine or driver is not the target's fault, so a first hang has to repeat.
            if self._has_hung or not crash.is_hang:
                binding, plan = work.popleft()
                process = self.session.crashed(plan, crash).process
                waiting.append((binding, self._located(binding, plan, crash)._replace(process=process)))
                self._count_crash(binding, time.monotonic() - started)
            self._has_hung |= crash.is_hang
        for binding, outcome in waiting:
            self.results.add(binding, with_suspects_tried(self.session, binding, outcome), is_fixed=is_fixed)

    def _located(self, binding: Binding, plan: Plan, crash: Crash) -> Outcome:
        try:
            return locate(self.session, binding, plan, crash)
        except CannotJudge:
            return self.session.crashed(plan, crash)

    def _count_crash(self, binding: Binding, seconds: float) -> None:
        self._crashes[binding] += 1
        self._seconds_lost[binding] = self._seconds_lost.get(binding, 0) + seconds
        if self._crashes[binding] >= MAX_CRASHES or self._seconds_lost[binding] > MAX_SECONDS_LOST:
            self._given_up.add(binding)
            self.results.problems.append(
                f"{binding.profile} on {binding.api} kept crashing or hanging and was given up"
            )
