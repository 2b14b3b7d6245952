"""Joins the reports of shards, or of different targets, into one."""

from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from conformance.messages.errors import CannotJudge
from conformance.reports.verdict import Report, conclude, is_shard


def merge(reports: Sequence[Report]) -> Report:
    runs: defaultdict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
    for report in reports:
        for target in report["targets"]:
            # A shard that was interrupted early has not learnt its target's name.
            name = "" if is_shard(target) else target["name"]
            runs[name, target["target"], target.get("adapter", "")].append(target)
    return conclude([_merged(sorted(shards, key=itemgetter("shard"))) for shards in runs.values()])


def _merged(shards: list[dict[str, Any]]) -> dict[str, Any]:
    first = shards[0]
    if fault := _misfit(shards):
        raise CannotJudge(f"{first['name']}: {fault}")
    # Machines of one CI matrix may differ in their drivers, and the certificate names them all.
    bindings = {repr(binding): binding for shard in shards for binding in shard["bindings"]}
    return first | {
        "shard": [1, 1],
        "bindings": list(bindings.values()),
        "calls": sum(shard["calls"] for shard in shards),
        "problems": sorted({problem for shard in shards for problem in shard["problems"]}),
        "clauses": {
            id: _merged_clause([shard["clauses"][id] for shard in shards]) for id in first["clauses"]
        },
    }


def _misfit(shards: list[dict[str, Any]]) -> str | None:
    """Why these are not the parts of one run, each once."""
    count = shards[0]["shard"][1]
    indexes = [shard["shard"][0] for shard in shards]
    if any(shard["shard"][1] != count for shard in shards):
        return "the reports split the run into different numbers of shards"
    if len(set(indexes)) < len(indexes):
        return f"{'a shard' if count > 1 else 'this target'} is given twice"
    if missing := sorted(set(range(1, count + 1)) - set(indexes)):
        return f"missing shard {', '.join(f'{index}/{count}' for index in missing[:10])}"
    for index, shard in enumerate(shards, 1):
        if count > 1 and not shard["complete"]:
            return f"shard {index}/{count} was interrupted; run it again"
        common = _common_facts(shard)
        if differing := [key for key, value in _common_facts(shards[0]).items() if common[key] != value]:
            return (
                f"shard {index}/{count} is of another run than shard 1/{count}: they differ in {differing[0]}"
            )
    return None


def _common_facts(shard: dict[str, Any]) -> dict[str, Any]:
    return {
        **shard["run"],
        "name": shard["name"],
        "clauses": list(shard["clauses"]),
        "capabilities": [(each["profile"], each["api"], sorted(each["lacks"])) for each in shard["bindings"]],
        "known failures": {
            id: result["known"].get("reproducer")
            for id, result in shard["clauses"].items()
            if "known" in result
        },
    }


def _merged_clause(results: list[dict[str, Any]]) -> dict[str, Any]:
    merged = results[0] | {key: sum(result[key] for result in results) for key in ("exercised", "failures")}
    if failures := [result["failure"] for result in results if "failure" in result]:
        merged["failure"] = min(
            failures, key=lambda failure: (not failure["confirmed"], len(str(failure["program"])))
        )
    if "known" in merged:
        facts = {key: any(result["known"][key] for result in results) for key in ("retried", "fails")}
        merged["known"] = results[0]["known"] | facts
    return merged
