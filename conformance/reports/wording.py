"""What every form of a report says in the same words."""

import os
from pathlib import Path
from typing import NamedTuple

from conformance.files.report import (
    Cause,
    ClauseResult,
    Failure,
    Report,
    Run,
    TargetResult,
)
from conformance.files.spec import CLAUSES, VERSION
from conformance.messages.text import counted
from conformance.platforms import join_words
from conformance.reports.causes import causes_of
from conformance.reports.coverage import abridged, extent
from conformance.reports.titles import checked, titles
from conformance.reports.verdict import (
    CONFORMANT,
    NOT_CONFORMANT,
    NOT_JUDGED,
    absent_profiles,
    is_shard,
    obstacle,
    offered_profiles,
    shallowness,
    shortfalls,
)

OUTCOMES = ("passed", "failed", "stale", "warned", "known", "not applicable", "not exercised")
SUITE_LIBRARIES = ("annotated_types", "click", "orjson", "psutil", "pydantic", "pydantic_core", "tomlkit")
UNCONFIRMED = "This was not tried again in a fresh process."
WHOLE_CLAUSES = (
    "a known failure without `covers` hides every new defect under its clause. To tie each to its cause, "
    "give it a `target` and run once with --write-known-failures"
)


class Headline(NamedTuple):
    text: str
    tone: str
    """good, bad or mixed. Only a certificate for every profile of every target is good."""


def headline(report: Report) -> Headline:
    targets = report.targets
    if not report.complete and not any(target.failed_fast for target in targets):
        return Headline("incomplete", "bad" if report.verdict == NOT_CONFORMANT else "mixed")
    if report.verdict != CONFORMANT:
        return Headline(report.verdict, "mixed" if report.verdict == NOT_JUDGED else "bad")
    if is_shard(targets[0]):
        return Headline(f"{shard_name(targets[0])}, no certificate", "mixed")
    offered = {profile for target in targets for profile in offered_profiles(target)}
    withheld = {
        each for target in targets for each in offered_profiles(target) if each not in target.certified
    }
    if earned := [profile for profile in report.profiles if profile in offered - withheld]:
        proviso = ""
        if own := list(filter(is_self_reported, targets)):
            proviso = (
                " (by the pixels that it sent)" if all(map(_sent_only_pixels, own)) else " (self-reported)"
            )
        if apis := " and ".join(dict.fromkeys(target.api for target in targets if target.api)):
            proviso = f" on {apis}{proviso}"
        if any(target.run.kinds for target in targets):
            proviso += " (some kinds only)"
        return Headline(f"certified: {', '.join(earned)}{proviso}", "mixed" if withheld else "good")
    return Headline(
        "passed, with known failures" if any(map(_has_known, targets)) else "no certificate", "mixed"
    )


def summary(target: TargetResult) -> str:
    verdict: str = target.verdict
    if verdict == CONFORMANT and _has_known(target):
        verdict = "passed, with known failures"
    elif verdict == CONFORMANT and target.certified != offered_profiles(target):
        verdict = "no failures"
    if causes := new_causes(target):
        verdict += f", {counted(len(causes), 'cause')}"
    if target.failed_fast:
        verdict += " (--fail-fast ended the run at the first failure)"
    elif not target.complete:
        verdict += " (interrupted, so incomplete)"
    if is_shard(target):
        return f"{shard_name(target)}: {verdict}; merge the shards for a certificate"
    certified = ", ".join(certificate(target, profile) for profile in target.certified) or "no profile"
    if target.api and target.certified:
        certified += f", on {target.api} only"
    if target.run.kinds:
        certified += f", within the kinds {', '.join(target.run.kinds)} only"
    if shallow := too_shallow(target):
        certified += f", since {shallow}"
    proviso = f", observed by {observer(target)}" if is_self_reported(target) else ""
    calls = f"{counted(target.calls, 'call')} checked against specification {target.run.spec}"
    if target.verdict == CONFORMANT and _has_known(target) and not target.certified:
        return f"{verdict}{proviso}; {calls}"
    return f"{verdict}; certified for {certified}{proviso}; {calls}"


def too_shallow(target: TargetResult) -> str | None:
    """If that is all that keeps the target from some certificate."""
    reason = shallowness(target)
    return reason if any(obstacle(target, each) == reason for each in offered_profiles(target)) else None


def certificate(target: TargetResult, profile: str) -> str:
    return f"{profile} ({covers})" if (covers := extent(target, profile)) else profile


def versions(report: Report) -> str:
    return " and ".join(dict.fromkeys(target.run.spec for target in report.targets))


def problems(target: TargetResult) -> list[str]:
    """What kept the target from being judged in full."""
    return [*shortfalls(target), *target.problems]


def origins(run: Run) -> str:
    if not (counts := run.origins):
        return "not recorded"
    sampled = f", {counts.sampler:,} from the sampler" if counts.sampler else ""
    return f"{counts.fixed:,} fixed, {counts.machines:,} drawn by Hypothesis{sampled}"


