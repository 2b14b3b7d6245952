"""Which programs a run has, in batches, and the record of them that lets it be repeated."""

import gzip
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import IO, Literal, NamedTuple

import orjson

from conformance import generate
from conformance.files.programs import ProfileName, Program
from conformance.files.report import ProgramBatch
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge.offers import Offer
from conformance.machines.drawing import fresh_programs, ladder_programs
from conformance.messages.errors import CannotWrite

Origin = Literal["fixed", "machines", "sampler"]
"""Only the records of earlier releases have the last."""
Offers = Callable[[ProfileName], Iterable[Offer]]
"""Those of the bindings that a run has for a profile."""

# First use and closing have faults of their own, so these of a round's episodes get a new engine each.
EPISODES_ALONE = 1


class Batch(NamedTuple):
    programs: list[Program]
    origin: Origin
    is_joined: bool = False
    """Whether they are episodes, which share engines."""
    round: int | None = None
    offer: str | None = None
    """The digest of what they were drawn for. With None they are for every binding."""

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
        """For a binding that has everything."""
        return self.batches(lambda _: [Offer()])

    def batches(self, offers: Offers) -> Iterator[Batch]:
        deadline = time.monotonic() + (self.time_budget or 0)
        yield from self.corpus()
        yield from self.enumerated()
        for round in count():
            if round >= self.rounds and time.monotonic() >= deadline:
                break
            yield from self.drawn(round, offers)
            yield from self.ladders(round, offers)

    def count(self, offers: Offers) -> int:
        """Of its batches, if no time budget adds to them."""
        in_a_round = (
            3 * len(_distinct(offers(each))) if each in ENGINE_PROFILES else 1 for each in self.profiles
        )
        return 3 * len(self.profiles) + self.rounds * sum(in_a_round)

    def corpus(self) -> Iterator[Batch]:
        programs = generate.corpus()
        for profile in self.profiles:
            yield Batch(_of(profile, programs), "fixed", profile in ENGINE_PROFILES)

    def enumerated(self) -> Iterator[Batch]:
        """With the examples of SPEC.md."""
        examples = generate.examples()
        for profile in self.profiles:
            yield Batch(_of(profile, examples), "fixed")
        for profile in self.profiles:
            yield Batch(generate.enumerated_programs(profile), "fixed", profile in ENGINE_PROFILES)

    def drawn(self, round: int, offers: Offers) -> Iterator[Batch]:
        for profile in self.profiles:
            if profile not in ENGINE_PROFILES:
                yield Batch(fresh_programs(profile, self.seed, round, Offer()), "machines", round=round)
                continue
            for offer in _distinct(offers(profile)):
                episodes = fresh_programs(profile, self.seed, round, offer)
                yield Batch(episodes[:EPISODES_ALONE], "machines", False, round, offer.digest)
                yield Batch(episodes[EPISODES_ALONE:], "machines", True, round, offer.digest)

    def ladders(self, round: int, offers: Offers) -> Iterator[Batch]:
        for profile in filter(ENGINE_PROFILES.__contains__, self.profiles):
            for offer in _distinct(offers(profile)):
                episodes = ladder_programs(profile, self.seed, round, offer)
                yield Batch(episodes, "machines", True, round, offer.digest)


def _of(profile: ProfileName, programs: Sequence[Program]) -> list[Program]:
    return [program for program in programs if program["profile"] == profile]


def _distinct(offers: Iterable[Offer]) -> list[Offer]:
    """In an order that does not depend on that of the targets."""
    return [offer for _, offer in sorted({offer.digest: offer for offer in offers}.items())]


class ProgramLog:
    """A digest of the batches that pass through, and, given a file, a gzipped copy with one batch a line."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._hash = sha256()
        self._archive = file and gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0)
        self.batches = self.programs = self.rounds = 0
        self.origins: Counter[Origin] = Counter()
        self.profiles: set[str] = set()

    def add(self, batch: Batch) -> None:
        stored = ProgramBatch.model_construct(format=1, fixed=batch.is_fixed, programs=batch.programs)
        stored.machines = True if batch.origin == "machines" else None
        stored.joined, stored.round, stored.offer = batch.is_joined or None, batch.round, batch.offer
        line = orjson.dumps(stored.document()) + b"\n"
        self._hash.update(line)
        if self._archive:
            self._archive.write(line)
        self.batches += 1
        self.programs += len(batch.programs)
        self.profiles.update(program["profile"] for program in batch.programs)
        self.origins[batch.origin] += len(batch.programs)
        if batch.origin == "sampler":
            self.rounds += 1
        elif batch.round is not None:
            self.rounds = batch.round + 1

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
