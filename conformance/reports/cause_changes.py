"""Which causes of one run are fixed, new or unchanged in another."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from conformance.causes.symptoms import manner
from conformance.causes.traits import OF_AN_IMAGE, Traits, last_traits
from conformance.files.report import Cause, TargetResult
from conformance.judge import InvalidProgram, plan
from conformance.judge.compare import ERROR_FIELDS, leak_origin
from conformance.reports.causes import causes_of
from conformance.reports.coverage import kinds_of
from conformance.reports.verdict import is_shard

JUDGED = ("passed", "failed", "warned")


class Fate(Enum):
    NEW = auto()
    FIXED = auto()
    UNCHANGED = auto()
    UNTRIED = auto()
    """The later run does not show it, but may not have had its programs."""


class CauseChange(NamedTuple):
    target: TargetResult
    """That of the run in which the cause was last seen."""
    cause: Cause
    fate: Fate


class _Sighted(NamedTuple):
    cause: Cause
    traits: Traits
    """Of the failure that its reproducer shows."""


def cause_changes(old: TargetResult, new: TargetResult) -> Iterator[CauseChange]:
    """A cause is in both runs if a known failure from the other run would excuse its reproducer."""
    earlier, later = ([_sighted(each) for each in causes_of(target)] for target in (old, new))
    for each in later:
        is_known = any(_includes(other, each) for other in earlier)
        yield CauseChange(new, each.cause, Fate.UNCHANGED if is_known else Fate.NEW)
    for each in earlier:
        if not any(_includes(other, each) for other in later):
            fate = Fate.FIXED if _was_tried_again(each.cause, old, new) else Fate.UNTRIED
            yield CauseChange(old, each.cause, fate)


def _sighted(cause: Cause) -> _Sighted:
    failure = cause.failure
    try:
        traits = last_traits(plan(failure.program).program)
    except InvalidProgram:
        traits = frozenset()
    return _Sighted(cause, traits | manner(failure.field, failure.expected, failure.actual))


def _includes(one: _Sighted, other: _Sighted) -> bool:
    if {*one.cause.clauses}.isdisjoint(other.cause.clauses):
        return False
    failure = other.cause.failure
    if one.cause.covers is None or other.cause.covers is None or one.cause.failure == failure:
        return True
    # A cover cannot say "arrays only", and a reproducer keeps an image only if its error needs one.
    is_error = failure.field in ERROR_FIELDS
    if is_error and OF_AN_IMAGE.isdisjoint(one.traits) and not OF_AN_IMAGE.isdisjoint(other.traits):
        return False
    leaks = {leak_origin(each) for each in failure.leaked or ()}
    return any(
        cover.field == failure.field
        and other.traits.issuperset(cover.when)
        and (cover.leaks is None or not leaks or not leaks.isdisjoint(cover.leaks))
        for cover in one.cause.covers
    )


def _was_tried_again(cause: Cause, old: TargetResult, new: TargetResult) -> bool:
    result = new.clauses.get(cause.clauses[0])
    if not result or result.status not in JUDGED or not new.complete or is_shard(new):
        return False
    if new.run.seed != old.run.seed or new.run.rounds < old.run.rounds:
        return False
    failure = cause.failure
    profile = str(failure.program["profile"])
    if not any((each.profile, each.api) == (profile, failure.api) for each in new.bindings):
        return False
    kinds = kinds_of(new, profile).get(failure.api)
    return not kinds or any({*needs} <= {*kinds.covered} for needs in cause.needs or [[]])
