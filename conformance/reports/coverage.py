"""Which kinds a certificate covers, in the words of every form of a report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from conformance.files.report import Kinds, TargetResult
from conformance.files.spec import KINDS, kinds_for

PLAIN_ONLY = "covers 2D RGBA8 only"
UNEXERCISED = "opted in to, but no program that needs it was judged to its end"
FAILED = "its programs failed"
MOST_NAMED = 6


class Coverage(NamedTuple):
    """The kinds of the bindings that have the same ones."""

    subject: str
    kinds: Kinds

    def covered(self) -> str:
        return ", ".join(["2D RGBA8", *self.kinds.covered])

    def failed(self) -> list[str]:
        return self.kinds.failed or []

    def untested(self) -> list[str]:
        return [name for name in (*self.kinds.unexercised, *self.kinds.lacking) if name not in self.failed()]

    def not_covered(self) -> dict[str, list[str]]:
        """The kinds for each reason."""
        by_reason = defaultdict(list)
        reasons = dict.fromkeys(self.kinds.unexercised, UNEXERCISED) | dict.fromkeys(self.failed(), FAILED)
        for name, reason in (reasons | self.kinds.lacking).items():
            by_reason[reason].append(name)
        return by_reason


def kinds_of(target: TargetResult, profile: str) -> dict[str, Kinds]:
    """By API."""
    return {each.api: each.kinds for each in target.bindings if each.profile == profile and each.kinds}


def unexercised(target: TargetResult, profile: str) -> list[str]:
    return list(
        dict.fromkeys(name for each in kinds_of(target, profile).values() for name in each.unexercised)
    )


def extent(target: TargetResult, profile: str) -> str | None:
    """A few words for a certificate. A profile without kinds, or a Texture that is 2D, needs none."""
    records = kinds_of(target, profile).values()
    covered = [name for name in KINDS if any(name in each.covered for each in records)]
    if profile == "texture":
        return f"covers {', '.join(['2D', *covered])}" if covered else None
    if not records:
        return None
    has_other_textures = any(KINDS[name].group in ("dimension", "format") for name in covered)
    if not covered or (profile != "picture" and not has_other_textures):
        return PLAIN_ONLY
    counts = sorted(len(each.covered) for each in records)
    amount = counts[0] if counts[0] == counts[-1] else f"{counts[0]} to {counts[-1]}"
    return f"covers {amount} of {len(kinds_for(profile))} kinds"


def coverages(target: TargetResult) -> Iterator[Coverage]:
    shown = [
        (each, each.kinds)
        for each in target.bindings
        if each.kinds and (each.profile != "texture" or each.kinds.covered or each.kinds.unexercised)
    ]
    for kinds in {repr(kinds): kinds for _, kinds in shown}.values():
        apis = defaultdict(list)
        for binding in (binding for binding, own in shown if own == kinds):
            apis[binding.profile].append(binding.api)
        profiles = defaultdict(list)
        for profile, own in apis.items():
            profiles[" and ".join(dict.fromkeys(own))].append(profile)
        yield Coverage("; ".join(f"{' and '.join(own)} on {api}" for api, own in profiles.items()), kinds)


def abridged(names: Iterable[str]) -> str:
    """A long list names its first few, and report.json and the page have the rest."""
    listed = list(names)
    if len(listed) <= MOST_NAMED + 1:
        return ", ".join(listed)
    return f"{', '.join(listed[:MOST_NAMED])} and {len(listed) - MOST_NAMED} more"


def brief(coverage: Coverage) -> str:
    """One line that stays short, however many kinds and reasons there are."""
    covered, missing = coverage.kinds.covered, coverage.untested()
    failed = f"; failed with {abridged(coverage.failed())}" if coverage.failed() else ""
    if not missing:
        return f"{coverage.subject}: every kind{failed}"
    if len(missing) <= MOST_NAMED + 1 < len(covered):
        return f"{coverage.subject}: every kind but {abridged(missing)}{failed}"
    return f"{coverage.subject}: {abridged(['2D RGBA8', *covered])}; not {abridged(missing)}{failed}"
