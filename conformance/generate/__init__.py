"""The values that steps are made of, and the fixed programs, which no seed changes."""

import json
from hashlib import sha256
from pathlib import Path

from conformance.files.programs import ProfileName, Program
from conformance.files.spec import CLAUSES
from conformance.generate import enumerated, scale

CORPUS = Path(__file__).with_name("corpus.jsonl")
DEFAULT_ROUNDS = 10


def corpus() -> list[Program]:
    """Minimised programs, each of which has caught a fault."""
    return [json.loads(line) for line in CORPUS.read_bytes().splitlines()]


def corpus_digest() -> str:
    return sha256(CORPUS.read_bytes()).hexdigest()


def examples() -> list[Program]:
    return [example.program for clause in CLAUSES.values() for example in clause.examples()]


def enumerated_programs(profile: ProfileName) -> list[Program]:
    return [*enumerated.programs(profile), *scale.programs(profile)]
