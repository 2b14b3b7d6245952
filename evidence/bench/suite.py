"""A default run of the built-in backends: against the first release, and against its workers alone."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.files.spec import PROFILES
from conformance.judge import Plan, plan
from conformance.run.schedule import Schedule
from conformance.workers.session import Session
from conformance.workers.targets import Target
from evidence.bench.commands import certify, cold
from evidence.bench.figures import Figure

ROOT = Path(__file__).parents[2]
FIRST_RELEASE = "0f5f43b"
TARGETS = ("moderngl", "wgpu", "chromium")
REPEATS = int(os.environ.get("REPEATS", 3))


def measure() -> Iterator[Figure]:
    python = _first_release()
    plans = [plan(program) for batch in Schedule(tuple(PROFILES)) for program in batch.programs]
    deque((each.requests for each in plans), maxlen=0)
    four, six, judging = [], [], []
    for _ in range(REPEATS):
        released = certify(*TARGETS, python=python).seconds
        four.append(released / certify(*TARGETS, "--spec=1.0").seconds)
        whole = certify(*TARGETS).seconds
        six.append(whole / released)
        judging.append(whole / _unjudged_seconds(plans))
    yield Figure("the first release's time / that of its four profiles now", four, "≥ 2")
    yield Figure("six profiles / the first release's four", six, "≤ 1")
    yield Figure("a default run / its workers replaying the programs unjudged", judging, "≤ 1.5")


def _first_release() -> Path:
    """Its interpreter. It is installed from this repository's history, with the libraries that we have."""
    home = ROOT / "build" / FIRST_RELEASE
    python = home / "bin/python"
    if not python.with_name("gpuconform").exists():
        run = partial(subprocess.run, check=True, capture_output=True, text=True)
        run([sys.executable, "-m", "venv", home])
        frozen = run([sys.executable, "-m", "pip", "freeze", "--exclude-editable"]).stdout
        (home / "versions.txt").write_text(frozen)
        release = f"gpuconform[all] @ git+{ROOT.as_uri()}@{FIRST_RELEASE}".replace(
            "file:///", "file://localhost/"
        )
        run([python, "-m", "pip", "install", "--constraint", home / "versions.txt", release])
    return python


def _unjudged_seconds(plans: list[Plan]) -> float:
    def replay(name: str) -> None:
        with closing(Session(Target(name, environment=cold(scratch)), 120)) as session:
            session.start()
            work = [
                (binding, each) for each in plans for binding in session.bindings if binding.can_run(each)
            ]
            deque(session.observe(work), maxlen=0)

    with TemporaryDirectory() as scratch, ThreadPoolExecutor(len(TARGETS)) as pool:
        started = time.perf_counter()
        list(pool.map(replay, TARGETS))
        return time.perf_counter() - started
