"""The kinds of an engine in which no failure was seen, and in which no known failure would hide one."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from conformance.causes.traits import Traits, traits_of
from conformance.files.known_failures import Cover
from conformance.files.programs import ProfileName
from conformance.files.report import TargetResult
from conformance.files.spec import CLAUSES, KINDS, kinds_for
from conformance.judge import plan
from conformance.run.known_failures import known_failure
from conformance.run.schedule import Schedule
from evidence.engines.libraries import defects_named_in

PLAIN = "2D RGBA8"
# They say how a step failed, and any step might fail so.
MANNERS = ("says ", "too high", "too low")

Needs = frozenset[str]


class Standing(NamedTuple):
    clear: list[str]
    """It starts with PLAIN, on which every other kind builds."""
    blocked: dict[str, list[str]]
    """The defects that bear on each other kind."""
    offered: int


def standing_of(target: TargetResult, profile: ProfileName) -> Standing:
    [kinds] = [each.kinds for each in target.bindings if each.profile == profile and each.kinds]
    offered = [name for name in kinds_for(profile) if name not in kinds.lacking]
    blocked: dict[str, dict[str, None]] = {kind: {} for kind in (PLAIN, *offered)}
    for needs, reason in _doubtful(target, profile):
        for kind in (needs or {PLAIN}) if needs <= {*offered} else ():
            blocked[kind] |= dict.fromkeys(defects_named_in(reason) or ["unlisted"])
    kept = {kind for kind in kinds.covered if not blocked[kind]}
    # A kind such as `while-lost` cannot be tested without another.
    programs = {step.needs for step in _fixed_steps(profile)}
    tested = {kind for needs in programs if needs <= kept for kind in needs}
    for kind in (each for each in offered if each not in tested and not blocked[each]):
        for other in min((sorted(needs) for needs in programs if kind in needs), key=len):
            blocked[kind] |= blocked.get(other, {})
    clear = [] if blocked[PLAIN] else [PLAIN, *(each for each in offered if each in tested)]
    return Standing(clear, {kind: list(own) for kind, own in blocked.items() if own}, len(offered) + 1)


def _doubtful(target: TargetResult, profile: ProfileName) -> Iterator[tuple[Needs, str]]:
    """The kinds of each least program that failed or would be excused, with its known reason."""
    for cause in target.causes or ():
        if cause.failure.program["profile"] == profile:
            yield from ((frozenset(needs), cause.known or "") for needs in cause.needs or ())
    for known in (known_failure(each.entry) for each in target.entries or ()):
        if known.plan and known.plan.program["profile"] == profile:
            yield known.plan.needs.intersection(KINDS), known.reason
        for cover in (each for each in known.covers or () if CLAUSES[each.clause].profile == profile):
            yield from ((needs, known.reason) for needs in _covered(cover, profile))


def _covered(cover: Cover, profile: ProfileName) -> list[Needs]:
    when = {trait for trait in cover.when if not trait.startswith(MANNERS)}
    steps = (each for each in _fixed_steps(profile) if (cover.clause, cover.field) in each.checks)
    covered = {each.needs for each in steps if when <= each.traits}
    least = [each for each in covered if not any(other < each for other in covered)]
    # No fixed program may have all the traits, which name their kinds all the same.
    named = frozenset(trait.rpartition("=")[2] for trait in when).intersection(KINDS)
    return [*least, named] if named else least


class _Step(NamedTuple):
    needs: Needs
    traits: Traits
    checks: frozenset[tuple[str, str]]
    """Each is a clause and a field."""


@cache
def _fixed_steps(profile: ProfileName) -> set[_Step]:
    steps = set()
    for planned in (plan(each) for batch in Schedule((profile,), rounds=0) for each in batch.programs):
        each_step = zip(planned.steps, planned.needs_so_far, traits_of(planned.program), strict=True)
        for step, needs, traits in each_step:
            checks = frozenset((each.clause, each.condition.field.name) for each in step.expectations)
            steps.add(_Step(needs.intersection(KINDS), traits, checks))
    return steps
