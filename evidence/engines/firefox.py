"""Where an engine's run in Firefox differs from its run in Chromium, and why."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from conformance.files.report import Cause, TargetResult
from conformance.files.versions import clauses_of
from evidence.engines.libraries import Strict, defects_named_in
from evidence.engines.runs import FIREFOX_SPEC

EXPLANATIONS = Path(__file__).with_name("firefox.toml")


class Difference(Strict):
    target: str
    reason: str
    says: tuple[str, ...] = ()
    """It explains each new cause whose clause and actual value have one of these."""
    defects: tuple[str, ...] = ()
    """Those of which it is a sighting."""
    hides: tuple[str, ...] = ()
    """Defects that show only in Chromium."""

    def explains(self, cause: Cause) -> bool:
        return not cause.known and any(each in _text_of(cause) for each in self.says)


def differences(target: str) -> list[Difference]:
    entries = tomllib.loads(EXPLANATIONS.read_text(encoding="utf-8"))["difference"]
    return [each for each in map(Difference.model_validate, entries) if each.target == target]


def unexplained_causes(firefox: TargetResult) -> Iterator[str]:
    own = differences(firefox.target)
    for cause in firefox.causes or ():
        if not cause.known and not any(each.explains(cause) for each in own):
            yield f"only Firefox fails {_text_of(cause)}"


def unexplained(chromium: TargetResult, firefox: TargetResult) -> Iterator[str]:
    """Of two whole runs. An explanation that explains nothing is named too."""
    own, causes = differences(firefox.target), firefox.causes or ()
    yield from unexplained_causes(firefox)
    for each in own:
        if each.says and not any(map(each.explains, causes)):
            yield f"no cause says {' or '.join(each.says)}"
    seen = {defect for cause in causes for defect in defects_named_in(cause.known or "")}
    seen |= {defect for each in own for defect in each.defects}
    lacking = kinds_lost(chromium, firefox).keys()
    missed = {
        defect
        for cause in chromium.causes or ()
        if cause.clauses[0] in clauses_of(FIREFOX_SPEC)
        if any(lacking.isdisjoint(needs) for needs in cause.needs or [[]])
        for defect in defects_named_in(cause.known or "")
    } - seen
    hidden = {defect for each in own for defect in each.hides}
    yield from (f"only Chromium shows {defect}" for defect in sorted(missed - hidden))
    yield from (f"{defect} is not hidden" for defect in sorted(hidden - missed))


def kinds_lost(chromium: TargetResult, firefox: TargetResult) -> dict[str, str]:
    """Those that only Firefox lacks, each with its reason."""
    here, there = (_lacking(each) for each in (firefox, chromium))
    return {kind: reason for (profile, kind), reason in here.items() if (profile, kind) not in there}


def _lacking(target: TargetResult) -> dict[tuple[str, str], str]:
    """By profile and kind."""
    records = {each.profile: each.kinds for each in target.bindings if each.kinds}
    return {(profile, kind): why for profile, kinds in records.items() for kind, why in kinds.lacking.items()}


def _text_of(cause: Cause) -> str:
    return f"{cause.clauses[0]}: {cause.failure.actual}"
