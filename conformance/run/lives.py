"""Joins episodes into the life of one engine, since starting an engine takes longer than most episodes do.

Each episode keeps its own plan, and is judged by its own steps' observations. In a life its names are its
own, and its last draws come after the next episode, so its resources outlive that one. A step that is about
the whole engine, such as a loss, is performed once for all the episodes. What an episode does just before
such a step stays there, with no other episode's frame in between.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from conformance.files.programs import JsonObject
from conformance.judge import Plan, plan
from conformance.judge.offers import Offer
from refmodel.core.ladders import CUMULATIVE, Ladder
from refmodel.core.steps import Lose
from refmodel.resources.requests import RepeatRequest

SHARED_OPERATIONS = ("lose", "restore", "collect", "close")
DRAWS = ("draw", "show")
FRAME_OPERATIONS = (*DRAWS, "idle", "repeat")
NAMING_KEYS = ("name", "sourceOf", "through", "copyOf")
NESTING_KEYS = ("steps", "cycles", "sprites", "layers")
# A failure that needs the whole life is shrunk from this much.
MOST_EPISODES, MOST_STEPS = 40, 800
LARGE_BYTES = 1 << 20

Place = tuple[int, int]
"""An episode, and one of its steps."""


@dataclass
class Life:
    episodes: list[Plan] = field(default_factory=list)

    @cached_property
    def requests(self) -> list[JsonObject]:
        if len(self.episodes) == 1:
            return self.episodes[0].requests
        return self._steps([each.requests for each in self.episodes])

    @cached_property
    def plan(self) -> Plan:
        """Of the life as one program."""
        if len(self.episodes) == 1:
            return self.episodes[0]
        steps = self._steps([each.program["steps"] for each in self.episodes])
        return plan(self.episodes[0].program | {"steps": steps})

    @property
    def reach(self) -> dict[Ladder, int]:
        """On the ladders where its episodes add up."""
        return {ladder: sum(each.reach.get(ladder, 0) for each in self.episodes) for ladder in CUMULATIVE}

    def without(self, episodes: Sequence[Plan]) -> "Life":
        return Life([each for each in self.episodes if not any(each is other for other in episodes)])

    def episode_at(self, step: int) -> Plan:
        """A step past the end is one of cleaning up, and counts as the last."""
        episode, _ = self._order[min(step, len(self._order) - 1)][0]
        return self.episodes[episode]

    def observations_by_episode(self, observations: Sequence[JsonObject]) -> list[list[JsonObject]]:
        own: list[list[JsonObject]] = [[] for _ in self.episodes]
        for places, observation in zip(self._order, observations, strict=True):
            for episode, _ in places:
                own[episode].append(observation)
        return own

    def _steps(self, by_episode: Sequence[Sequence[JsonObject]]) -> list[JsonObject]:
        firsts = (places[0] for places in self._order)
        return [_renamed(by_episode[episode][step], str(episode)) for episode, step in firsts]

    @cached_property
    def _order(self) -> list[list[Place]]:
        """For each step of the life, the steps that it stands for."""
        order: list[list[Place]] = []
        operations = list(map(_operations, self.episodes))
        for stretches in zip(*map(_stretches, operations), strict=True):
            is_before_a_shared_step = stretches[0].stop < len(operations[0])
            deferred: list[list[Place]] = []
            undrawn: list[list[Place]] = []
            for episode, stretch in enumerate(stretches):
                places, own = (
                    [[(episode, step)] for step in stretch],
                    operations[episode][stretch.start : stretch.stop],
                )
                end = _end_of_frames(own) if is_before_a_shared_step else len(own)
                cut = _start_of_last_draws(own[:end])
                order += [*places[:cut], *deferred]
                deferred = places[cut:end]
                undrawn += places[end:]
            order += [*deferred, *undrawn]
            if is_before_a_shared_step:
                order.append([(episode, stretch.stop) for episode, stretch in enumerate(stretches)])
        return order


def lives_of(episodes: Iterable[Plan], offer: Offer) -> Iterator[Life]:
    """Episodes go together if they have the same shared steps, and the binding can run their sum."""
    by_shared_steps: defaultdict[tuple[str, ...], list[Life]] = defaultdict(list)
    for episode in episodes:
        if _needs_its_own_engine(episode):
            yield Life([episode])
            continue
        lives = by_shared_steps[tuple(each for each in _operations(episode) if each in SHARED_OPERATIONS)]
        if not (life := next((each for each in lives if _has_room(each, episode, offer)), None)):
            lives.append(life := Life())
        life.episodes.append(episode)
    for lives in by_shared_steps.values():
        yield from lives


def _has_room(life: Life, episode: Plan, offer: Offer) -> bool:
    longer = Life([*life.episodes, episode])
    if len(longer.episodes) > MOST_EPISODES or longer.reach["steps"] > MOST_STEPS:
        return False
    return offer.allows(longer.reach) and offer.has(
        *(need for each in longer.episodes for need in each.needs)
    )


def _operations(episode: Plan) -> list[str]:
    return [step.request.op for step in episode.steps]


def _needs_its_own_engine(episode: Plan) -> bool:
    """A loss in a cycle cannot be shared, and a heap that one large cycle grew would hide the next."""
    if "collectable" in episode.needs:
        return True
    is_large = episode.reach.get("uploaded-bytes", 0) > LARGE_BYTES
    cycles = (step.request for step in episode.steps if isinstance(step.request, RepeatRequest))
    return any(Lose() in cycle.steps or (is_large and not cycle.until_steady) for cycle in cycles)


def _stretches(operations: Sequence[str]) -> Iterator[range]:
    """Those before, between and after the shared steps."""
    start = 0
    for index, operation in enumerate(operations):
        if operation in SHARED_OPERATIONS:
            yield range(start, index)
            start = index + 1
    yield range(start, len(operations))


def _end_of_frames(operations: Sequence[str]) -> int:
    end = len(operations)
    while end and operations[end - 1] not in FRAME_OPERATIONS:
        end -= 1
    return end


def _start_of_last_draws(operations: Sequence[str]) -> int:
    """The first of them stays with the change that it shows."""
    start = len(operations)
    while start > 1 and operations[start - 1] in DRAWS and operations[start - 2] in DRAWS:
        start -= 1
    return start


def _renamed(value: Any, suffix: str) -> Any:
    """Of a step, or of what it lists."""
    if isinstance(value, list):
        return [_renamed(each, suffix) for each in value]
    names = {key: f"{value[key]}.{suffix}" for key in NAMING_KEYS if value.get(key) is not None}
    lists = {key: _renamed(value[key], suffix) for key in NESTING_KEYS if isinstance(value.get(key), list)}
    return value | names | lists
