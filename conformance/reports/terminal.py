"""A report as lines for a terminal."""

import json
import shlex
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from click import style

from conformance.reports.build import reproducer_path
from conformance.reports.verdict import STATUSES, Report, is_shard
from conformance.spec import CLAUSES
from conformance.text import printable

COLORS = {"passed": "green", "failed": "red", "warned": "yellow", "not exercised": "red"}
WIDTH = 110
MAX_STEPS_SHOWN = 30
STDERR_LINES_SHOWN = 12


def report_lines(report: Report, directory: Path) -> Iterator[str]:
    for target in report["targets"]:
        yield from _target_lines(target)
    for target in report["targets"]:
        for id, result in target["clauses"].items():
            if result.get("stale"):
                yield f"\n{style('STALE', fg='red', bold=True)} {id} of {printable(target['name'])}: {stale_advice(result)}"
            if "failure" in result and ("known" not in result or result["stale"]):
                yield ""
                yield from failure_lines(target["name"], id, result["failure"])
                yield f"  replay:   {printable(replay_command(target, id, directory))}"
    yield ""
    for target in report["targets"]:
        yield f"{printable(target['name'])}: {summary(target)}"


def summary(target: dict[str, Any]) -> str:
    verdict = target["verdict"]
    if verdict == "conformant" and any("known" in result for result in target["clauses"].values()):
        verdict = "no failures but the known ones"
    if not target["complete"]:
        verdict += " (interrupted, so incomplete)"
    if is_shard(target):
        return f"shard {'/'.join(map(str, target['shard']))}: {verdict.replace('conformant', 'clean')}; merge the shards for a certificate"
    certified = ", ".join(target["certified"]) or "no profile"
    self_reported = ", on its own observations" if target["observedBy"] == "target" else ""
    return f"{verdict}; certified for {certified}{self_reported}; {target['calls']:,} calls checked"


def stale_advice(result: dict[str, Any]) -> str:
    if "failure" in result:
        return (
            "its known failure has no reproducer that still fails; --write-known-failures keeps the one below"
        )
    return "it is listed as a known failure but no longer fails; remove its entry"


def replay_command(target: dict[str, Any], clause: str, directory: Path) -> str:
    named = ["--command", target["target"]] if target["observedBy"] == "target" else []
    return shlex.join(
        ["gpuconform", "replay", str(directory / reproducer_path(target["name"], clause)), *named]
    )


def failure_lines(name: str, id: str, failure: dict[str, Any]) -> Iterator[str]:
    clause, steps = CLAUSES[id], failure["program"]["steps"]
    word = (
        style("FAILED", fg="red", bold=True)
        if clause.level == "MUST"
        else style("WARNED", fg="yellow", bold=True)
    )
    yield f"{word} {id} {clause.title} ({printable(name)}, on {printable(failure['api'])})"
    for number, step in list(enumerate(steps, 1))[-MAX_STEPS_SHOWN:]:
        yield f"  {number:>2}  {json.dumps(step)}"
    yield f"  {failure['field']} at step {len(steps)}"
    yield f"  expected: {printable(failure['expected'])}"
    yield f"  actual:   {printable(failure['actual'])}"
    if not failure["confirmed"]:
        yield "  This was not seen again in a fresh process: it may depend on earlier programs, or on chance."
    for line in failure["stderr"].splitlines()[-STDERR_LINES_SHOWN:]:
        yield f"  stderr:   {printable(line)}"


def _target_lines(target: dict[str, Any]) -> Iterator[str]:
    drivers = dict.fromkeys(binding["driver"] for binding in target["bindings"] if binding["driver"])
    yield style(printable(target["name"]), bold=True)
    yield from (f"  on {printable(driver)}" for driver in drivers)
    groups: dict[tuple[str, str], list[str]] = {}
    for id, result in target["clauses"].items():
        note = f"known: {result['known']}" if "known" in result else result.get("reason", "")
        groups.setdefault((result["status"], note), []).append(id)
    for (status, note), ids in sorted(groups.items(), key=lambda group: STATUSES.index(group[0][0])):
        text = " ".join(ids) + (f" ({printable(note)})" if note else "")
        lines = textwrap.wrap(text, WIDTH - 18, break_on_hyphens=False)
        yield f"  {style(f'{status:<16}', fg=COLORS.get(status))}" + f"\n{' ' * 18}".join(lines)
    yield from (
        f"  {style('problem         ', fg='red')}{printable(problem)}" for problem in target["problems"]
    )
