"""Reads users' files within stated limits, and writes ours atomically."""

import gzip
import json
import os
import re
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from conformance.files.spec import spelled
from conformance.messages.errors import CannotJudge

MAX_JSON_BYTES = 64 << 20
MAX_TOML_BYTES = 1 << 20
MAX_DEPTH = 32
SCHEMAS = Path(__file__).parents[1] / "schemas"
# tomllib takes quadratic time over the parts of a dotted key, so a very long one must not reach it.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){200}""")


def read_text(path: Path, limit: int = MAX_JSON_BYTES) -> str:
    """A `.gz` file is unpacked, and the limit holds for what it unpacks to."""
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise CannotJudge(f"{path}: larger than the limit of {limit >> 20} MiB")
        return data.decode("utf-8-sig")
    except (OSError, EOFError, zlib.error) as error:
        raise CannotJudge(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    except UnicodeDecodeError as error:
        raise CannotJudge(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error


def parse_json(text: str, place: str) -> Any:
    with _parsing(place, "JSON"):
        return _shallow(json.loads(text, parse_constant=_refuse_constant))


def read_json(path: Path, schema: str, limit: int = MAX_JSON_BYTES) -> Any:
    return validated(parse_json(read_text(path, limit), str(path)), schema, str(path))


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_TOML_BYTES)
    with _parsing(str(path), "TOML"):
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        return dict(_shallow(tomllib.loads(text)))


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place in front of a refusal."""
    try:
        yield
    except CannotJudge as error:
        raise CannotJudge(f"{place}: {error}") from error


def respelled(table: dict[str, Any], keys: Iterable[str], what: str) -> dict[str, Any]:
    """A TOML table with its keys as `keys` spells them, whatever their letter case, and with - or _."""
    found: dict[str, Any] = {}
    for typed, value in table.items():
        if (key := spelled(typed.replace("_", "-"), keys, what)) in found:
            raise CannotJudge(f"{key} is given twice")
        found[key] = value
    return found


def validated(document: Any, schema: str, place: str) -> Any:
    """Checks a document against schemas/SCHEMA.json. A newer `format` is named as such, not as malformed."""
    from jsonschema.exceptions import best_match

    validator = _validator(schema)
    newest = validator.schema.get("properties", {}).get("format", {}).get("const")
    found = document.get("format") if isinstance(document, dict) else None
    if newest and isinstance(found, int) and found > newest:
        raise CannotJudge(
            f"{place}: format {found} is newer than this gpuconform reads ({newest}); upgrade it"
        )
    first = next(validator.iter_errors(document), None)
    if first is not None:
        error = best_match([first])
        message = error.message
        if error.validator in ("maxItems", "maxLength", "maxProperties"):
            message = f"longer than the limit of {error.validator_value:,}"
        raise CannotJudge(
            f"{place}: does not fit the {schema} schema at {_abridged(error.json_path)}: {_abridged(message)}"
        )
    return document


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        partial.replace(path)
    except OSError as error:
        raise CannotJudge(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def _abridged(text: str) -> str:
    return text if len(text) < 200 else f"{text[:80]}…{text[-100:]}"


@cache
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator
    from referencing import Registry, Resource

    contents = {path.name: json.loads(path.read_bytes()) for path in SCHEMAS.glob("*.json")}
    registry = Registry().with_resources((name, Resource.from_contents(c)) for name, c in contents.items())
    return Draft202012Validator(contents[f"{schema}.json"], registry=registry)


@contextmanager
def _parsing(place: str, language: str) -> Iterator[None]:
    try:
        yield
    except RecursionError as error:
        raise CannotJudge(f"{place}: nested deeper than the limit of {MAX_DEPTH} levels") from error
    except ValueError as error:
        raise CannotJudge(f"{place}: not valid {language}: {error}") from error


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def _shallow(document: Any) -> Any:
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return document
    raise RecursionError
