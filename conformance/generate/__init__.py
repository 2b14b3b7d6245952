"""The programs of a run: first the fixed ones, which no seed changes, then fresh ones from Hypothesis."""

import json
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from conformance.files.spec import CLAUSES
from conformance.generate import enumerated, scale
from conformance.generate.cache import cache_program
from conformance.generate.choices import Choices, tapes
from conformance.generate.counters import counters_program
from conformance.generate.frame import frame_program
from conformance.generate.texture import texture_program
from conformance.judge.planner import Program

CORPUS = Path(__file__).with_name("corpus.jsonl")

GENERATORS: dict[str, Callable[[Choices], Program]] = {
    "counters": counters_program,
    "texture": texture_program,
    "cache": cache_program,
    "frame": frame_program,
}

# Small enough that memory stays flat, and that the next round is drawn while targets run this one.
PROGRAMS_PER_ROUND = {"counters": 60, "texture": 24, "cache": 10, "frame": 5}
DEFAULT_ROUNDS = 10


def corpus() -> list[Program]:
    """Minimised programs, each of which has caught a fault."""
    return [json.loads(line) for line in CORPUS.read_bytes().splitlines()]


def corpus_digest() -> str:
    return sha256(CORPUS.read_bytes()).hexdigest()


def fixed_programs(profiles: Sequence[str]) -> Iterator[list[Program]]:
    examples = [example.program for clause in CLAUSES.values() for example in clause.examples()]
    yield [program for program in (*corpus(), *examples) if program["profile"] in profiles]
    for profile in profiles:
        yield [*enumerated.programs(profile), *scale.programs(profile)]


def fresh_programs(profiles: Sequence[str], seed: int, round: int) -> list[Program]:
    """A profile's programs do not depend on which other profiles are asked for."""
    return [
        GENERATORS[profile](Choices.from_tape(tape))
        for profile in profiles
        for tape in tapes(f"{seed} {round} {profile}", PROGRAMS_PER_ROUND[profile])
    ]
