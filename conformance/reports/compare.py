"""What changed from one report to another."""

from collections.abc import Iterator
from typing import NamedTuple

from conformance.files.report import Report, TargetResult
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable
from conformance.reports.cause_changes import CauseChange, Fate, cause_changes
from conformance.reports.coverage import kinds_of
from conformance.reports.terminal import step_lines
from conformance.reports.verdict import shallowness
from conformance.reports.wording import title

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


def comparison(old: Report, new: Report) -> tuple[list[str], bool]:
    """Its lines, and whether anything got worse."""
    changes, causes = list[Change](), list[CauseChange]()
    for earlier, later in _pairs(old, new):
        if later:
            changes += target_changes(earlier, later)
            causes += cause_changes(earlier, later)
        else:
            changes.append(Change(earlier.name, "target", "present", "absent", True))

    def of_causes(fate: Fate) -> list[str]:
        return [line for each in causes if each.fate is fate for line in _cause_lines(each)]

    worse = [printable(f"  {each}") for each in changes if each.is_regression] + of_causes(Fate.NEW)
    better = [printable(f"  {each}") for each in changes if not each.is_regression] + of_causes(Fate.FIXED)
    lines = [*_section("Regressions", worse), *_section("Fixes", better)]
    for heading, fate in (("Unchanged", Fate.UNCHANGED), ("Not seen, but perhaps not tried", Fate.UNTRIED)):
        if own := of_causes(fate):
            lines += _section(heading, own)
    return lines, bool(worse)


def _section(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading}:", *lines] if lines else [f"{heading}: none"]


def _cause_lines(change: CauseChange) -> Iterator[str]:
    target, cause, _ = change
    yield printable(f"  {target.name} {', '.join(cause.clauses)}: {title(target, cause)}")
    yield from (f"  {line}" for line in step_lines(cause.failure.program))


def _pairs(old: Report, new: Report) -> list[tuple[TargetResult, TargetResult | None]]:
    """Targets are paired by name. Two reports of one target each are paired whatever the names."""
    for target in (*old.targets, *new.targets):
        # An earlier release gave these, and their loss is no change of the target.
        target.certified = [] if shallowness(target) else target.certified
    if len(old.targets) == len(new.targets) == 1:
        return [(old.targets[0], new.targets[0])]
    later = {target.name: target for target in new.targets}
    if not later.keys() & {target.name for target in old.targets}:
        raise CannotJudge("the two reports have no target in common")
    return [(target, later.get(target.name)) for target in old.targets]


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
