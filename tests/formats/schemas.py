"""Checks real files against the published JSON Schemas, with a validator that knows nothing of pydantic."""

import json

from jsonschema import Draft202012Validator

from tests.support import ROOT

SCHEMAS = ROOT / "docs/schemas"


def validator(schema):
    return Draft202012Validator(json.loads((SCHEMAS / f"{schema}.json").read_bytes()))


def fitting(document, schema):
    validator(schema).validate(document)
    return document


def read_fitting(path, schema):
    return fitting(json.loads(path.read_bytes()), schema)
