"""The record of a run's programs, which lies beside its report."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance.files.reading import parse_json, write_atomically
from conformance.files.records import validated
from conformance.files.report import (
    ProgramBatch,
    Report,
)
from conformance.messages.errors import CannotJudge
from conformance.run.schedule import Batch, Origin, log_name

MAX_LINE_BYTES = 16 << 20


@dataclass(frozen=True)
class RecordedPrograms:
    """Read a line at a time, since a run with a time budget may leave any number of them."""

    path: Path

    def __iter__(self) -> Iterator[Batch]:
        try:
            with gzip.open(self.path) as file:
                for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                    place = f"{self.path}: line {number}"
                    if len(line) > MAX_LINE_BYTES:
                        raise CannotJudge(f"{place}: larger than the limit of {MAX_LINE_BYTES >> 20} MiB")
                    batch = validated(parse_json(line.decode(), place), ProgramBatch, place)
                    fresh: Origin = "machines" if batch.machines else "sampler"
                    origin = "fixed" if batch.fixed else fresh
                    yield Batch(batch.programs, origin, bool(batch.joined), batch.round, batch.offer)
        except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
            raise CannotJudge(f"{self.path}: not a readable record of programs: {error}") from error


def copy_programs(report: Report, sources: Sequence[Path], directory: Path) -> None:
    """So that a merged report can be verified as its parts could."""
    for name in {log_name(target.run.digest) for target in report.targets}:
        if record := next(filter(Path.is_file, (source / name for source in sources)), None):
            write_atomically(directory / name, record.read_bytes())
