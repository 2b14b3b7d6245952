"""Times `gpuconform certify` as a user runs it."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[2]
SAMPLE_SECONDS = 0.5


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    """Of the judge and its workers together."""
    largest_process_bytes: int


def cold(scratch: str) -> dict[str, str]:
    """The variables under which Mesa finds no shader of an earlier run."""
    return {"MESA_SHADER_CACHE_DIR": scratch}


def certify(*arguments: str, status: int = 0, python: Path = Path(sys.executable)) -> Run:
    # An engine's package is looked for above the current directory.
    (ROOT / "build").mkdir(exist_ok=True)
    with TemporaryDirectory(dir=ROOT / "build") as out:
        command = [str(python.with_name("gpuconform")), "certify", *arguments, "--timeout=120", "--out=."]
        started, peak, largest, quiet = time.perf_counter(), 0, 0, subprocess.DEVNULL
        judge = psutil.Popen(command, cwd=out, env=os.environ | cold(out), stdout=quiet, stderr=quiet)
        while judge.poll() is None:
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (judge, *judge.children(recursive=True))]
                peak, largest = max(peak, sum(sizes)), max(largest, *sizes)
                judge.wait(SAMPLE_SECONDS)
        if judge.returncode != status:
            raise RuntimeError(f"certify {' '.join(arguments)} exited with {judge.returncode}")
        return Run(time.perf_counter() - started, peak, largest)
