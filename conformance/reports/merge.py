"""Joins the reports of shards, or of different targets, into one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from conformance.errors import CannotJudge
from conformance.reports.verdict import Report, conclude


def merge(reports: Sequence[Report]) -> Report:
    by_name: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for report in reports:
        for target in report["targets"]:
            by_name[target["name"]].append(target)
    return conclude([_merged_shards(name, shards) for name, shards in by_name.items()])


def _merged_shards(name: str, shards: list[dict[str, Any]]) -> dict[str, Any]:
    shards = sorted(shards, key=lambda shard: shard["shard"])
    first, count = shards[0], shards[0]["shard"][1]
    indexes = [shard["shard"][0] for shard in shards]
    if any(shard["shard"][1] != count for shard in shards):
        raise CannotJudge(f"{name}: the reports split the run into different numbers of shards")
    if len(set(indexes)) < len(indexes):
        raise CannotJudge(f"{name}: {'a shard' if count > 1 else 'this target'} is given twice")
    if missing := sorted(set(range(1, count + 1)) - set(indexes)):
        raise CannotJudge(f"{name}: missing shard {', '.join(f'{index}/{count}' for index in missing[:10])}")
    for shard in shards:
        if differing := [key for key, value in first["run"].items() if shard["run"][key] != value]:
            raise CannotJudge(
                f"{name}: shard {shard['shard'][0]}/{count} is of another run: its {differing[0]} differs"
            )
        if shard["clauses"].keys() != first["clauses"].keys():
            raise CannotJudge(f"{name}: shard {shard['shard'][0]}/{count} has other clauses")
    return first | {
        "shard": [1, 1],
        "complete": all(shard["complete"] for shard in shards),
        "calls": sum(shard["calls"] for shard in shards),
        "problems": sorted({problem for shard in shards for problem in shard["problems"]}),
        "clauses": {
            id: _merged_clause([shard["clauses"][id] for shard in shards]) for id in first["clauses"]
        },
    }


def _merged_clause(results: list[dict[str, Any]]) -> dict[str, Any]:
    merged = results[0] | {key: sum(result[key] for result in results) for key in ("exercised", "failures")}
    if failures := [result["failure"] for result in results if "failure" in result]:
        merged["failure"] = min(
            failures, key=lambda failure: (not failure["confirmed"], len(str(failure["program"])))
        )
    if "known" in merged:
        merged["stillFails"] = any(result.get("stillFails") for result in results)
    return merged
