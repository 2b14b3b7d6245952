"""From a run's facts to each clause's status, each profile's certificate, and the exit status."""

from collections import Counter
from typing import Any

from conformance.files.spec import CAPABILITIES, CLAUSES, PROFILES, Clause

Report = dict[str, Any]

CONFORMANT, NOT_CONFORMANT, NOT_JUDGED = "conformant", "not conformant", "not judged"
EXIT_STATUS = {CONFORMANT: 0, NOT_CONFORMANT: 1, NOT_JUDGED: 2}


def conclude(targets: list[dict[str, Any]]) -> Report:
    _tell_apart(targets)
    for target in targets:
        _conclude_target(target)
    runs = [target["run"] for target in targets]
    return {
        "format": 1,
        "kind": "report",
        "verdict": _worst([target["verdict"] for target in targets]),
        "complete": all(target["complete"] for target in targets),
        "calls": sum(target["calls"] for target in targets),
        "profiles": [profile for profile in PROFILES if any(profile in run["profiles"] for run in runs)],
        "targets": targets,
    }


def is_shard(target: dict[str, Any]) -> bool:
    return bool(target["shard"][1] > 1)


def applies(clause: Clause, bindings: list[dict[str, Any]]) -> bool:
    return _status(clause, {"exercised": 1}, bindings)["status"] != "not applicable"


def offered_profiles(target: dict[str, Any]) -> list[str]:
    offered = {binding["profile"] for binding in target["bindings"]}
    return [profile for profile in target["run"]["profiles"] if profile in offered]


def absent_profiles(target: dict[str, Any]) -> list[str]:
    """None while the target has not said what it has."""
    is_known = target["complete"] or target["bindings"]
    return [each for each in target["run"]["profiles"] if is_known and each not in offered_profiles(target)]


def shortfalls(target: dict[str, Any]) -> list[str]:
    """What the target must have and has not. Known failures and --clause forgo a certificate anyway."""
    missing = [profile for profile in absent_profiles(target) if profile in target["run"]["required"]]
    forgone = {CLAUSES[id].profile for id, result in target["clauses"].items() if "known" in result}
    forgone |= {CLAUSES[id].profile for id in target["run"]["only"]}
    lacks = [
        _required_lack(target, profile) for profile in offered_profiles(target) if profile not in forgone
    ]
    return [
        *(f"it has no {profile} profile, which was asked for" for profile in missing),
        *filter(None, lacks),
    ]


def obstacle(target: dict[str, Any], profile: str) -> str | None:
    """What keeps the target from this profile's certificate. With None it is earned."""
    if not target["complete"]:
        return "the run was interrupted"
    if profile not in offered_profiles(target):
        return "the target does not have it"
    required = {
        id: target["clauses"].get(id, {"status": "not exercised"})
        for id, clause in CLAUSES.items()
        if clause.profile == profile and clause.level == "MUST"
    }
    known = [id for id, result in required.items() if "known" in result]
    if failed := [id for id, result in required.items() if result["status"] == "failed" and id not in known]:
        return f"failed: {', '.join(failed)}"
    if known:
        return f"known failures: {', '.join(known)}"
    if is_shard(target):
        return "this is one shard of a run"
    if target["problems"] or target["run"]["only"]:
        return "only a part of the suite was run"
    if lack := _required_lack(target, profile):
        return lack
    if unreached := [id for id, result in required.items() if result["status"] == "not exercised"]:
        return f"not exercised: {', '.join(unreached)}"
    return None


def _required_lack(target: dict[str, Any], profile: str) -> str | None:
    lacks = {
        name for binding in target["bindings"] if binding["profile"] == profile for name in binding["lacks"]
    }
    required = [name for name, each in CAPABILITIES.items() if each.profile == profile and not each.optional]
    return next((f"it lacks {name}, which is required" for name in required if name in lacks), None)


def _tell_apart(targets: list[dict[str, Any]]) -> None:
    """Namesakes go by what was typed, and if that is the same too, by their adapters."""
    names, labels = (Counter(target[key] for target in targets) for key in ("name", "target"))
    for target in targets:
        if names[target["name"]] > 1:
            by_adapter = labels[target["target"]] > 1 and "adapter" in target
            target["name"] = target["target"] + (f" on {target['adapter']}" if by_adapter else "")


def _conclude_target(target: dict[str, Any]) -> None:
    is_whole = target["complete"] and not target["problems"]
    is_judged = is_whole and target["bindings"] and not shortfalls(target)
    verdicts = [CONFORMANT if is_judged else NOT_JUDGED]
    for id, result in target["clauses"].items():
        clause = CLAUSES[id]
        result.pop("reason", None)
        result.update(_status(clause, result, target["bindings"]))
        if not target["complete"] and not target["bindings"]:
            result.update(status="not exercised", reason=_why_unreached(clause, target))
        if result["status"] == "not exercised":
            result.setdefault("reason", _why_unreached(clause, target))
        if known := result.get("known"):
            # One shard cannot tell that no other fails it.
            is_settled = is_whole and not is_shard(target)
            is_retried = known["retried"] or result["status"] == "not applicable"
            result["stale"] = is_settled and is_retried and not known["fails"]
            verdicts += [NOT_CONFORMANT] * result["stale"]
        elif result["status"] == "failed":
            verdicts.append(NOT_CONFORMANT)
        elif result["status"] == "not exercised" and clause.level == "MUST" and not is_shard(target):
            verdicts.append(NOT_JUDGED)
    target["verdict"] = _worst(verdicts)
    target["certified"] = [profile for profile in target["run"]["profiles"] if not obstacle(target, profile)]


def _status(clause: Clause, result: dict[str, Any], bindings: list[dict[str, Any]]) -> dict[str, str]:
    if "failure" in result:
        return {"status": "failed" if clause.level == "MUST" else "warned"}
    own = [binding for binding in bindings if binding["profile"] == clause.profile]
    if not own:
        return {"status": "not applicable", "reason": f"the target has no {clause.profile} profile"}
    lacking = [_lack(binding, clause) for binding in own]
    if all(lacking):
        name, reason = min(filter(None, lacking), key=lambda lack: lack[0].endswith("-calls"))
        status = "not applicable" if CAPABILITIES[name].optional else "not exercised"
        return {"status": status, "reason": f"lacks {name}: {reason}"}
    return {"status": "passed" if result["exercised"] else "not exercised"}


def _why_unreached(clause: Clause, target: dict[str, Any]) -> str:
    if not target["complete"]:
        return "the run was interrupted"
    if is_shard(target):
        return "no program of this shard reached it"
    if target["problems"]:
        return "the target was given up"
    failed = [
        id
        for id, result in target["clauses"].items()
        if "failure" in result and CLAUSES[id].profile == clause.profile
    ]
    if failed:
        return f"masked by the failure of {', '.join(failed)}"
    if target["run"]["only"]:
        return "masked by another failure, or no program reached it; run the whole profile"
    return "no program reached it; raise --rounds"


def _lack(binding: dict[str, Any], clause: Clause) -> tuple[str, str] | None:
    lacks = [
        (name, reason) for name, reason in binding["lacks"].items() if clause.id in CAPABILITIES[name].clauses
    ]
    return min(lacks, key=lambda lack: not lack[0].endswith("-calls"), default=None)


def _worst(verdicts: list[str]) -> str:
    """A failure is known for certain, however much else is not."""
    return next(verdict for verdict in (NOT_CONFORMANT, NOT_JUDGED, CONFORMANT) if verdict in verdicts)
