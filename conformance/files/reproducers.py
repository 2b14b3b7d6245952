"""A failing program as a file, which `gpuconform replay` reruns."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson

from conformance.files.reading import read_json
from conformance.judge import InvalidProgram, Plan, plan
from conformance.messages.errors import CannotJudge

MAX_REPRODUCER_BYTES = 4 << 20


def reproducer_path(name: str, clause: str) -> str:
    """Relative to the report. A name that is not fit for a file is told apart by a hash."""
    safe = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[-40:].lstrip("-")
    if safe != name:
        safe = f"{safe}-{sha256(name.encode(errors='surrogatepass')).hexdigest()[:6]}".lstrip("-")
    return f"reproducers/{safe}-{clause}.json"


def program_text(program: dict[str, Any]) -> str:
    """JSON with one step a line."""
    head = json.dumps({key: value for key, value in program.items() if key != "steps"})[:-1]
    steps = ",\n".join(f"  {json.dumps(step)}" for step in program["steps"])
    return f'{head}, "steps": [\n{steps}\n]}}'


def reproducer_text(target: dict[str, Any], clause: str) -> str:
    """For a failed clause of a report's target."""
    failure = target["clauses"][clause]["failure"]
    head: dict[str, Any] = {
        "format": 1,
        "kind": "reproducer",
        "clause": clause,
        **{key: target[key] for key in ("target", "observedBy", "root", "adapter") if key in target},
        **{key: failure[key] for key in ("api", "field", "expected", "actual")},
    }
    return f'{json.dumps(head, indent=0)[:-2]},\n"program": {program_text(failure["program"])}\n}}\n'


def plan_stored(program: dict[str, Any]) -> Plan:
    """A program from a file may hold what the protocol cannot carry, such as a 100-bit number."""
    planned = plan(program)
    for number, request in enumerate(planned.requests, 1):
        try:
            orjson.dumps(request)
        except TypeError as error:
            raise InvalidProgram(f"step {number}: {error}") from error
    return planned


def read_reproducer(path: Path) -> tuple[dict[str, Any], Plan]:
    reproducer = read_json(path, "reproducer", MAX_REPRODUCER_BYTES)
    try:
        return reproducer, plan_stored(reproducer["program"])
    except InvalidProgram as error:
        raise CannotJudge(f"{path}: {error}") from error
