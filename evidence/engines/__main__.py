"""Runs the suite on real engines, and holds the results against their known failures."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from conformance.browser.display import virtual_display
from conformance.reports.store import read_report
from evidence.engines import sightings
from evidence.engines.firefox import unexplained_causes
from evidence.engines.runs import (
    ENGINES,
    FIREFOX_OUT,
    FIREFOX_SPEC,
    IN_FIREFOX,
    KNOWN_FAILURES,
    MEMORY_CLAUSES,
    ON_THE_WEB,
    OUT,
    ROOT,
    RUNS,
)

# Seconds for one program. None takes more than two or so; a busy machine must not look like a hang.
TIMEOUT = 120
# Whatever the user has pointed at, the known failures are those of the pinned versions.
PINS = [
    f"GPUCONFORM_{name}"
    for name in ("THREE", "PIXI", "BABYLON", "PLAYCANVAS", "PHASER", "LUMA", "WEBGL_MEMORY", "WEBGPU_MEMORY")
]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(RUNS)), metavar="[NAME]...")
@click.option("--seed", type=int, default=0, help="Picks the fresh programs.")
@click.option(
    "--time-budget", type=click.FloatRange(0), default=0, help="Seconds of programs for each, at least."
)
@click.option("--jobs", type=click.IntRange(1), default=2, help="Engines that run at once.")
@click.option("--sample", type=click.IntRange(1), default=1, help="Give an engine only every Nth program.")
@click.option("--firefox", is_flag=True, help="Run the engines of the web in Firefox.")
def main(names: Sequence[str], seed: int, time_budget: float, jobs: int, sample: int, firefox: bool) -> None:
    names = list(dict.fromkeys(names or (IN_FIREFOX if firefox else RUNS)))
    if firefox and not set(names) <= set(ON_THE_WEB):
        raise click.UsageError(f"--firefox is for {', '.join(ON_THE_WEB)}")
    os.chdir(ROOT)
    os.environ.update(dict.fromkeys(PINS, ""), GPUCONFORM_GPU="software")
    options = f"--seed={seed}", f"--time-budget={time_budget}"
    judge = partial(_judge_in_firefox if firefox else _judge, options=options, sample=sample)
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = list(pool.map(judge, names))
    reports = [OUT / name for name in names if (OUT / name / "report.json").exists()]
    if reports and sample == 1 and not firefox:
        merged = _gpuconform("report", *reports, f"--out={OUT}")
        verdicts.append(merged.returncode == 0)
        click.echo(merged.stderr or f"The report is {OUT.relative_to(ROOT)}/index.html")
    sys.exit(0 if all(verdicts) else 1)


def _certify(name: str, out: Path, options: Sequence[str], sample: int) -> subprocess.CompletedProcess[str]:
    run, known = RUNS[name], KNOWN_FAILURES / f"{name}.toml"
    shutil.rmtree(out, ignore_errors=True)
    arguments = [*run.arguments, *options, f"--timeout={TIMEOUT}", f"--out={out}"]
    if known.exists():
        arguments.append(f"--known-failures={known}")
    if name in ENGINES:
        arguments.append(f"--shard=1/{sample}")
    # Only the merged report goes into a job summary.
    environment = run.environment | {"GITHUB_STEP_SUMMARY": ""}
    with ExitStack() as stack:
        # Without Xvfb the target itself says what to do.
        if run.needs_display and shutil.which("Xvfb"):
            environment["DISPLAY"] = stack.enter_context(virtual_display(name))
        return _gpuconform("certify", run.target, *arguments, **environment)


def _judge_in_firefox(name: str, options: Sequence[str], sample: int) -> bool:
    """The known failures are Chromium's, so a failure that is not one of them needs an explanation."""
    out = FIREFOX_OUT / name
    done = _certify(name, out, [*options, "--browser=firefox", f"--spec={FIREFOX_SPEC}"], sample)
    if done.returncode not in (0, 1):
        click.echo(f"{name:17} was NOT JUDGED\n{done.stdout}{done.stderr}")
        return False
    [result] = read_report(out).targets
    problems = [*result.problems, *unexplained_causes(result)]
    click.echo(f"{name:17} {result.name}: {result.calls:,} calls, {len(problems)} unexplained")
    click.echo("".join(f"{'':17} {each}\n" for each in problems), nl=False)
    return not problems


def _judge(name: str, options: Sequence[str], sample: int) -> bool:
    run, out = RUNS[name], OUT / name
    done = _certify(name, out, options, sample)
    if done.returncode:
        click.echo(f"{name:17} DIFFERS from its known failures\n{done.stdout}{done.stderr}")
        return False
    [result] = json.loads((out / "report.json").read_bytes())["targets"]
    # A shard replays every known failure, but leaves it to the merge to fail on a stale one.
    if stale := [each["entry"]["reason"] for each in result.get("entries", ()) if each["stale"]]:
        click.echo("\n".join(f"{name:17} STALE: {reason}" for reason in stale))
        return False
    seen = []
    if run.arguments == MEMORY_CLAUSES:
        seen.append(sightings.wrong_mip_sums(run, result))
    if run.target == "three-webgpu" and (sample == 1 or run.repeats_instance_uploads):
        seen.append(sightings.repeated_instance_upload(run, TIMEOUT))
    count = sum("known" in clause for clause in result["clauses"].values())
    summary = f"{name:17} {result['name']}: {result['calls']:,} calls, no new failure, {count} known"
    click.echo("\n".join([summary, *(f"{'':17} {each}" for each in seen)]))
    return all(each.holds for each in seen)


def _gpuconform(*arguments: str | os.PathLike[str], **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-m", "conformance", *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )


main()
