"""The causes of a report: their order, their files, and how those of shards are joined."""

from collections import Counter
from collections.abc import Sequence

from conformance.causes.topics import topic_of
from conformance.causes.traits import CORNER_CASES, last_traits
from conformance.files.report import Cause, Failure, TargetResult
from conformance.files.reproducers import reproducer_path
from conformance.files.spec import CLAUSES
from conformance.judge import InvalidProgram, plan


def causes_of(target: TargetResult) -> list[Cause]:
    """A report from before there were causes gets one for each failed clause."""
    if target.causes is None:
        target.causes = [
            Cause(
                clauses=[id],
                reproducer=reproducer_path(target.name, id),
                failure=result.failure,
                programs=result.failures,
                known=result.known.reason if result.known else None,
            )
            for id, result in target.clauses.items()
            if result.failure
        ]
    return target.causes


def arrange_causes(target: TargetResult) -> None:
    """A clause shows the first of its causes, and shares that one's file. The others get numbered ones."""
    causes, numbers = sorted(causes_of(target), key=_urgency), Counter[str]()
    for cause in causes:
        clause, result = cause.clauses[0], target.clauses[cause.clauses[0]]
        numbers[clause] += 1
        if numbers[clause] == 1 and (cause.known is None or result.known):
            result.failure = cause.failure
        elif numbers[clause] == 1:
            numbers[clause] += 1
        cause.reproducer = reproducer_path(target.name, clause, numbers[clause])
        cause.standalone = None
        if target.loading and cause.known is None:
            suffix = ".py" if target.loading.language == "python" else ".html"
            cause.standalone = cause.reproducer.removesuffix(".json") + suffix
    target.causes = causes


def drawback(failure: Failure) -> tuple[bool, bool, int]:
    """Of several reproducers of one thing, the least is shown."""
    return not failure.confirmed, _is_corner_case(failure), len(str([failure.before, failure.program]))


def merged_causes(shards: Sequence[Sequence[Cause]]) -> list[Cause]:
    """Two causes of one shard were told apart, and stay so."""
    merged: list[Cause] = []
    for causes in shards:
        unmatched = list(merged)
        for cause in causes:
            twin = max(unmatched, key=lambda each: _likeness(each, cause), default=None)
            if twin and _likeness(twin, cause):
                unmatched = [each for each in unmatched if each is not twin]
                _absorb(twin, cause)
            else:
                merged.append(cause.model_copy(deep=True))
    return merged


def _likeness(one: Cause, other: Cause) -> int:
    """0 for none. A shard sees few failures, so the traits that it finds common to them vary."""
    if one.known != other.known or not {*one.clauses} & {*other.clauses}:
        return 0
    if not (one.covers and other.covers):
        return 1 + (one.failure == other.failure)
    alike = [(a, b) for a in one.covers for b in other.covers if (a.clause, a.field) == (b.clause, b.field)]
    return sum(1 + len({*a.when} & {*b.when}) for a, b in alike)


def _absorb(cause: Cause, other: Cause) -> None:
    first, second = sorted((cause, other), key=lambda each: drawback(each.failure))
    cause.clauses, cause.failure = list(dict.fromkeys([*first.clauses, *second.clauses])), first.failure
    cause.trace = first.trace
    cause.programs += other.programs
    if cause.needs and other.needs:
        cause.needs += [each for each in other.needs if each not in cause.needs]
    if cause.covers and other.covers:
        cause.covers += [each for each in other.covers if each not in cause.covers]


def _urgency(cause: Cause) -> tuple[object, ...]:
    return (
        cause.known is not None,
        all(CLAUSES[id].level != "MUST" for id in cause.clauses),
        _is_corner_case(cause.failure),
        topic_of(cause.failure.field).rank,
        -cause.programs,
    )


def _is_corner_case(failure: Failure) -> bool:
    """A stored report may hold anything as its program."""
    try:
        return bool(last_traits(plan(failure.program).program) & CORNER_CASES)
    except InvalidProgram:
        return False
