"""Runs the suite on real engines, and holds the results against their known failures."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import click

from evidence.engines import sightings
from evidence.engines.runs import KNOWN_FAILURES, MEMORY_CLAUSES, ROOT, RUNS

OUT = ROOT / "build/engines"
# Seconds for one program. None takes more than two or so; a busy machine must not look like a hang.
TIMEOUT = 120
# The adapters and their known failures are those of `cache` and `frame`.
SPEC = "--spec=1.0"
# Whatever the user has pointed at, the known failures are those of the pinned versions.
PINS = ("GPUCONFORM_THREE", "GPUCONFORM_PIXI", "GPUCONFORM_WEBGL_MEMORY", "GPUCONFORM_WEBGPU_MEMORY")


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(RUNS)), metavar="[NAME]...")
@click.option("--seed", type=int, default=0, help="Picks the fresh programs.")
@click.option(
    "--time-budget", type=click.FloatRange(0), default=0, help="Seconds of programs for each, at least."
)
@click.option("--jobs", type=click.IntRange(1), default=2, help="Engines that run at once.")
def main(names: Sequence[str], seed: int, time_budget: float, jobs: int) -> None:
    names = list(dict.fromkeys(names or RUNS))
    os.chdir(ROOT)
    os.environ.update(dict.fromkeys(PINS, ""))
    judge = partial(_judge, options=(SPEC, f"--seed={seed}", f"--time-budget={time_budget}"))
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = list(pool.map(judge, names))
    if reports := [OUT / name for name in names if (OUT / name / "report.json").exists()]:
        merged = _gpuconform("report", *reports, f"--out={OUT}")
        verdicts.append(merged.returncode == 0)
        click.echo(merged.stderr or f"The matrix is {OUT.relative_to(ROOT)}/index.html")
    sys.exit(0 if all(verdicts) else 1)


def _judge(name: str, options: Sequence[str]) -> bool:
    run, out, known = RUNS[name], OUT / name, KNOWN_FAILURES / f"{name}.toml"
    shutil.rmtree(out, ignore_errors=True)
    arguments = [*run.arguments, *options, f"--timeout={TIMEOUT}", f"--out={out}"]
    arguments += [f"--known-failures={known}"] * known.exists()
    # Only the merged report goes into a job summary.
    done = _gpuconform("certify", run.target, *arguments, **run.environment, GITHUB_STEP_SUMMARY="")
    if done.returncode:
        click.echo(f"{name:17} DIFFERS from its known failures\n{done.stdout}{done.stderr}")
        return False
    [result] = json.loads((out / "report.json").read_bytes())["targets"]
    seen = []
    if run.arguments == MEMORY_CLAUSES:
        seen.append(sightings.wrong_mip_sums(run, result))
    if run.target == "three-webgpu":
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
