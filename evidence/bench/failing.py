"""What shrinking and confirming add: a whole run of a faulty backend, against one of the right backend."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.generate import DEFAULT_ROUNDS
from evidence.bench.suite import certify
from evidence.faults.variants import FAULTS

# Most programs of their profiles fail on these.
BROAD_FAULTS = (
    "The total leaves out texture bytes",
    "The chain is taken for 4/3 of the base",
    "Uploaded at every use",
    "A region is read from the start of the data",
    "Material uniforms are written in every frame",
)


def measure() -> list[tuple[str, float, str]]:
    ratios = []
    for name in BROAD_FAULTS:
        [fault] = [fault for fault in FAULTS if fault.name == name]
        with TemporaryDirectory() as directory:
            target = replace(fault, target="moderngl").build(Path(directory))
            failing = certify(target.label, DEFAULT_ROUNDS, status=1)
        ratios.append(failing.seconds / certify("moderngl", DEFAULT_ROUNDS).seconds)
    return [(f"a failing run / a passing one, the slowest of {len(ratios)} faults", max(ratios), "≤ 3")]
