"""From a run's facts to each clause's status, each profile's certificate, and the exit status."""

from typing import Any

from conformance.spec import CAPABILITIES, CLAUSES, PROFILES, Clause

Report = dict[str, Any]

CONFORMANT, NOT_CONFORMANT, NOT_JUDGED = "conformant", "not conformant", "not judged"
EXIT_STATUS = {CONFORMANT: 0, NOT_CONFORMANT: 1, NOT_JUDGED: 2}
STATUSES = ("passed", "failed", "warned", "not applicable", "not exercised")


def conclude(targets: list[dict[str, Any]]) -> Report:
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


def _conclude_target(target: dict[str, Any]) -> None:
    verdicts = [CONFORMANT]
    for id, result in target["clauses"].items():
        clause = CLAUSES[id]
        result.pop("reason", None)
        result.update(_status(clause, result, target["bindings"]))
        if "known" in result:
            # One shard cannot tell that no other fails it.
            is_settled = target["complete"] and not is_shard(target) and not target["problems"]
            result["stale"] = is_settled and not result["stillFails"] and result["status"] != "not exercised"
            verdicts += [NOT_CONFORMANT] * result["stale"]
        elif result["status"] == "failed":
            verdicts.append(NOT_CONFORMANT)
        elif result["status"] == "not exercised" and clause.level == "MUST" and not is_shard(target):
            verdicts.append(NOT_JUDGED)
    if not target["bindings"] and target["complete"]:
        target["problems"] = [
            f"it has none of the profiles asked for: {', '.join(target['run']['profiles'])}"
        ]
    if target["problems"] or not target["complete"]:
        verdicts.append(NOT_JUDGED)
    target["verdict"] = _worst(verdicts)
    target["certified"] = [profile for profile in target["run"]["profiles"] if _is_certified(target, profile)]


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
    if result["exercised"]:
        return {"status": "passed"}
    return {"status": "not exercised", "reason": "no program reached it"}


def _lack(binding: dict[str, Any], clause: Clause) -> tuple[str, str] | None:
    lacks = [
        (name, reason) for name, reason in binding["lacks"].items() if clause.id in CAPABILITIES[name].clauses
    ]
    return min(lacks, key=lambda lack: not lack[0].endswith("-calls"), default=None)


def _is_certified(target: dict[str, Any], profile: str) -> bool:
    own = [binding for binding in target["bindings"] if binding["profile"] == profile]
    is_whole = target["complete"] and not (is_shard(target) or target["problems"] or target["run"]["only"])
    results = [
        result
        for id, result in target["clauses"].items()
        if CLAUSES[id].profile == profile and CLAUSES[id].level == "MUST"
    ]
    return (
        bool(own and is_whole)
        and not any(
            CAPABILITIES[name].profile == profile and not CAPABILITIES[name].optional
            for binding in own
            for name in binding["lacks"]
        )
        and all(
            result["status"] in ("passed", "not applicable") and "known" not in result for result in results
        )
    )


def _worst(verdicts: list[str]) -> str:
    """A failure is known for certain, however much else is not."""
    return next(verdict for verdict in (NOT_CONFORMANT, NOT_JUDGED, CONFORMANT) if verdict in verdicts)
