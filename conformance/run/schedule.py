"""Which programs a run has, in batches, and the record of them that lets it be repeated."""

import gzip
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import IO, Literal, NamedTuple

import orjson

from conformance import generate
from conformance.files.programs import ProfileName, Program
from conformance.files.report import ProgramBatch
from conformance.machines.drawing import machine_programs, machines_started, sampled_programs
from conformance.messages.errors import CannotWrite

Origin = Literal["fixed", "machines", "sampler"]


class Batch(NamedTuple):
    programs: list[Program]
    origin: Origin

    @property
    def is_fixed(self) -> bool:
        return self.origin == "fixed"


@dataclass(frozen=True)
class Schedule:
    profiles: tuple[ProfileName, ...]
    seed: int = 0
    rounds: int = generate.DEFAULT_ROUNDS
    time_budget: float | None = None
    """Seconds. More rounds are drawn until they have passed."""

    def __iter__(self) -> Iterator[Batch]:
        deadline = time.monotonic() + (self.time_budget or 0)
        for programs in generate.fixed_programs(self.profiles):
            yield Batch(programs, "fixed")
        with ExitStack() as stack:
            # They draw beside the rounds, unless the clock is to decide how many programs they get.
            is_settled = self.rounds >= generate.DEFAULT_ROUNDS or (self.rounds and not self.time_budget)
            started = (
                stack.enter_context(machines_started(self.profiles, self.seed, self.rounds))
                if is_settled
                else None
            )
            for round in count():
                if round >= self.rounds and time.monotonic() >= deadline:
                    break
                yield Batch(sampled_programs(self.profiles, self.seed, round), "sampler")
            if round:
                yield Batch(
                    started() if started else machine_programs(self.profiles, self.seed, round), "machines"
                )


class ProgramLog:
    """A digest of the batches that pass through, and, given a file, a gzipped copy with one batch a line."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._hash = sha256()
        self._archive = file and gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0)
        self.programs = self.rounds = 0
        self.origins: Counter[Origin] = Counter()
        self.profiles: set[str] = set()

    def add(self, batch: Batch) -> None:
        stored = ProgramBatch.model_construct(format=1, fixed=batch.is_fixed, programs=batch.programs)
        stored.machines = True if batch.origin == "machines" else None
        line = orjson.dumps(stored.document()) + b"\n"
        self._hash.update(line)
        if self._archive:
            self._archive.write(line)
        self.programs += len(batch.programs)
        self.profiles.update(program["profile"] for program in batch.programs)
        self.origins[batch.origin] += len(batch.programs)
        self.rounds += batch.origin == "sampler"

    def close(self) -> None:
        if self._archive:
            self._archive.close()

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()


def log_name(digest: str) -> str:
    return f"programs-{digest[:12]}.jsonl.gz"


def digest_of(batches: Iterable[Batch]) -> str:
    log = ProgramLog()
    for batch in batches:
        log.add(batch)
    return log.digest


@contextmanager
def program_log_in(directory: Path) -> Iterator[ProgramLog]:
    """The copy gets its name, which has the digest in it, only when it is whole."""
    partial = directory / f".programs.{os.getpid()}.partial"
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file, closing(ProgramLog(file)) as log:
            yield log
        partial.replace(directory / log_name(log.digest))
    except OSError as error:
        raise CannotWrite(f"cannot write to {error.filename or directory}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()
