"""A failing program as a file, which `gpuconform replay` reruns."""

import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from conformance.files.output import REPRODUCERS
from conformance.files.programs import Program
from conformance.files.reading import read_json
from conformance.files.records import Record, StoredProgram, validated
from conformance.files.report import Browser, Failure, Flaky, ObservedBy, TargetResult

MAX_REPRODUCER_BYTES = 4 << 20


class Reproducer(Record):
    """A program that failed, with the target that it failed on and what was seen."""

    model_config = ConfigDict(json_schema_extra={"dependentRequired": {"observedBy": ["target"]}})

    format: Literal[1]
    kind: Literal["reproducer"] | None = None
    clause: str | None = None
    target: str | None = None
    observed_by: Annotated[ObservedBy | None, Field(alias="observedBy")] = None
    root: str | None = None
    adapter: str | None = None
    browser: Browser | None = None
    api: str | None = None
    field: str | None = None
    expected: str | None = None
    actual: str | None = None
    flaky: Flaky | None = None
    before: list[StoredProgram] | None = None
    """The programs that must run first, in the same process."""
    program: StoredProgram

    @model_validator(mode="after")
    def _names_what_was_observed(self) -> Self:
        if self.observed_by and self.target is None:
            raise ValueError("`observedBy` needs a `target`")
        return self


def reproducer_of(target: TargetResult, clause: str, failure: Failure) -> Reproducer:
    facts = target.model_dump(include={"target", "observed_by", "root", "adapter", "browser"})
    facts |= failure.model_dump(include={"api", "field", "expected", "actual", "flaky", "before", "program"})
    return Reproducer(format=1, kind="reproducer", clause=clause, **facts)


def read_reproducer(path: Path) -> Reproducer:
    return validated(read_json(path, MAX_REPRODUCER_BYTES), Reproducer, str(path))


def reproducer_path(name: str, clause: str, number: int = 1) -> str:
    """Relative to the report."""
    return f"{REPRODUCERS}/{file_stem(name)}-{clause}{f'-{number}' * (number > 1)}.json"


def file_stem(name: str) -> str:
    """A target's name that is not fit for a file is told apart by a hash."""
    safe = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[-40:].lstrip("-")
    if safe != name:
        safe = f"{safe}-{sha256(name.encode(errors='surrogatepass')).hexdigest()[:6]}".lstrip("-")
    return safe


def program_text(program: Program) -> str:
    """JSON with one step a line."""
    head = json.dumps({key: value for key, value in program.items() if key != "steps"})[:-1]
    steps = ",\n".join(f"  {json.dumps(step)}" for step in program["steps"])
    return f'{head}, "steps": [\n{steps}\n]}}'


def reproducer_text(reproducer: Reproducer) -> str:
    head = {key: value for key, value in reproducer.document().items() if key not in ("before", "program")}
    before = f'"before": [{", ".join(map(program_text, reproducer.before))}],\n' if reproducer.before else ""
    return f'{json.dumps(head, indent=0)[:-2]},\n{before}"program": {program_text(reproducer.program)}\n}}\n'
