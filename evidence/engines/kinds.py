"""Which kinds an engine would be certified for, if its adapter offered no others."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from conformance.files.programs import ProfileName
from conformance.files.report import TargetResult
from conformance.files.spec import KINDS
from conformance.judge import plan
from conformance.run.schedule import Schedule
from evidence.engines.libraries import defects_named_in

PLAIN = "2D RGBA8"


class Standing(NamedTuple):
    certified: list[str]
    """It starts with PLAIN, without which there is no certificate."""
    blocked: dict[str, list[str]]
    """The defects that stand in the way of each other kind."""
    offered: int


def standing_of(target: TargetResult, profile: ProfileName) -> Standing:
    [kinds] = [each.kinds for each in target.bindings if each.profile == profile and each.kinds]
    offered = [name for name in KINDS if name not in kinds.lacking]
    failing = [
        (frozenset(needs), defect)
        for cause in target.causes or ()
        if cause.failure.program["profile"] == profile
        for needs in cause.needs or ()
        for defect in defects_named_in(cause.known or "") or ["unlisted"]
    ]
    given_up = _fewest_to_give_up({needs for needs, _ in failing if needs})
    blocked = {PLAIN: _defects(failing, frozenset())}
    for kind in filter(given_up.__contains__, offered):
        blocked[kind] = _defects(failing, frozenset(offered) - given_up | {kind}, kind)
    kept = set(kinds.covered) - given_up
    # A kind such as `while-lost` cannot be tested without another.
    tested = {kind for needs in _needs_of_programs(profile) if needs <= kept for kind in needs}
    for kind in (each for each in offered if each not in tested | given_up):
        wanted = min((sorted(needs) for needs in _needs_of_programs(profile) if kind in needs), key=len)
        blocked[kind] = list(dict.fromkeys(each for other in wanted for each in blocked.get(other, ())))
    certified = [] if blocked[PLAIN] else [PLAIN, *(each for each in offered if each in tested)]
    return Standing(certified, {kind: own for kind, own in blocked.items() if own}, len(offered) + 1)


def _fewest_to_give_up(failing: set[frozenset[str]]) -> frozenset[str]:
    """Every failing program needs one of these. The choice is greedy, and then none is spare."""
    chosen = [kind for kind in KINDS if {kind} in failing]
    while left := [needs for needs in failing if needs.isdisjoint(chosen)]:
        counts = Counter(kind for needs in left for kind in needs)
        chosen.append(max(reversed(KINDS), key=counts.__getitem__))
    for kind in chosen[::-1]:
        if all(needs.intersection(chosen) - {kind} for needs in failing):
            chosen.remove(kind)
    return frozenset(chosen)


def _defects(failing: list[tuple[frozenset[str], str]], kinds: frozenset[str], *needed: str) -> list[str]:
    return list(dict.fromkeys(defect for needs, defect in failing if {*needed} <= needs <= kinds))


@cache
def _needs_of_programs(profile: ProfileName) -> list[frozenset[str]]:
    fixed = Schedule((profile,), rounds=0)
    return list(dict.fromkeys(plan(each).needs for batch in fixed for each in batch.programs))
