"""Runs batches of programs on one process of a target, and goes on when it fails, crashes or hangs."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from conformance.files.programs import JsonObject
from conformance.judge import Plan
from conformance.messages.errors import CannotJudge
from conformance.run.fairness import Fairness
from conformance.run.lives import Life, lives_of
from conformance.run.results import Results
from conformance.run.schedule import Batch
from conformance.workers.bindings import Binding
from conformance.workers.blame import has_suspects, locate, run_blamed, with_suspects_tried
from conformance.workers.process import Crash
from conformance.workers.session import Outcome, Session

# A binding is given up after either, so that a target which always crashes still ends in bounded time.
MAX_CRASHES = 12
MAX_SECONDS_LOST = 25

Work = tuple[Binding, Life]


class _Setback(NamedTuple):
    """A life in which some episodes failed. Each may be to blame itself, or what came before it may be."""

    binding: Binding
    life: Life
    doubtful: list[Plan]
    excused: list[Plan]
    seen: list[JsonObject]


class BatchRunner:
    def __init__(
        self,
        session: Session,
        results: Results,
        is_over: Callable[[], bool] = bool,
        shard: tuple[int, int] = (1, 1),
    ) -> None:
        """Once the run `is_over`, no more programs are judged."""
        self.session, self.results, self._is_over, self._shard = session, results, is_over, shard
        self._crashes: Counter[Binding] = Counter()
        self._seconds_lost: dict[Binding, float] = {}
        self._given_up: set[Binding] = set()
        self._lives: Counter[Binding] = Counter()
        self._is_fixed = False
        self._fairness = Fairness(session)

    def run(self, batch: Batch, plans: Sequence[Plan], bindings: Sequence[Binding]) -> None:
        self._is_fixed = batch.is_fixed
        work = [(binding, life) for binding in bindings for life in self._own_lives(batch, plans, binding)]
        try:
            setbacks = [each for each in self._outcomes(work) if isinstance(each, _Setback)]
            for setback in setbacks:
                self._find_the_culprits(setback)
        except CannotJudge as error:
            self.session.close()
            self._given_up.update(self.session.bindings)
            self.results.problems.append(f"it could not go on: {error}")

    def _own_lives(self, batch: Batch, plans: Sequence[Plan], binding: Binding) -> Iterator[Life]:
        """Shards deal out whole lives, so that each is what it would be in one run."""
        able, (shard, shards) = filter(binding.can_run, plans), self._shard
        if not batch.is_joined:
            yield from (Life([each]) for each in able)
            return
        for life in lives_of(able, binding.offer):
            self._lives[binding] += 1
            if self._lives[binding] % shards == shard % shards:
                yield life

    def _find_the_culprits(self, setback: _Setback) -> None:
        """An episode that fails on a new engine is to blame itself. Otherwise the life is."""
        binding, life, doubtful, excused, seen = setback
        alone = self._outcomes([(binding, Life([each])) for each in doubtful])
        passed = {id(each.plan) for each in alone if isinstance(each, Outcome) and not _has_failed(each)}
        failed = [each for each in doubtful if id(each) not in passed]
        if len(failed) == len(doubtful) or binding in self._given_up or self._is_over():
            return
        if failed or excused:
            # The others may only have suffered from these, so they get another engine without them.
            outcome = run_blamed(self.session, binding, life.without([*failed, *excused]).plan)
        else:
            outcome = self.session.judged(binding, life.plan, seen)
        if settled := self._settled(binding, _to_first_failure(outcome)):
            self.results.add_failure(binding, _to_first_failure(settled), is_fixed=self._is_fixed)

    def _outcomes(self, all_work: Sequence[Work]) -> list[Outcome | _Setback]:
        """Counts what is settled. It gives the setbacks, and the outcomes of the programs that ran alone."""
        work, outcomes = deque(all_work), list[Outcome | _Setback]()
        while not self._is_over() and (work := deque(item for item in work if item[0] not in self._given_up)):
            outcomes += self._run_until_crash(work)
        return outcomes

    def _run_until_crash(self, work: deque[Work]) -> Iterator[Outcome | _Setback]:
        started = time.monotonic()
        # Another program can run only when those that were sent ahead have been answered.
        waiting: list[tuple[Binding, Outcome]] = []
        try:
            for observations in self.session.observe([(binding, life.requests) for binding, life in work]):
                binding, life = work.popleft()
                if self._is_over():
                    continue
                if len(life.episodes) > 1:
                    yield from self._judge_episodes(binding, life, observations)
                elif self._is_unsettled(
                    binding, outcome := self.session.judged(binding, life.plan, observations)
                ):
                    waiting.append((binding, outcome))
                else:
                    self.results.add(binding, outcome, is_fixed=self._is_fixed)
                    yield outcome
                started = time.monotonic()
        except Crash as crash:
            waiting += self._after_a_crash(work, crash, time.monotonic() - started)
        for binding, outcome in waiting:
            if settled := self._settled(binding, outcome):
                self.results.add(binding, settled, is_fixed=self._is_fixed)
                yield settled

    def _is_unsettled(self, binding: Binding, outcome: Outcome) -> bool:
        is_doubted = self._fairness.doubts(binding, outcome) and not self.results.is_excused(outcome)
        return is_doubted or has_suspects(outcome)

    def _settled(self, binding: Binding, outcome: Outcome) -> Outcome | None:
        """None if the binding cannot be judged."""
        if _has_failed(outcome) and (reason := self._fairness.why_blind(binding)):
            self._given_up.add(binding)
            self.results.problems.append(reason)
            return None
        return with_suspects_tried(self.session, binding, self._fairness.retried(binding, outcome))

    def _judge_episodes(
        self, binding: Binding, life: Life, observations: list[JsonObject]
    ) -> Iterator[_Setback]:
        doubtful, excused = [], []
        for episode, own in zip(life.episodes, life.observations_by_episode(observations), strict=True):
            outcome = self.session.judged(binding, episode, own)
            if _has_failed(outcome) and not self.results.is_excused(outcome):
                doubtful.append(episode)
                continue
            self.results.add(binding, outcome, is_fixed=self._is_fixed)
            if _has_failed(outcome):
                excused.append(episode)
        if doubtful:
            yield _Setback(binding, life, doubtful, excused, observations)
        elif not excused:
            self.results.note_age(binding, life.reach)

    def _after_a_crash(
        self, work: deque[Work], crash: Crash, seconds: float
    ) -> Iterator[tuple[Binding, Outcome]]:
        """Gives the program to blame, if one is, and leaves in `work` what is still to be judged."""
        binding, life = work[0]
        self._count_crash(binding, seconds)
        again = self.session.run(binding, life.plan)
        if not again.crash:
            self.results.problems.append(_unrepeated(binding, crash))
            return
        work.popleft()
        outcome = locate(self.session, binding, life.plan, again.crash)
        if len(life.episodes) > 1:
            episode = life.episode_at(len(outcome.plan.steps) - 1)
            work.appendleft((binding, life.without([episode])))
            alone = run_blamed(self.session, binding, episode)
            outcome = alone if alone.crash else outcome
        yield binding, outcome

    def _count_crash(self, binding: Binding, seconds: float) -> None:
        self._crashes[binding] += 1
        self._seconds_lost[binding] = self._seconds_lost.get(binding, 0) + seconds
        if self._crashes[binding] >= MAX_CRASHES or self._seconds_lost[binding] > MAX_SECONDS_LOST:
            self._given_up.add(binding)
            self.results.problems.append(
                f"{binding.profile} on {binding.api} kept crashing or hanging and was given up"
            )


def _unrepeated(binding: Binding, crash: Crash) -> str:
    """No clause can be blamed, since the fault may be the machine's. Nor has the target passed."""
    last_words = "".join(f" ({line:.200})" for line in crash.stderr.splitlines()[-1:])
    return (
        f"it {crash}{last_words} in a program of {binding.profile} on {binding.api}, but not when a new"
        " process ran that program. Look for what builds up in its process; if the machine was busy, run"
        " again with a longer --timeout"
    )


def _has_failed(outcome: Outcome) -> bool:
    return bool(outcome.judgement.every_violation or outcome.crash)


def _to_first_failure(outcome: Outcome) -> Outcome:
    """What fails later in a life may only follow from that."""
    violations = outcome.judgement.every_violation
    first = min((each.step for each in violations), default=0)
    own = [each for each in violations if each.step == first]
    return outcome._replace(judgement=outcome.judgement._replace(every_violation=own))
