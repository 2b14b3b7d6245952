"""How fast the suite checks calls on moderngl, against Hypothesis doing nothing, and how a run scales."""

import json
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from hypothesis import HealthCheck, settings, strategies
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from conformance.files.programs import ProfileName
from conformance.files.spec import PROFILES
from conformance.generate import DEFAULT_ROUNDS
from conformance.judge import plan
from conformance.run.batches import BatchRunner
from conformance.run.results import Results
from conformance.run.schedule import Schedule
from conformance.workers.session import DEFAULT_TIMEOUT, Session
from conformance.workers.targets import Target

REPEATS = 3


class Run(NamedTuple):
    calls: int
    seconds: float
    peak_bytes: int


def measure() -> list[tuple[str, float, str]]:
    runs, whole, cold, warm = [], [], [], []
    with closing(Session(Target("moderngl"), DEFAULT_TIMEOUT)) as session:
        replay_rate(session)
        for _ in range(REPEATS):
            baseline = idle_machine_rate()
            runs.append(certify("moderngl", DEFAULT_ROUNDS))
            whole.append(runs[-1].calls / runs[-1].seconds / baseline)
            fixed = certify("moderngl", 0)
            cold.append(fixed.calls / fixed.seconds / baseline)
            warm.append(replay_rate(session) / baseline)
    long, usual = (
        certify("moderngl", 10 * DEFAULT_ROUNDS),
        sorted(runs, key=lambda run: run.seconds)[REPEATS // 2],
    )
    return [
        ("certify moderngl, calls a second / an idle state machine's steps", median(whole), "≥ 1"),
        ("the fixed programs alone, start-up included", median(cold), "≥ 5"),
        ("the fixed programs alone, on a started target", median(warm), "≥ 5"),
        ("ten times the rounds: time", long.seconds / usual.seconds, "≤ 11"),
        ("ten times the rounds: peak memory", long.peak_bytes / usual.peak_bytes, "≤ 1.2"),
    ]


def idle_machine_rate() -> float:
    steps = []

    class Idle(RuleBasedStateMachine):
        @rule(value=strategies.integers(0, 9))
        def one(self, value: int) -> None:
            steps.append(value)

        @rule(value=strategies.integers(0, 9))
        def other(self, value: int) -> None:
            steps.append(value)

    started = time.perf_counter()
    run_state_machine_as_test(
        Idle,
        settings=settings(
            max_examples=200, database=None, deadline=None, suppress_health_check=list(HealthCheck)
        ),
    )
    return len(steps) / (time.perf_counter() - started)


def certify(target: str, rounds: int, *, status: int = 0) -> Run:
    """The whole command. Memory is that of the judge and its workers together."""
    with TemporaryDirectory() as out:
        command = [
            sys.executable,
            "-m",
            "conformance",
            "certify",
            target,
            "--rounds",
            str(rounds),
            "--out",
            out,
        ]
        started, peak = time.perf_counter(), 0
        judge = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while judge.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(each.memory_info().rss for each in (judge, *judge.children(recursive=True)))
                )
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        if judge.returncode != status:
            raise RuntimeError(f"certify {target} exited with {judge.returncode}")
        return Run(json.loads(Path(out, "report.json").read_bytes())["calls"], seconds, peak)


def replay_rate(
    session: Session, profiles: tuple[ProfileName, ...] = tuple(PROFILES), rounds: int = 0
) -> float:
    """Calls a second, from programs that are already drawn and planned."""
    plans = [plan(program) for batch in Schedule(profiles, rounds=rounds) for program in batch.programs]
    session.start()
    runner, started = BatchRunner(session, Results()), time.perf_counter()
    runner.run(plans, is_fixed=True)
    return runner.results.calls / (time.perf_counter() - started)
