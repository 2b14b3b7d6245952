"""Turns the model's typed values into their JSON forms and back. docs/programs.md describes those."""

from collections.abc import Iterable
from typing import Any, TypeVar

import orjson
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from conformance.files.programs import Api, JsonObject, ProfileName, Program
from refmodel.core import steps
from refmodel.core.steps import InvalidProgram, Step
from refmodel.resources import steps as engine_steps
from refmodel.resources.requests import RepeatRequest
from refmodel.resources.steps import Repeat

Value = TypeVar("Value")

KEYS = {"label": "as", "tag": "$"}
JSON_FORM = ConfigDict(
    alias_generator=lambda name: KEYS.get(name) or to_camel(name),
    strict=True,
    val_json_bytes="hex",
    ser_json_bytes="hex",
)
STEP_TYPES, ENGINE_STEP_TYPES = (
    {
        kind.op: kind
        for kind in vars(module).values()
        if isinstance(kind, type) and "op" in vars(kind) and issubclass(kind, Step)
    }
    for module in (steps, engine_steps)
)
_adapters: dict[object, TypeAdapter[Any]] = {}


def decode(kind: type[Value], value: object) -> Value | None:
    """Raises ValidationError, or TypeError for what JSON cannot hold."""
    text = orjson.dumps(value)
    decoded: Value | None = _adapter(kind).validate_json(
        orjson.dumps(whole(value)) if b".0" in text else text
    )
    return decoded


def whole(value: object) -> object:
    """JSON and JavaScript do not tell 4.0 from 4."""
    if isinstance(value, dict):
        return {key: whole(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(whole, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= 2**53 else value


def decode_step(step: JsonObject) -> Step:
    operation = step.get("op")
    if operation == Repeat.op:
        cycle = step.get("steps")
        if not isinstance(cycle, list) or not all(isinstance(each, dict) for each in cycle):
            raise InvalidProgram("steps: it must be a list of steps")
        flags = [step.get(key, False) for key in ("brief", "resizes")]
        if not all(isinstance(flag, bool) for flag in flags):
            raise InvalidProgram("brief and resizes must be true or false")
        return Repeat([decode_step(each) for each in cycle if isinstance(each, dict)], *map(bool, flags))
    kind = steps.Call if "call" in step else STEP_TYPES.get(str(operation))
    # Both families of steps have a `dispose`.
    if kind is None or (kind is steps.Dispose and "texture" not in step):
        kind = ENGINE_STEP_TYPES.get(str(operation))
    if kind is None:
        raise InvalidProgram("'op' is missing" if operation is None else f"unknown op {operation!r:.40}")
    try:
        decoded = decode(kind, step)
    except ValidationError as error:
        first = error.errors()[0]
        # The other parts of the place name the members of a union.
        place = ".".join(str(key) for key in first["loc"] if str(key).isalnum() and not str(key).istitle())
        raise InvalidProgram(f"{place:.80}: {first['msg']}") from error
    except TypeError as error:
        raise InvalidProgram(str(error)) from error
    assert decoded
    return decoded


def encode_step(step: Step) -> JsonObject:
    if isinstance(step, Repeat | RepeatRequest):
        given = {to_camel(name): _with_steps(value) for name, value in vars(step).items() if value}
        return {"op": step.op, **given}
    members: JsonObject = _adapter(type(step)).dump_python(
        step, mode="json", by_alias=True, exclude_defaults=True
    )
    return members if isinstance(step, steps.Call) else {"op": step.op, **members}


def spelt_out(request: Any) -> Any:
    """With all its data in hexadecimal, also where that was in rows."""
    if isinstance(request, list):
        return list(map(spelt_out, request))
    if not isinstance(request, dict):
        return request
    if request.keys() == {"rows", "order"}:
        return "".join(request["rows"][place] for place in request["order"])
    return {key: spelt_out(value) for key, value in request.items()}


def _with_steps(value: Any) -> Any:
    """Each step has a form of its own, which a serialiser for `Step` would not give it."""
    if isinstance(value, list | tuple):
        return list(map(_with_steps, value))
    return encode_step(value) if isinstance(value, Step) else value


def encode_program(profile: ProfileName, steps: Iterable[Step]) -> Program:
    return {"profile": profile, "steps": list(map(encode_step, steps))}


def encode_calls(api: Api, steps: Iterable[Step]) -> Program:
    return {"profile": "counters", "api": api, "steps": list(map(encode_step, steps))}


def _adapter(kind: Any) -> TypeAdapter[Any]:
    if kind not in _adapters:
        # Pydantic takes no settings for a bare dataclass, but hands those of a union on to it.
        _adapters[kind] = TypeAdapter(kind | None, config=JSON_FORM)
    return _adapters[kind]
