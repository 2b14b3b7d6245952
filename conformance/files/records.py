"""What every stored format and protocol message shares: its field types, and how a misfit is reported."""

import re
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    TypeAdapter,
    ValidationError,
    WrapValidator,
)
from pydantic_core import ErrorDetails

from conformance.files.programs import Program
from conformance.messages.errors import CannotJudge

Kind = TypeVar("Kind")


def _verbatim(program: object, check: Callable[[object], object]) -> object:
    check(program)
    return program


# JSON has one kind of number, so 3.0 is as whole as 3.
WHOLE = BeforeValidator(lambda value: int(value) if type(value) is float and value.is_integer() else value)
Count = Annotated[int, Field(ge=0), WHOLE]
# A target's text may hold a lone surrogate, whose length only Python can check, not pydantic's core.
Text = Annotated[str, AfterValidator(str)]
Items = Annotated[list[Kind], Field(fail_fast=True)]
# The digest of a run's programs depends on all their keys, and on the order of those.
StoredProgram = Annotated[Program, WrapValidator(_verbatim), PlainSerializer(lambda program: program)]


class Record(BaseModel):
    """Keeps the keys that it does not know, since a later release may add some to the same format."""

    model_config = ConfigDict(
        strict=True, extra="allow", populate_by_name=True, use_attribute_docstrings=True, defer_build=True
    )

    def document(self) -> dict[str, Any]:
        """As it is written. A field that is None is left out."""
        return self.model_dump(by_alias=True, exclude_none=True)


def schema_name(kind: type) -> str:
    return re.sub(r"\B(?=[A-Z])", "-", kind.__name__).lower()


def validated(document: object, kind: type[Kind], place: str) -> Kind:
    """Refuses a document with its first fault. A newer `format` is named as such, not as malformed."""
    try:
        record: Kind = _adapter(kind).validate_python(document)
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        if fault["loc"] == ("format",) and fault["type"] == "literal_error":
            found, newest = fault["input"], int(fault["ctx"]["expected"].split()[-1])
            if isinstance(found, int) and found > newest:
                raise CannotJudge(
                    f"{place}: format {found} is newer than this gpuconform reads ({newest}); upgrade it"
                ) from error
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
        raise CannotJudge(
            f"{place}: does not fit the {schema_name(kind)} schema at ${_abridged(path)}: {_cause(fault)}"
        ) from error
    return record


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def _cause(fault: ErrorDetails) -> str:
    found = _abridged(repr(fault["input"]))
    match fault["type"]:
        case "missing":
            return "it is missing"
        case "extra_forbidden":
            return "there is no such key"
        case "too_long" | "string_too_long":
            return f"longer than the limit of {fault['ctx']['max_length']:,}"
        case "too_short" | "string_too_short":
            return f"{found} is too short"
        case "value_error":
            return str(fault["ctx"]["error"])
        case "model_type" | "dict_type":
            return f"{found} should be an object"
    return f"{found} {fault['msg'].removeprefix('Input ').removeprefix('String ')}"


def _abridged(text: str) -> str:
    return text if len(text) < 120 else f"{text[:60]}…{text[-50:]}"
