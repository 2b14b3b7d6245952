"""A run's fresh programs. Hypothesis draws them from the machines' rules, for what a binding offers."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from tempfile import TemporaryDirectory
from typing import TypeVar

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from conformance import machines
from conformance.files.programs import ProfileName, Program
from conformance.files.spec import ENGINE_PROFILES
from conformance.files.steps import encode_program
from conformance.generate import ladders
from conformance.generate.choices import Choices
from conformance.judge.offers import Offer
from conformance.machines.base import Machine

Example = TypeVar("Example")

MACHINES: dict[str, type[Machine]] = {
    machine.profile: machine for machine in (getattr(machines, name) for name in machines.__all__)
}
# Small enough that memory stays flat, and that the next round is drawn while targets run this one.
PROGRAMS_PER_ROUND = {
    "counters": 60,
    "texture": 28,
    "cache": 12,
    "frame": 7,
    "content": 15,
    "lifetime": 5,
    "picture": 12,
}
# A loss takes as long as hundreds of steps, so the episodes that have one come together, and share it.
ROUNDS_BETWEEN_LOSSES = 4
# One draw for each choice would cost more than a driver's calls, and give many near copies of each program.
BYTES_OF_CHOICES = 256


def fresh_programs(profile: ProfileName, run_seed: int, round: int, offer: Offer) -> list[Program]:
    """They do not depend on which other profiles or targets a run has."""
    if profile in ENGINE_PROFILES and round % ROUNDS_BETWEEN_LOSSES != 1:
        offer = offer.without(["loss"])
    build = partial(program_of, profile, offer=offer)
    return _examples(build, PROGRAMS_PER_ROUND[profile], f"{run_seed} {round} {profile}")


def ladder_programs(profile: ProfileName, run_seed: int, round: int, offer: Offer) -> list[Program]:
    def build(choices: Choices) -> list[Program]:
        return [encode_program(profile, steps) for steps in ladders.episodes(profile, round, choices, offer)]

    [programs] = _examples(build, 1, f"{run_seed} {round} {profile} ladders")
    return programs


def program_of(profile: str, choices: Choices, offer: Offer = Offer()) -> Program:  # noqa: B008
    machine = MACHINES[profile]()
    machine.offers = [offer]
    machine.perform(machine.opening(choices))
    actions = [each for each in machine.actions() if offer.has(*each.needs) and choices.chance(each.share)]
    for _ in range(choices.number(1, machine.most_rules())):
        machine.perform(machine.next_steps(choices, actions))
    return machine.finish()


def _examples(build: Callable[[Choices], Example], count: int, key: str) -> list[Example]:
    return [build(Choices.from_bytes(each)) for each in _drawn_choices(count, key)]


@lru_cache(2)
def _drawn_choices(count: int, key: str) -> list[bytes]:
    """They are the same for every offer."""
    drawn: list[bytes] = []
    set_hypothesis_home_dir(_scratch().name)

    # Hypothesis always begins with all zeros, which is the same program for every seed.
    @seed(key)
    @settings(
        max_examples=1 + count,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.binary(min_size=BYTES_OF_CHOICES, max_size=BYTES_OF_CHOICES))
    def keep(choices: bytes) -> None:
        drawn.append(choices)

    keep()
    return drawn[1:]


@cache
def _scratch() -> TemporaryDirectory[str]:
    """Hypothesis keeps a cache, which does not belong in the user's directory."""
    return TemporaryDirectory(prefix="gpuconform-")
