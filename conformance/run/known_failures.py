"""Known failures as a run uses them: each with its clause looked up and its reproducer planned."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from conformance.causes.symptoms import manner_of
from conformance.causes.traits import Traits, traits_of
from conformance.files.known_failures import Cover, Entry, read_entries
from conformance.files.programs import Program
from conformance.files.reading import parse_json
from conformance.files.records import validated
from conformance.files.reproducers import program_text
from conformance.files.spec import CLAUSES, KINDS, find_clause, is_narrowed_by_api
from conformance.judge import InvalidProgram, Plan
from conformance.judge.compare import Violation
from conformance.judge.versions import as_of
from conformance.messages.errors import CannotJudge
from conformance.messages.text import visible
from conformance.run.reproduce import plan_stored
from conformance.run.results import Excuse, Excuses
from conformance.workers.bindings import NOT_OPTED_IN
from conformance.workers.session import Session


@dataclass(frozen=True, eq=False)
class KnownFailure:
    clause: str
    target: str | None
    """None is every target."""
    reason: str
    plan: Plan | None
    covers: Sequence[Cover] | None = None
    """None is the whole clause."""
    before: Sequence[Program] = ()
    flaky: str | None = None
    place: int | None = None
    """Among the entries of the file that it was read from."""

    def applies_to(self, *names: str) -> bool:
        return self.target is None or _folded(self.target) in map(_folded, names)

    def is_about(self, violation: Violation) -> bool:
        """Whether a failure of its reproducer is the one that it was written for, and not another leak."""
        own = [each.leaks for each in self.covers or () if each.field == violation.field]
        if not own or None in own or not violation.leaks:
            return True
        return any(not violation.leaks.isdisjoint(leaks or ()) for leaks in own)

    def entry(self) -> Entry:
        return Entry(
            clause=self.clause,
            target=self.target,
            reason=self.reason,
            flaky=self.flaky,
            covers=None if self.covers is None else list(self.covers),
            before=list(map(program_text, self.before)) or None,
            reproducer=program_text(self.plan.program) if self.plan else None,
        )

    def __str__(self) -> str:
        return f"{self.clause} for {self.target or 'every target'}"


class KnownFailures(Excuses):
    """Those of one target. Its name is known only once it has started."""

    def __init__(self, known: Sequence[KnownFailure], session: Session) -> None:
        self._known, self._session = known, session

    @cached_property
    def entries(self) -> list[KnownFailure]:
        return entries_for(self._known, self._session.name, self._session.target.label)

    def can_be_stale(self, entry: KnownFailure) -> bool:
        """Only a reproducer that is sure to fail can show that, in a run that leaves out nothing it needs."""
        session, planned = self._session, entry.plan
        if (
            not planned
            or entry.flaky
            or is_narrowed_by_api(CLAUSES[entry.clause].profile, session.target.api)
        ):
            return False
        bindings = [each for each in session.bindings if each.profile == planned.program["profile"]]
        reasons = {each.lacks.get(kind) for each in bindings for kind in planned.needs.intersection(KINDS)}
        if reasons - {None, NOT_OPTED_IN} and not any(each.can_run(planned) for each in bindings):
            return False
        return as_of(planned, session.spec).exercises[entry.clause] >= planned.exercises[entry.clause]

    def __call__(self, program: Program, violations: Sequence[Violation]) -> Sequence[Excuse]:
        """Each excuse is all the entries that cover the violation, since some may turn out to be stale."""
        excuses = []
        for violation, covers in zip(violations, self.covers_of(program, violations), strict=True):
            is_covered = not uncovered_leaks(violation, [cover for cover, _ in covers])
            excuses.append(frozenset(entry for _, entry in covers if is_covered))
        return excuses

    def covers_of(
        self, program: Program, violations: Sequence[Violation]
    ) -> list[list[tuple[Cover, KnownFailure]]]:
        """For each violation, those that cover it or some of what it has leaked."""
        covers = (
            [(cover, entry) for entry in self.entries for cover in entry.covers or ()] if violations else []
        )
        if not covers:
            return [[] for _ in violations]
        traits = list(islice(traits_of(program), max(each.step for each in violations) + 1))
        return [[pair for pair in covers if _fits(pair[0], each, traits[each.step])] for each in violations]


def uncovered_leaks(violation: Violation, covers: Sequence[Cover]) -> frozenset[str]:
    if any(cover.leaks is None for cover in covers):
        return frozenset()
    return violation.leaks.difference(*(cover.leaks or () for cover in covers))


def _fits(cover: Cover, violation: Violation, traits: Traits) -> bool:
    if (cover.clause, cover.field) != (violation.clause, violation.field):
        return False
    if cover.leaks is not None and violation.leaks and violation.leaks.isdisjoint(cover.leaks):
        return False
    return (traits | manner_of(violation)).issuperset(cover.when)


def entries_for(known: Sequence[KnownFailure], *names: str) -> list[KnownFailure]:
    """For the target that goes by these names. Of two for a whole clause, the later one counts."""
    own = [each for each in known if each.applies_to(*names)]
    whole = {each.clause: each for each in own if each.covers is None}
    return [*whole.values(), *(each for each in own if each.covers is not None)]


def read_known_failures(path: Path) -> list[KnownFailure]:
    """The entries for every target come first, so that one for a named target overrides them."""
    known: dict[Hashable, KnownFailure] = {}
    for number, entry in enumerate(read_entries(path), 1):
        try:
            each = replace(known_failure(entry), place=number - 1)
            key = (each.clause, _folded(each.target or "")) if each.covers is None else number
            if known.setdefault(key, each) is not each:
                raise CannotJudge(f"{each} is listed twice")
        except (CannotJudge, InvalidProgram) as error:
            raise CannotJudge(f"{path}: entry {number}: {error}") from error
    return sorted(known.values(), key=lambda each: each.target is not None)


def known_failure(entry: Entry) -> KnownFailure:
    clause, reproducer = find_clause(entry.clause), None
    if entry.reproducer is not None:
        reproducer = _planned(entry.reproducer, "reproducer")
        if reproducer.program["profile"] != clause.profile:
            raise CannotJudge(f"{clause.id} is of the {clause.profile} profile, and its reproducer is not")
    elif entry.covers or entry.before or entry.flaky:
        raise CannotJudge("it needs a reproducer, by which to tell when it is stale")
    covers = entry.covers and [
        each.model_copy(update={"clause": find_clause(each.clause).id}) for each in entry.covers
    ]
    before = [_planned(each, "before").program for each in entry.before or ()]
    target = (entry.target or "").strip() or None
    return KnownFailure(clause.id, target, entry.reason, reproducer, covers, before, entry.flaky)


def _planned(text: str, key: str) -> Plan:
    return plan_stored(validated(parse_json(text, key), Program, key))


def _folded(name: str) -> str:
    return visible(name.strip()).casefold()
