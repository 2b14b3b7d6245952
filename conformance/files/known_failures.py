"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from pydantic import ConfigDict, Field

from conformance.files.reading import at, read_toml, respelled, write_atomically
from conformance.files.records import Record, validated
from conformance.messages.errors import CannotJudge


class Entry(Record):
    model_config = ConfigDict(extra="forbid")

    clause: str
    target: str | None = None
    """Without it, the entry is for every target."""
    reason: str
    reproducer: str | None = None
    """A program that fails the clause, as JSON."""


class KnownFailures(Record):
    """A file of known failures."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] | None = None
    known: Annotated[list[Entry], Field(max_length=2000)] = Field(default_factory=list)


def read_entries(path: Path) -> list[Entry]:
    typed = read_toml(path)
    table = {key.lower(): value for key, value in typed.items()}
    if len(table) < len(typed):
        raise CannotJudge(f"{path}: spell [[known]] in one way throughout")
    # A newer format may have keys that this one lacks, so its number is checked first.
    validated({"format": table.get("format")}, KnownFailures, str(path))
    if isinstance(entries := table.get("known"), list):
        table["known"] = [
            _respelled(each, f"{path}: entry {number}") for number, each in enumerate(entries, 1)
        ]
    return validated(table, KnownFailures, str(path)).known


def _respelled(entry: object, place: str) -> object:
    if not isinstance(entry, dict):
        return entry
    with at(place):
        table = respelled(entry, Entry.model_fields, "key")
        for key in ("clause", "reason"):
            if not str(table.get(key, "")).strip():
                raise CannotJudge(f"it needs a {key}")
    return table


def write_entries(path: Path, entries: Iterable[Entry]) -> None:
    write_atomically(path, "format = 1\n" + "".join(map(_table, entries)))


def _table(entry: Entry) -> str:
    text = "\n[[known]]\n" + tomli_w.dumps(entry.model_dump(exclude={"reproducer"}, exclude_none=True))
    if not entry.reproducer:
        return text
    # A literal string needs no escaped quotes, so the program stays readable.
    literal = entry.reproducer.replace("'", "\\u0027")
    return f"{text}reproducer = '''\n{literal}'''\n"
