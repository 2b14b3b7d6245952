"""From a run's facts to each clause's status, each profile's certificate, and the exit status."""

from collections import Counter
from typing import Final

from conformance.files.programs import ProfileName
from conformance.files.report import (
    BindingRecord,
    ClauseResult,
    Report,
    Status,
    TargetResult,
    Verdict,
)
from conformance.files.spec import CAPABILITIES, CLAUSES, KINDS, PROFILES, Clause, is_narrowed_by_api
from conformance.files.versions import clauses_of
from conformance.generate import DEFAULT_ROUNDS
from conformance.messages.text import counted
from conformance.reports.causes import arrange_causes
from conformance.reports.coverage import abridged, unexercised

CONFORMANT: Final = "conformant"
NOT_CONFORMANT: Final = "not conformant"
NOT_JUDGED: Final = "not judged"
EXIT_STATUS = {CONFORMANT: 0, NOT_CONFORMANT: 1, NOT_JUDGED: 2}


def conclude(targets: list[TargetResult]) -> Report:
    _tell_apart(targets)
    for target in targets:
        _conclude_target(target)
        arrange_causes(target)
    runs = [target.run for target in targets]
    # The limit on targets is for files that are read, and must not cost a finished run its report.
    return Report.model_construct(
        format=1,
        kind="report",
        verdict=_worst([target.verdict for target in targets]),
        complete=all(target.complete for target in targets),
        calls=sum(target.calls for target in targets),
        profiles=[profile for profile in PROFILES if any(profile in run.profiles for run in runs)],
        targets=targets,
    )


def is_shard(target: TargetResult) -> bool:
    return target.shard[1] > 1


def lacks_of(binding: BindingRecord) -> set[str]:
    """Capabilities and kinds."""
    return {*binding.lacks, *(binding.kinds.lacking if binding.kinds else ())}


def applies(clause: Clause, bindings: list[BindingRecord]) -> bool:
    exemption = _exemption(clause, bindings)
    return not exemption or exemption[0] != "not applicable"


def offered_profiles(target: TargetResult) -> list[ProfileName]:
    offered = {binding.profile for binding in target.bindings}
    return [profile for profile in target.run.profiles if profile in offered]


def absent_profiles(target: TargetResult) -> list[ProfileName]:
    """None while the target has not said what it has."""
    is_known = target.complete or target.bindings
    return [each for each in target.run.profiles if is_known and each not in offered_profiles(target)]


def shortfalls(target: TargetResult) -> list[str]:
    """What the target must have and has not. Known failures and --clause forgo a certificate anyway."""
    missing = [profile for profile in absent_profiles(target) if profile in target.run.required]
    forgone = {CLAUSES[id].profile for id, result in target.clauses.items() if result.known}
    forgone |= {CLAUSES[id].profile for id in target.run.only}
    lacks = [
        _required_lack(target, profile) or _uncovered_kinds(target, profile)
        for profile in offered_profiles(target)
        if profile not in forgone
    ]
    return [
        *(f"it has no {profile} profile, which was asked for" for profile in missing),
        *filter(None, lacks),
    ]


def obstacle(target: TargetResult, profile: str) -> str | None:
    """What keeps the target from this profile's certificate. With None it is earned."""
    if not target.complete:
        return f"the run was {why_incomplete(target)}"
    if profile not in offered_profiles(target):
        return "the target does not have it"
    clauses = clauses_of(target.run.spec).values()
    required = [clause.id for clause in clauses if clause.profile == profile and clause.level == "MUST"]
    results = {id: target.clauses[id] for id in required if id in target.clauses}
    known = [id for id, result in results.items() if result.known]
    if failed := [id for id, result in results.items() if result.status == "failed" and not result.known]:
        return f"failed: {', '.join(failed)}"
    if known:
        return f"known failures: {', '.join(known)}"
    if is_shard(target):
        return "this is one shard of a run"
    if target.problems or target.run.only:
        return "only a part of the suite was run"
    if lack := _required_lack(target, profile):
        return lack
    if unseen := [id for id, result in results.items() if result.unobserved]:
        return f"not observed: {', '.join(unseen)}"
    if unreached := [id for id in required if id not in results or results[id].status == "not exercised"]:
        return f"not exercised: {', '.join(unreached)}"
    return _uncovered_kinds(target, profile) or shallowness(target)


def shallowness(target: TargetResult) -> str | None:
    """Faults that the default depth finds can pass a shallower run."""
    if target.run.rounds >= DEFAULT_ROUNDS:
        return None
    rounds = counted(target.run.rounds, "round")
    return f"the run had {rounds}, and a certificate takes the default of {DEFAULT_ROUNDS}"


