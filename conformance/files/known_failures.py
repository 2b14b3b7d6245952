"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from pydantic import ConfigDict, Field

from conformance.files.reading import MAX_TOML_BYTES, at, read_toml, respelled, write_atomically
from conformance.files.records import Record, validated
from conformance.messages.errors import CannotJudge


class Cover(Record):
    """The failures of this clause and field, at a step that has all these traits."""

    model_config = ConfigDict(extra="forbid")

    clause: str
    field: str
    when: Annotated[list[str], Field(max_length=100)]

    def is_wider_than(self, other: "Cover") -> bool:
        return (self.clause, self.field) == (other.clause, other.field) and set(self.when) < set(other.when)


class Entry(Record):
    model_config = ConfigDict(extra="forbid")

    clause: str
    target: str | None = None
    """Without it, the entry is for every target."""
    reason: str
    flaky: str | None = None
    """How often the reproducer failed. Such an entry is never stale."""
    covers: Annotated[list[Cover], Field(max_length=200)] | None = None
    """The failures that it excuses. Without it, that is every failure of its clause."""
    before: list[str] | None = None
    """The programs that must run before the reproducer, in the same process."""
    reproducer: str | None = None
    """A program that fails the clause, as JSON."""


class KnownFailures(Record):
    """A file of known failures."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1, 2] | None = None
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
        if isinstance(covers := table.get("covers"), list):
            table["covers"] = [
                respelled(each, Cover.model_fields, "key") if isinstance(each, dict) else each
                for each in covers
            ]
        for key in ("clause", "reason"):
            if not str(table.get(key, "")).strip():
                raise CannotJudge(f"it needs a {key}")
    return table


def write_entries(path: Path, entries: Sequence[Entry]) -> None:
    """In format 1 if that can hold them, so that an earlier release still reads the file."""
    is_tied = any(entry.covers is not None or entry.before or entry.flaky for entry in entries)
    text = f"format = {2 if is_tied else 1}\n" + "".join(map(_table, entries))
    if len(text.encode(errors="backslashreplace")) > MAX_TOML_BYTES:
        raise CannotJudge(
            f"{path} would be larger than the limit of {MAX_TOML_BYTES >> 20} MiB; fix a cause first"
        )
    write_atomically(path, text)


def _table(entry: Entry) -> str:
    text = "\n[[known]]\n" + tomli_w.dumps(
        entry.model_dump(include={"clause", "target", "reason", "flaky"}, exclude_none=True)
    )
    if entry.covers is not None:
        text += f"covers = [{''.join(map(_cover_line, entry.covers))}{chr(10) * bool(entry.covers)}]\n"
    if entry.before:
        text += f"before = [{', '.join(map(_literal, entry.before))}]\n"
    return f"{text}reproducer = {_literal(entry.reproducer)}\n" if entry.reproducer else text


def _cover_line(cover: Cover) -> str:
    clause, field, *traits = map(_string, (cover.clause, cover.field, *cover.when))
    return f"\n  {{ clause = {clause}, field = {field}, when = [{', '.join(traits)}] }},"


def _string(text: str) -> str:
    return tomli_w.dumps({"key": text}).removeprefix("key = ").rstrip("\n")


def _literal(program: str) -> str:
    """It needs no escaped quotes, so the program stays readable."""
    return "'''\n" + program.replace("'", "\\u0027") + "'''"