def new_causes(target: TargetResult) -> list[Cause]:
    """Those that no known failure excuses."""
    return [cause for cause in causes_of(target) if cause.known is None]


def title(target: TargetResult, cause: Cause) -> str:
    return titles(causes_of(target))[_place(target, cause)]


def cause_name(target: TargetResult, cause: Cause) -> str:
    return f"Cause {_place(target, cause) + 1}: {title(target, cause)}"


def _place(target: TargetResult, cause: Cause) -> int:
    return next(place for place, each in enumerate(causes_of(target)) if each is cause)


def least(failure: Failure) -> str | None:
    return "; ".join(failure.least) if failure.least else None


def doubt(failure: Failure) -> str | None:
    if failure.flaky:
        return f"Flaky: it failed in {failure.flaky} runs in fresh processes."
    return None if failure.confirmed else UNCONFIRMED


def has_whole_clause_entries(target: TargetResult) -> bool:
    return any(each.known and not each.known.by_cause for each in target.clauses.values())


def libraries(target: TargetResult) -> str:
    return ", ".join(f"{name} {version}" for name, version in (target.libraries or {}).items())


def engine_libraries(target: TargetResult) -> str:
    """Without those that only the suite has loaded."""
    own = (each for each in (target.libraries or {}).items() if each[0] not in SUITE_LIBRARIES)
    return ", ".join(f"{name} {version}" for name, version in own)


def standing(target: TargetResult, profile: str) -> Headline:
    """How one profile has done, in a few words."""
    if profile in target.certified:
        covers = extent(target, profile)
        return Headline(f"certified ({covers})" if covers else "certified", "good")
    results = {id: each for id, each in target.clauses.items() if CLAUSES[id].profile == profile}
    if failed := [id for id, each in results.items() if outcome(each) == "failed"]:
        return Headline(f"failed: {abridged(failed)}", "bad")
    if stale := [id for id, each in results.items() if each.stale]:
        return Headline(f"has stale known failures: {abridged(stale)}", "bad")
    if target.verdict == CONFORMANT and (known := [id for id, each in results.items() if each.known]):
        return Headline(f"passed, with known failures of {abridged(known)}", "mixed")
    return Headline(f"no certificate: {obstacle(target, profile)}", "mixed")


def outcome(result: ClauseResult) -> str:
    """A clause's status, unless the list of known failures has the last word."""
    return "stale" if result.stale else "known" if result.known else result.status


def remark(result: ClauseResult) -> str:
    if result.stale:
        return stale_advice(result)
    return result.known.reason if result.known else result.reason or ""


def mismatch(failure: Failure) -> str:
    leaked = f" ({'; '.join(failure.leaked)})" if failure.leaked else ""
    return f"{checked(failure)}: expected {failure.expected}, got {failure.actual}{leaked}"


def clauses_by_outcome(target: TargetResult) -> dict[tuple[str, str], list[str]]:
    """Keyed by outcome and remark. A profile that the target does not have is left out."""
    absent = absent_profiles(target)
    groups: dict[tuple[str, str], list[str]] = {}
    for id, result in target.clauses.items():
        if CLAUSES[id].profile not in absent or result.known:
            groups.setdefault((outcome(result), remark(result)), []).append(id)
    return dict(sorted(groups.items(), key=lambda group: OUTCOMES.index(group[0][0])))


def stale_advice(result: ClauseResult) -> str:
    if result.failure:
        return "it fails, but its entry has no reproducer that does; --write-known-failures records one"
    return "it is listed as a known failure but no longer fails; remove its entry"


def replay_command(target: TargetResult, reproducer: str, directory: Path) -> str:
    """Its path is relative, so that it holds in any checkout."""
    named = ["--command", target.target] if is_self_reported(target) else []
    named += ["--api", target.api] if target.api else []
    named += [] if target.run.spec == VERSION else ["--spec", target.run.spec]
    return join_words(["gpuconform", "replay", os.path.relpath(directory / reproducer), *named])


def drivers(target: TargetResult, api: str | None = None) -> list[str]:
    own = (binding for binding in target.bindings if api in (None, binding.api))
    return list(dict.fromkeys(binding.driver for binding in own if binding.driver))


def is_self_reported(target: TargetResult) -> bool:
    return target.observed_by == "target"


def observer(target: TargetResult) -> str:
    if not is_self_reported(target):
        return "the harness"
    if _sent_only_pixels(target):
        return "the target, which sent the pixels of its frames and any errors"
    return "the target itself"


def _sent_only_pixels(target: TargetResult) -> bool:
    return {each.profile for each in target.bindings} == {"picture"}


def shard_name(target: TargetResult) -> str:
    return "shard {}/{}".format(*target.shard)


def _has_known(target: TargetResult) -> bool:
    return any(result.known for result in target.clauses.values())
