"""`gpuconform vectors`"""

from hashlib import sha256
from pathlib import Path
from typing import Any

import click
import orjson

from conformance.cli.options import PATH, in_order, profile_option
from conformance.files import spec
from conformance.files.reading import write_atomically
from conformance.judge import Plan, plan
from conformance.judge.compare import capability_of
from conformance.judge.planner import Rule
from conformance.run.schedule import Schedule


@click.command()
@profile_option
@click.option(
    "--rounds",
    type=click.IntRange(0, 100),
    default=0,
    help="Rounds of fresh programs to add to the fixed ones.",
)
@click.option("--seed", type=int, default=0, help="Picks the fresh programs.")
@click.option("--out", type=PATH, metavar="FILE", help="[default: standard output]")
def vectors(profiles: tuple[str, ...], rounds: int, seed: int, out: Path | None) -> None:
    """Exports programs with their allowed results, as JSON."""
    programs = (program for batch in Schedule(in_order(profiles), seed, rounds) for program in batch.programs)
    by_id = {vector["id"]: orjson.dumps(vector) for vector in map(_vector, map(plan, programs))}
    head = orjson.dumps({"format": 1, "kind": "vectors", "spec": spec.VERSION})[:-1]
    document = head + b',"vectors":[\n' + b",\n".join(by_id.values()) + b"\n]}\n"
    if out:
        write_atomically(out / "vectors.json" if out.is_dir() else out, document)
    else:
        click.echo(document, nl=False)


def _vector(plan: Plan) -> dict[str, Any]:
    program = plan.program
    # The ID follows from the program alone, so it stays whatever else is added or removed.
    digest = sha256(orjson.dumps(program, option=orjson.OPT_SORT_KEYS)).hexdigest()
    return {
        "id": f"{program['profile']}-{digest[:12]}",
        **{key: program[key] for key in ("profile", "api") if key in program},
        "needs": sorted(plan.needs),
        "steps": [
            {"step": step.request, "mayThrow": step.may_throw, "rules": list(map(_rule, step.rules))}
            for step in plan.steps
        ],
    }


def _rule(rule: Rule) -> dict[str, Any]:
    exported = {
        "clause": rule.clause,
        "level": spec.CLAUSES[rule.clause].level,
        "field": rule.field,
        "test": rule.test,
        "operand": rule.operand,
    }
    return exported | ({"needs": needs} if (needs := capability_of(rule)) else {})
