"""Makes the JSON Schemas from the records: `python -m conformance.files.schemas docs/schemas`."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from conformance.files.audit import Audit, Budget
from conformance.files.known_failures import KnownFailures
from conformance.files.programs import Program
from conformance.files.protocol import Handshake, Line
from conformance.files.records import schema_name
from conformance.files.report import ProgramBatch, Report
from conformance.files.reproducers import Reproducer
from conformance.files.settings import Settings
from conformance.files.vectors import Vectors

RECORDS = (Audit, Budget, Handshake, KnownFailures, Program, ProgramBatch, Report, Reproducer, Settings)


class _Generator(GenerateJsonSchema):
    """A field that is None is left out of a file, so no schema has a null."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schemas() -> dict[str, str]:
    """The text of each schema, by its file's name."""
    kinds: dict[str, Any] = {
        "protocol": Line,
        "vectors": Vectors,
        **{schema_name(kind): kind for kind in RECORDS},
    }
    return {f"{name}.json": _text(kind) for name, kind in kinds.items()}


def _text(kind: type) -> str:
    schema = TypeAdapter[object](kind).json_schema(schema_generator=_Generator)
    return json.dumps({"$schema": _Generator.schema_dialect, **schema}, indent=2) + "\n"


if __name__ == "__main__":
    for file, text in schemas().items():
        Path(sys.argv[1], file).write_text(text, encoding="utf-8")
