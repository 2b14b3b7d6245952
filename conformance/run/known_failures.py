"""Known failures as a run uses them: each with its clause looked up and its reproducer planned."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance.files.known_failures import Entry, read_entries
from conformance.files.programs import Program
from conformance.files.reading import parse_json
from conformance.files.records import validated
from conformance.files.spec import find_clause
from conformance.judge import InvalidProgram, Plan
from conformance.messages.errors import CannotJudge
from conformance.messages.text import visible
from conformance.run.reproduce import plan_stored


@dataclass(frozen=True, eq=False)
class KnownFailure:
    clause: str
    target: str | None
    """None is every target."""
    reason: str
    plan: Plan | None

    def applies_to(self, *names: str) -> bool:
        return self.target is None or _folded(self.target) in map(_folded, names)

    def __str__(self) -> str:
        return f"{self.clause} for {self.target or 'every target'}"


def entries_for(known: Sequence[KnownFailure], *names: str) -> dict[str, KnownFailure]:
    """By clause, for the target that goes by these names."""
    return {each.clause: each for each in known if each.applies_to(*names)}


def read_known_failures(path: Path) -> list[KnownFailure]:
    """The entries for every target come first, so that one for a named target overrides them."""
    known: dict[tuple[str, str], KnownFailure] = {}
    for number, entry in enumerate(read_entries(path), 1):
        try:
            each = _known_failure(entry)
            if known.setdefault((each.clause, _folded(each.target or "")), each) is not each:
                raise CannotJudge(f"{each} is listed twice")
        except (CannotJudge, InvalidProgram) as error:
            raise CannotJudge(f"{path}: entry {number}: {error}") from error
    return sorted(known.values(), key=lambda each: each.target is not None)


def _folded(name: str) -> str:
    return visible(name.strip()).casefold()


def _known_failure(entry: Entry) -> KnownFailure:
    clause, reproducer = find_clause(entry.clause), None
    if entry.reproducer is not None:
        reproducer = plan_stored(validated(parse_json(entry.reproducer, "reproducer"), Program, "reproducer"))
        if reproducer.program["profile"] != clause.profile:
            raise CannotJudge(f"{clause.id} is of the {clause.profile} profile, and its reproducer is not")
    return KnownFailure(clause.id, (entry.target or "").strip() or None, entry.reason, reproducer)
