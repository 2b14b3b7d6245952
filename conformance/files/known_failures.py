"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import ConfigDict, Field
from tomlkit.items import AoT, Comment, Item, Table, Whitespace

from conformance.files.reading import MAX_TOML_BYTES, at, read_text, read_toml, respelled, write_atomically
from conformance.files.records import Record, validated
from conformance.messages.errors import CannotJudge


class Cover(Record):
    """The failures of this clause and field, at a step that has all these traits."""

    model_config = ConfigDict(extra="forbid")

    clause: str
    field: str
    when: Annotated[list[str], Field(max_length=100)]
    leaks: Annotated[list[str], Field(max_length=200)] | None = None
    """Of a leak, what may be left and where it was made. Without it, anything may."""

    def is_wider_than(self, other: "Cover") -> bool:
        if (self.clause, self.field) != (other.clause, other.field):
            return False
        has_its_leaks = self.leaks is None or (other.leaks is not None and {*other.leaks} <= {*self.leaks})
        return set(self.when) < set(other.when) and has_its_leaks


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


def write_entries(
    path: Path,
    added: Sequence[Entry],
    earlier: Path | None = None,
    removed: Collection[int] = (),
    leaks: Mapping[tuple[int, int], list[str]] | None = None,
) -> None:
    """Edits the `earlier` file, so that its comments and its layout stay.

    `removed` has places of its entries, and `leaks` is by the places of an entry and of one of its covers.
    """
    old = read_text(earlier, MAX_TOML_BYTES) if earlier else ""
    document = tomlkit.parse(old.replace("\r\n", "\n"))
    document[_key(document, "format")] = 2
    known = document.setdefault(_key(document, "known"), tomlkit.aot())
    for (entry, cover), origins in (leaks or {}).items():
        known[entry][_key(known[entry], "covers")][cover]["leaks"] = origins
    known.extend(_table(entry) if isinstance(known, AoT) else entry.document() for entry in added)
    last_comments = _hand_on_comments(known, removed) if isinstance(known, AoT) else ""
    for place in sorted(removed, reverse=True):
        del known[place]
    text = tomlkit.dumps(document) + last_comments
    if len(text.encode(errors="backslashreplace")) > MAX_TOML_BYTES:
        raise CannotJudge(
            f"{path} would be larger than the limit of {MAX_TOML_BYTES >> 20} MiB; fix a cause first"
        )
    write_atomically(path.resolve(), text.replace("\n", "\r\n") if "\r\n" in old else text)


def _key(table: Mapping[str, object], name: str) -> str:
    """As the user spelt it."""
    return next((key for key in table if key.lower() == name), name)


def _hand_on_comments(known: AoT, removed: Collection[int]) -> str:
    """The comment above an entry is a part of the one before it. Gives those that no entry follows."""
    comments = ""
    for place, table in enumerate(known):
        if place in removed:
            comments += _comments_in(table)
        else:
            table.trivia.indent, comments = comments + table.trivia.indent, ""
    return comments


def _comments_in(table: Table) -> str:
    text = f"{table.trivia.comment}\n" if table.trivia.comment else ""
    for _, item in table.value.body:
        if isinstance(item, Comment | Whitespace):
            text += item.as_string()
        elif not isinstance(item, AoT) and item.trivia.comment:
            text += f"{item.trivia.comment}\n"
    return text if text.strip() else ""


def _table(entry: Entry) -> Table:
    table = tomlkit.table()
    table.update(entry.model_dump(include={"clause", "target", "reason", "flaky"}, exclude_none=True))
    if entry.covers is not None:
        covers = tomlkit.array().multiline(bool(entry.covers))
        for cover in entry.covers:
            covers.append(inline := tomlkit.inline_table())
            inline.update(cover.document())
        table["covers"] = covers
    if entry.before:
        table["before"] = list(map(_literal, entry.before))
    if entry.reproducer:
        table["reproducer"] = _literal(entry.reproducer)
    table.trivia.indent = "\n"
    return table


def _literal(program: str) -> Item:
    """It needs no escaped quotes, so the program stays readable."""
    without_quotes = program.replace("'", "\\u0027")
    return tomlkit.value(f"'''\n{without_quotes}'''")
