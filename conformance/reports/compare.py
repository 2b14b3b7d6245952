"""What changed from one report to another."""

from collections.abc import Iterator
from typing import NamedTuple

from conformance.files.report import Report, TargetResult
from conformance.messages.errors import CannotJudge
from conformance.reports.coverage import kinds_of
from conformance.reports.verdict import shallowness

NOT_RUN = "not run"
# Besides a pass. To stop testing a clause, or to opt out of one that was met, is a regression.
LESSER_FIXES = {(before, "not applicable") for before in ("failed", "warned", "not exercised")}


class Change(NamedTuple):
    target: str
    subject: str
    old: str
    new: str
    is_regression: bool

    def __str__(self) -> str:
        return f"{self.target} {self.subject}: {self.old} → {self.new}"


def changes(old: Report, new: Report) -> list[Change]:
    """Targets are paired by name. Two reports of one target each are paired whatever the names."""
    for target in (*old.targets, *new.targets):
        # An earlier release gave these, and their loss is no change of the target.
        target.certified = [] if shallowness(target) else target.certified
    if len(old.targets) == len(new.targets) == 1:
        return target_changes(old.targets[0], new.targets[0])
    later = {target.name: target for target in new.targets}
    if not later.keys() & {target.name for target in old.targets}:
        raise CannotJudge("the two reports have no target in common")
    found = []
    for target in old.targets:
        gone = [Change(target.name, "target", "present", "absent", True)]
        found += target_changes(target, later[target.name]) if target.name in later else gone
    return found


def target_changes(old: TargetResult, new: TargetResult) -> list[Change]:
    found = []
    for id in old.clauses | new.clauses:
        before, after = (each.clauses[id].status if id in each.clauses else NOT_RUN for each in (old, new))
        is_fix = after == "passed" or (before, after) in LESSER_FIXES
        is_untested = NOT_RUN in (before, after) and "not applicable" in (before, after)
        if before != after and not is_untested and (before, after) != (NOT_RUN, "passed"):
            found.append(Change(new.name, id, before, after, not is_fix))
    for profile in sorted({*old.certified} ^ {*new.certified}):
        was_certified = profile in old.certified
        words = ("certified", "not certified")
        found.append(Change(new.name, profile, *(words if was_certified else words[::-1]), was_certified))
    return [*found, *_kind_changes(old, new)]


def _kind_changes(old: TargetResult, new: TargetResult) -> Iterator[Change]:
    """A certificate that stays may still cover less, or more."""
    for profile in (profile for profile in old.certified if profile in new.certified):
        earlier, later = kinds_of(old, profile), kinds_of(new, profile)
        for api in (api for api in earlier if api in later):
            before, after = earlier[api].covered, later[api].covered
            if lost := [name for name in before if name not in after]:
                yield Change(
                    new.name, f"{profile} on {api}, {' '.join(lost)}", "covered", "not covered", True
                )
            if won := [name for name in after if name not in before]:
                yield Change(
                    new.name, f"{profile} on {api}, {' '.join(won)}", "not covered", "covered", False
                )