def _uncovered_kinds(target: TargetResult, profile: str) -> str | None:
    """Only a whole run can tell, and a failure may have cut the programs short."""
    has_failed = any(
        CLAUSES[id].profile == profile and each.status == "failed" for id, each in target.clauses.items()
    )
    names = unexercised(target, profile)
    if not names or has_failed or is_shard(target) or target.problems or not target.complete:
        return None
    return f"it opts in to {abridged(names)}, which no program of {profile} exercised"


def _required_lack(target: TargetResult, profile: str) -> str | None:
    lacks = {name for binding in target.bindings if binding.profile == profile for name in binding.lacks}
    required = [name for name, each in CAPABILITIES.items() if each.profile == profile and not each.optional]
    return next((f"it lacks {name}, which is required" for name in required if name in lacks), None)


def _tell_apart(targets: list[TargetResult]) -> None:
    """Namesakes go by what was typed, and if that is the same too, by where they ran."""
    names, labels = Counter(each.name for each in targets), Counter(each.target for each in targets)
    for target in targets:
        if names[target.name] > 1:
            marks = ", ".join(filter(None, (target.adapter, target.api, target.browser))) * (
                labels[target.target] > 1
            )
            target.name = target.target + (marks and f" on {marks}")


def _conclude_target(target: TargetResult) -> None:
    is_whole = target.complete and not target.problems
    verdicts: list[Verdict] = []
    for id, result in target.clauses.items():
        clause = CLAUSES[id]
        result.status, result.reason = _status(clause, result, target)
        if known := result.known:
            # One shard cannot tell that no other fails it, and nor can one API.
            is_settled = (
                is_whole and not is_shard(target) and not is_narrowed_by_api(clause.profile, target.api)
            )
            is_retried = known.retried or result.status == "not applicable"
            result.stale = is_settled and is_retried and not known.fails
            verdicts += [NOT_CONFORMANT] * result.stale
        elif result.status == "failed":
            verdicts.append(NOT_CONFORMANT)
        elif (
            result.status == "not exercised"
            and clause.level == "MUST"
            and (result.unobserved or not is_shard(target))
        ):
            verdicts.append(NOT_JUDGED)
    is_judged = is_whole and target.bindings and not shortfalls(target)
    target.verdict = _worst([*verdicts, CONFORMANT if is_judged else NOT_JUDGED])
    target.certified = [profile for profile in target.run.profiles if not obstacle(target, profile)]


def _status(clause: Clause, result: ClauseResult, target: TargetResult) -> tuple[Status, str | None]:
    """With the reason, if the clause was not judged."""
    if target.complete or target.bindings:
        if result.failure:
            return "failed" if clause.level == "MUST" else "warned", None
        if exemption := _exemption(clause, target.bindings):
            return exemption
        if result.unobserved:
            return "not exercised", result.unobserved
        if result.exercised:
            return "passed", None
    return "not exercised", _why_unreached(clause, target)


def _exemption(clause: Clause, bindings: list[BindingRecord]) -> tuple[Status, str] | None:
    """The status and reason of a clause that none of the bindings can be held to."""
    own = [binding for binding in bindings if binding.profile == clause.profile]
    kinds = {name for name, kind in KINDS.items() if clause.id in kind.clauses}
    if own and kinds and all(kinds <= lacks_of(binding) for binding in own):
        return "not applicable", "it has none of the kinds that the clause is about"
    lacking = [_lack(binding, clause) for binding in own]
    if not lacking:
        return "not applicable", f"the target has no {clause.profile} profile"
    if not all(lacking):
        return None
    name, reason = min(filter(None, lacking), key=lambda lack: lack[0].endswith("-calls"))
    return "not applicable" if CAPABILITIES[name].optional else "not exercised", f"lacks {name}: {reason}"


def why_incomplete(target: TargetResult) -> str:
    return "stopped at its first failure" if target.failed_fast else "interrupted"


def _why_unreached(clause: Clause, target: TargetResult) -> str:
    if not target.complete:
        return f"the run was {why_incomplete(target)}"
    if is_shard(target):
        return "no program of this shard reached it"
    if target.problems:
        return "the target was given up"
    if failed := [id for id in target.failures if CLAUSES[id].profile == clause.profile]:
        return f"masked by the failure of {', '.join(failed)}"
    if target.run.only:
        return "masked by another failure, or no program reached it; run the whole profile"
    return "no program reached it; raise --rounds"


def _lack(binding: BindingRecord, clause: Clause) -> tuple[str, str] | None:
    lacks = [
        (name, reason)
        for name, reason in binding.lacks.items()
        if name in CAPABILITIES and clause.id in CAPABILITIES[name].clauses
    ]
    return min(lacks, key=lambda lack: not lack[0].endswith("-calls"), default=None)


def _worst(verdicts: list[Verdict]) -> Verdict:
    """A failure is known for certain, however much else is not."""
    return min(verdicts, key=(NOT_CONFORMANT, NOT_JUDGED, CONFORMANT).index)
