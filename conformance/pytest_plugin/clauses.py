"""The tests that the pytest plugin adds.

A profile's programs run once, through the command, split into one shard for each xdist worker. A test
first runs the shards that no other worker has taken, then waits for the rest, and reads the merged report.
"""

import os
import subprocess
import sys
import warnings
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import pytest
from click import ClickException, unstyle
from filelock import FileLock, Timeout

from conformance.cli.certify import certify
from conformance.files.output import DEFAULT_DIRECTORY
from conformance.files.report import (
    TargetResult,
)
from conformance.files.reproducers import reproducer_path
from conformance.files.spec import CLAUSES, VERSION
from conformance.files.versions import clauses_of
from conformance.messages.errors import CannotJudge
from conformance.platforms import split_words
from conformance.reports.merge import merge
from conformance.reports.store import read_report, write_reproducers
from conformance.reports.terminal import failure_lines
from conformance.reports.verdict import shortfalls
from conformance.reports.wording import replay_command, stale_advice


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    targets = metafunc.config.getoption("gpuconform") or metafunc.config.getini("gpuconform_targets")
    cases = [
        pytest.param(target, id, id=f"{target}-{clause.profile}-{id}")
        for target in targets
        for id, clause in clauses_of(_version(metafunc.config)).items()
    ]
    metafunc.parametrize(("target", "clause"), cases)


def _version(config: pytest.Config) -> str:
    """The one that the command will take from its arguments or its settings."""
    try:
        context = certify.make_context("certify", split_words(config.getoption("gpuconform_args")))
    except (ClickException, CannotJudge, ValueError):
        # Each test then fails with the command's own message.
        return VERSION
    return str(context.params["spec"])


def test_clause(
    target: str, clause: str, pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> None:
    workers = getattr(pytestconfig, "workerinput", {}).get("workercount")
    shared = tmp_path_factory.getbasetemp().parent if workers else tmp_path_factory.getbasetemp()
    arguments = (
        target,
        "--profile",
        CLAUSES[clause].profile,
        *split_words(pytestconfig.getoption("gpuconform_args")),
    )
    judged = _judged(arguments, shared, workers or 1)
    if isinstance(judged, str):
        pytest.fail(judged, pytrace=False)
    result = judged.clauses[clause]
    if result.status == "not applicable":
        pytest.skip(result.reason or "")
    if result.stale:
        pytest.fail(stale_advice(result), pytrace=False)
    if result.known:
        pytest.xfail(result.known.reason)
    if result.failure:
        lines = [
            *failure_lines(judged.name, clause, result.failure),
            f"  replay:   {replay_command(judged, reproducer_path(judged.name, clause), DEFAULT_DIRECTORY)}",
        ]
        if result.status == "failed":
            pytest.fail(unstyle("\n".join(lines)), pytrace=False)
        warnings.warn(unstyle("\n".join(lines)), stacklevel=1)
    elif result.status != "passed" or judged.problems:
        pytest.fail("; ".join(judged.problems) or f"not exercised: {result.reason}", pytrace=False)
    elif shortfalls(judged) and all(each.status != "not exercised" for each in judged.clauses.values()):
        # No other test would tell of a required capability that has no clause.
        pytest.fail("; ".join(shortfalls(judged)), pytrace=False)


@cache
def _judged(arguments: tuple[str, ...], shared: Path, shards: int) -> TargetResult | str:
    """The target's part of the merged report, or why there is none."""
    name = sha256(repr(arguments).encode()).hexdigest()[:12]
    directories = {
        f"{index}/{shards}": shared / f"gpuconform-{name}-{index}" for index in range(1, shards + 1)
    }
    for waits in (False, True):
        for shard, directory in directories.items():
            _run_once(directory, [*arguments, "--shard", shard], waits)
    for directory in directories.values():
        if not (directory / "report.json").exists():
            return (directory / "log").read_text(errors="replace")
    report = merge([read_report(directory) for directory in directories.values()])
    write_reproducers(report, DEFAULT_DIRECTORY, list(directories.values()))
    return report.targets[0]


def _run_once(directory: Path, arguments: list[str], waits: bool) -> None:
    directory.mkdir(exist_ok=True)
    with (
        suppress(Timeout),
        FileLock(directory / "lock", blocking=waits),
        (directory / "log").open("a") as log,
    ):
        if not (directory / "log").stat().st_size:
            command = [sys.executable, "-P", "-m", "gpuconform", "certify", *arguments, f"--out={directory}"]
            subprocess.run(
                command, stdout=log, stderr=log, env=os.environ | {"GITHUB_STEP_SUMMARY": ""}, check=False
            )
