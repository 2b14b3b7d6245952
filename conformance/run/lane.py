"""Runs batches of programs on one process of a target, and goes on when it breaks down."""

import time
from collections import Counter, deque
from collections.abc import Sequence

from conformance.checks import Plan
from conformance.errors import CannotJudge
from conformance.run.process import Breakdown
from conformance.run.session import Binding, Session, broken_down
from conformance.run.tally import Tally

# A binding is given up after either, so that a target which always breaks down still ends in bounded time.
MAX_BREAKDOWNS = 12
MAX_SECONDS_LOST = 25


class Lane:
    def __init__(self, session: Session, tally: Tally) -> None:
        self.session, self.tally = session, tally
        self._breakdowns: Counter[Binding] = Counter()
        self._seconds_lost: dict[Binding, float] = {}
        self._given_up: set[Binding] = set()
        self._has_hung = False

    def run(self, plans: Sequence[Plan], *, is_fixed: bool) -> None:
        if not self.session.bindings:
            self.session.start()
        work = deque(
            (binding, plan) for binding in self.session.bindings for plan in plans if binding.can_run(plan)
        )
        while work := deque(item for item in work if item[0] not in self._given_up):
            try:
                self._run_until_breakdown(work, is_fixed)
            except CannotJudge as error:
                self.session.close()
                self._given_up.update(self.session.bindings)
                self.tally.problems.append(f"it could not be restarted: {error}")

    def _run_until_breakdown(self, work: deque[tuple[Binding, Plan]], is_fixed: bool) -> None:
        started = time.monotonic()
        try:
            for observations in self.session.observe(list(work)):
                binding, plan = work.popleft()
                self.tally.add(
                    binding, plan.program, self.session.judged(binding, plan, observations), is_fixed=is_fixed
                )
                started = time.monotonic()
        except Breakdown as breakdown:
            if breakdown.is_hang and not self._has_hung:
                # A stalled machine or driver is not the target's fault, so a first hang has to repeat.
                self._has_hung = True
                return
            binding, plan = work.popleft()
            try:
                outcome = self.session.locate(binding, plan, breakdown)
            except CannotJudge:
                outcome = broken_down(plan, len(plan.steps) - 1, breakdown)
            self.tally.add(binding, plan.program, outcome, is_fixed=is_fixed)
            self._breakdowns[binding] += 1
            self._seconds_lost[binding] = self._seconds_lost.get(binding, 0) + time.monotonic() - started
            if self._breakdowns[binding] >= MAX_BREAKDOWNS or self._seconds_lost[binding] > MAX_SECONDS_LOST:
                self._given_up.add(binding)
                self.tally.problems.append(
                    f"{binding.profile} on {binding.api} kept breaking down and was given up"
                )
