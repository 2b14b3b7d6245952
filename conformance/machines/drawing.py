"""Draws a run's fresh programs from the machines: a few by Hypothesis, and many by the sampler."""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson
from gpuconform import command_line
from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from conformance import machines
from conformance.files.programs import Program
from conformance.generate import DEFAULT_ROUNDS
from conformance.generate.choices import Choices
from conformance.guardian import Ward
from conformance.machines.base import Action, Machine
from conformance.messages.errors import CannotJudge

MACHINES: dict[str, type[Machine]] = {
    machine.profile: machine for machine in (getattr(machines, name) for name in machines.__all__)
}
# Small enough that memory stays flat, and that the next round is drawn while targets run this one.
SAMPLES_PER_ROUND = {"counters": 60, "texture": 24, "cache": 10, "frame": 5, "content": 15, "lifetime": 3}
EXAMPLES_PER_ROUND = 4
RULES_PER_EXAMPLE = 20


def sampled_programs(profiles: Sequence[str], seed: int, round: int) -> list[Program]:
    """A profile's programs do not depend on which other profiles are asked for."""
    return [
        sample(profile, choices)
        for profile in profiles
        for choices in [Choices.from_seed(f"{seed} {round} {profile}")] * SAMPLES_PER_ROUND[profile]
    ]


def sample(profile: str, choices: Choices) -> Program:
    """Applies the machine's rules without Hypothesis, whose draws cost more than a driver's calls."""
    machine = MACHINES[profile]()
    machine.perform(machine.opening(choices))
    weights = {each: each.weight for each in _actions(profile) if choices.chance(each.share)}
    for _ in range(choices.number(1, machine.longest_sample())):
        if not (chosen := choices.weighted(weights)).is_possible(machine):
            chosen = choices.weighted({each: each.weight for each in weights if each.is_possible(machine)})
        machine.perform(chosen.choose(machine, choices))
    return machine.finish()


def machine_programs(profiles: Sequence[str], seed: int, rounds: int) -> list[Program]:
    with machines_started(profiles, seed, rounds) as programs:
        return programs()


@contextmanager
def machines_started(
    profiles: Sequence[str], seed: int, rounds: int
) -> Iterator[Callable[[], list[Program]]]:
    """Yields what waits for their programs. Rounds past the default are left to the sampler.

    Hypothesis makes each choice. It runs in a process of its own, because it borrows constants from whichever
    modules are loaded, and a seed must give every shard the same programs.
    """
    examples = EXAMPLES_PER_ROUND * min(rounds, DEFAULT_ROUNDS)
    with TemporaryDirectory(prefix="gpuconform-") as scratch:
        output, errors = Path(scratch, "programs"), Path(scratch, "errors")
        command = [*command_line(__name__), str(seed), str(examples), *profiles]
        environment = os.environ | {"HYPOTHESIS_STORAGE_DIRECTORY": scratch}
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            process = subprocess.Popen(command, env=environment, stdout=stdout, stderr=stderr)

        def programs() -> list[Program]:
            if process.wait():
                raise CannotJudge(f"the state machines failed:\n{errors.read_text(errors='replace')}")
            return [orjson.loads(line) for line in output.read_bytes().splitlines()]

        ward = Ward(process.pid, scratch)
        try:
            yield programs
        finally:
            ward.end()
            process.wait()


@cache
def _actions(profile: str) -> list[Action[Any]]:
    members = (getattr(MACHINES[profile], name) for name in dir(MACHINES[profile]))
    return [member.action for member in members if hasattr(member, "action")]


def _print_examples(profile: str, number: int, examples: int) -> None:
    def print_program(machine: Machine, program: Program) -> None:
        if program["steps"]:
            sys.stdout.buffer.write(orjson.dumps(program) + b"\n")

    generation = settings(
        max_examples=examples,
        stateful_step_count=RULES_PER_EXAMPLE,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    printing = type("Printing", (MACHINES[profile],), {"check": print_program})
    run_state_machine_as_test(seed(f"{number} {profile}")(printing), settings=generation)


def main(number: str, examples: str, *profiles: str) -> None:
    # The process is short-lived, and the collector would only walk the same objects again and again.
    gc.disable()
    for each in profiles:
        _print_examples(each, int(number), int(examples))
