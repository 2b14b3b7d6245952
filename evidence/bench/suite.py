"""Default runs against the last release: of the built-in backends, and of three real engines."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from conformance.files.spec import PROFILES
from evidence.bench.commands import ROOT, Run, certify
from evidence.bench.figures import Figure

RELEASE = "b468344"
BUILT_INS = ("moderngl", "wgpu", "chromium")
RELEASED_PROFILES = tuple(f"--profile={each}" for each in PROFILES if each != "picture")
ENGINES = ("three-webgl", "babylon-webgl", "pygfx")
ENGINE_PROFILES = ("--profile=content", "--profile=lifetime")
REPEATS = int(os.environ.get("REPEATS", 3))
GIB = 1 << 30

_run = partial(subprocess.run, check=True, capture_output=True, text=True)


def measure() -> Iterator[Figure]:
    python, runs = _release(), list[Run]()

    def against_the_release(name: str, then: Sequence[str], now: Sequence[str], status: int = 0) -> Figure:
        ratios = []
        for _ in range(REPEATS):
            released = certify(*then, status=status, python=python)
            runs.append(certify(*now, status=status))
            ratios.append(released.seconds / runs[-1].seconds)
        return Figure(f"the release's time / ours: {name}", ratios)

    alike = (*BUILT_INS, *RELEASED_PROFILES)
    yield against_the_release("the built-in backends, on its profiles", alike, alike)._replace(goal="≥ 1")
    yield against_the_release("the built-in backends, with picture", BUILT_INS, BUILT_INS)
    for engine in ENGINES:
        plain, known = (engine, *ENGINE_PROFILES), f"evidence/engines/known/{engine}.toml"
        yield against_the_release(engine, plain, plain, status=1)._replace(goal="≥ 2")
        released = python.parents[1] / f"{engine}.toml"
        released.write_text(_run(["git", "show", f"{RELEASE}:{known}"], cwd=ROOT).stdout)
        then, now = ((*plain, f"--known-failures={each}") for each in (released, ROOT / known))
        yield against_the_release(f"{engine}, with known failures", then, now)._replace(goal="≥ 4")
    largest = max(each.largest_process_bytes for each in runs)
    yield Figure("the largest process of those runs / 1 GiB", [largest / GIB], "≤ 1.5")


def _release() -> Path:
    """Its interpreter. It is installed from this repository's history, with the libraries that we have."""
    home = ROOT / "build" / RELEASE
    python = home / "bin/python"
    if not python.with_name("gpuconform").exists():
        _run([sys.executable, "-m", "venv", home])
        frozen = _run([sys.executable, "-m", "pip", "freeze", "--exclude-editable"]).stdout
        (home / "versions.txt").write_text(frozen)
        source = f"git+{ROOT.as_uri()}@{RELEASE}".replace("file:///", "file://localhost/")
        release = f"gpuconform[all,pygfx] @ {source}"
        _run([python, "-m", "pip", "install", "--constraint", home / "versions.txt", release])
    return python
