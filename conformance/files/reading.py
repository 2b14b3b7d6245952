"""Reads users' files within stated limits, and writes ours atomically."""

import gzip
import json
import os
import re
import tomllib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from conformance.files.spec import spelled
from conformance.messages.errors import CannotJudge, CannotWrite

MAX_JSON_BYTES = 64 << 20
MAX_TOML_BYTES = 1 << 20
MAX_DEPTH = 32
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


def parse_json(text: str, place: str) -> object:
    with _parsing(place, "JSON"):
        document = json.loads(text, parse_constant=_refuse_constant)
        _check_depth(document)
        return document


def read_json(path: Path, limit: int = MAX_JSON_BYTES) -> object:
    return parse_json(read_text(path, limit), str(path))


def read_toml(path: Path) -> dict[str, object]:
    text = read_text(path, MAX_TOML_BYTES)
    with _parsing(str(path), "TOML"):
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        table = tomllib.loads(text)
        _check_depth(table)
        return table


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place in front of a refusal."""
    try:
        yield
    except CannotJudge as error:
        raise CannotJudge(f"{place}: {error}") from error


def respelled(table: Mapping[str, object], keys: Iterable[str], what: str) -> dict[str, object]:
    """A TOML table with its keys as `keys` spells them, whatever their letter case, and with - or _."""
    found: dict[str, object] = {}
    for typed, value in table.items():
        if (key := spelled(typed.replace("_", "-"), keys, what)) in found:
            raise CannotJudge(f"{key} is given twice")
        found[key] = value
    return found


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.parent / f".{path.name}.{os.getpid()}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(
            content.encode(errors="backslashreplace") if isinstance(content, str) else content
        )
        partial.replace(path)
    except OSError as error:
        raise CannotWrite(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            partial.unlink()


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


def _check_depth(document: object) -> None:
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for value in level
            if isinstance(value, dict | list)
            for child in (value.values() if isinstance(value, dict) else value)
        ]
        if not level:
            return
    raise RecursionError
