"""How a run grows with its rounds."""

from collections.abc import Iterator

from conformance.generate import DEFAULT_ROUNDS
from evidence.bench.commands import certify
from evidence.bench.figures import Figure


def measure() -> Iterator[Figure]:
    before, long, after = (certify("moderngl", f"--rounds={times * DEFAULT_ROUNDS}") for times in (1, 10, 1))
    yield Figure(
        "ten times the rounds on moderngl: time",
        [long.seconds / each.seconds for each in (before, after)],
        "≤ 10",
    )
    yield Figure(
        "the same: peak memory", [long.peak_bytes / each.peak_bytes for each in (before, after)], "≤ 1.2"
    )
