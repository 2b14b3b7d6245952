"""Drives the real command."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMAND = [str(Path(sys.executable).with_name("gpuconform"))]


def gpuconform(*args, cwd=None, env=None, input=None, timeout=300):
    """`env` adds to the environment. A traceback from the judge fails the test, whatever else it asserts."""
    environment = {key: value for key, value in os.environ.items() if key != "GITHUB_STEP_SUMMARY"} | (
        env or {}
    )
    result = subprocess.run(
        [*COMMAND, *map(str, args)],
        cwd=cwd,
        env=environment,
        input=input,
        timeout=timeout,
        capture_output=True,
        text=True,
    )
    assert not result.stderr.startswith("Traceback"), result.stderr
    return result
