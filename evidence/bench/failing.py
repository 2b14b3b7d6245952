"""How soon --fail-fast gives a reproducer, against a passing run of the backend that the fault is in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.files.spec import CLAUSES
from evidence.bench.commands import certify
from evidence.bench.figures import Figure
from evidence.faults.variants import FAULTS

EVERY = 20


def measure() -> Iterator[Figure]:
    passing, ratios = cache(lambda target: certify(target).seconds), []
    failing = [each for each in FAULTS if not each.is_unseen and CLAUSES[each.breaks].level == "MUST"]
    for fault in failing[::EVERY]:
        whole = replace(fault, target="moderngl") if fault.target == "python" else fault
        with TemporaryDirectory() as directory:
            seconds = certify(whole.build(Path(directory)).label, "--fail-fast", status=1).seconds
        ratios.append(passing(whole.target) / seconds)
    yield Figure(f"a passing run / --fail-fast, on every {EVERY}th fault", ratios, "≥ 3")
