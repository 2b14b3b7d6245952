"""Programs with their allowed results, for projects that cannot run Python. See docs/vectors.md."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from hashlib import sha256
from itertools import chain
from typing import Annotated, Literal, NotRequired

import orjson
from pydantic import Field, JsonValue
from pydantic.alias_generators import to_camel, to_snake
from pydantic_core import to_jsonable_python
from typing_extensions import TypedDict

from conformance.files import spec
from conformance.files.programs import JsonObject, ProfileName, Program
from conformance.files.steps import encode_step
from refmodel.core.conditions import CONDITIONS
from refmodel.core.conditions.frames import ShowsFrame
from refmodel.core.conditions.resources import Fetches
from refmodel.core.conditions.values import SameAsStep
from refmodel.core.expectations import Condition, Expectation, PlannedStep

TEST_NAMES = {kind: to_camel(to_snake(kind.__name__)) for kind in CONDITIONS}


class Rule(TypedDict):
    clause: str
    level: str
    field: str
    test: Annotated[str, Field(json_schema_extra={"enum": [*TEST_NAMES.values()]})]
    operand: JsonValue
    needs: NotRequired[str]


class VectorStep(TypedDict):
    step: JsonObject
    mayThrow: bool
    rules: list[Rule]


class Vector(TypedDict):
    id: str
    profile: ProfileName
    api: NotRequired[str]
    needs: list[str]
    steps: list[VectorStep]


class Vectors(TypedDict):
    """Programs with their allowed results."""

    format: Literal[1]
    kind: Literal["vectors"]
    spec: str
    vectors: list[Vector]


def vectors_text(vectors: Iterable[Vector], version: str = spec.VERSION) -> bytes:
    """With one vector a line, each once."""
    head, tail = orjson.dumps(Vectors(format=1, kind="vectors", spec=version, vectors=[])).split(b"[]")
    by_id = {vector["id"]: orjson.dumps(vector) for vector in vectors}
    return head + b"[\n" + b",\n".join(by_id.values()) + b"\n]" + tail + b"\n"


def vector_of(program: Program, steps: Sequence[PlannedStep], needs: Iterable[str]) -> Vector:
    # The ID follows from the program alone, so it stays whatever else is added or removed.
    digest = sha256(orjson.dumps(program, option=orjson.OPT_SORT_KEYS)).hexdigest()
    vector = Vector(
        id=f"{program['profile']}-{digest[:12]}", profile=program["profile"], needs=sorted(needs), steps=[]
    )
    if "api" in program:
        vector["api"] = program["api"]
    for step in steps:
        rules = list(map(_rule, step.expectations))
        vector["steps"].append(
            {"step": encode_step(step.request), "mayThrow": step.may_throw, "rules": rules}
        )
    return vector


def _rule(expectation: Expectation) -> Rule:
    clause, condition = spec.CLAUSES[expectation.clause], expectation.condition
    test = TEST_NAMES[type(condition)]
    rule = Rule(
        clause=clause.id,
        level=clause.level,
        field=condition.field.name,
        test=test,
        operand=_operand(condition),
    )
    if expectation.needs:
        rule["needs"] = expectation.needs
    return rule


def _operand(condition: Condition) -> JsonValue:
    members = {to_camel(each.name): getattr(condition, each.name) for each in fields(condition)}
    if isinstance(condition, Fetches):
        members["values"] = list(chain.from_iterable(condition.values))
    if isinstance(condition, ShowsFrame):
        members["rows"] = [row._asdict() for row in condition.rows]
        members["places"] = [[each.x, each.y, each.width, each.height] for each in condition.places]
    if not isinstance(condition, SameAsStep):
        del members["field"]
    operand = members if len(members) > 1 else next(iter(members.values()), None)
    plain: JsonValue = to_jsonable_python(operand, bytes_mode="hex", fallback=lambda field: field.name)
    return plain
