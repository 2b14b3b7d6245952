"""Limits on the steady frame, from a TOML file or from a test."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from conformance.audit.collector import MEASURES
from conformance.files.reading import read_toml, validated
from conformance.messages.errors import CannotJudge

LIMITS = [*MEASURES, "findings"]
NEED_COMPARING = {"redundant_calls", "redundant_bytes", "findings"}


def read_budget(path: Path) -> dict[str, int]:
    return parse_budget(read_toml(path), str(path))


def parse_budget(given: Mapping[str, Any], place: str) -> dict[str, int]:
    budget: dict[str, Any] = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        if name in budget:
            raise CannotJudge(f"{place}: {name} is set twice")
        budget[name] = value
    # A newer format may have keys that this one lacks, so its number is checked first.
    validated({key: value for key, value in budget.items() if key in (*LIMITS, "format")}, "budget", place)
    budget.pop("format", None)
    for name, value in budget.items():
        if name not in LIMITS:
            raise CannotJudge(f"{place}: unknown limit {name!r}; {_hint(name, value)}")
    if not budget:
        raise CannotJudge(f"{place}: sets no limit; add one, such as `redundant_bytes = 0`")
    return {name: int(limit) for name, limit in budget.items()}


def _hint(name: str, value: Any) -> str:
    if isinstance(value, dict):
        return "limits go at the top level, with no [table] around them"
    if close := get_close_matches(name, [*LIMITS, "format"], n=1):
        return f"did you mean {close[0]!r}?"
    return f"the limits are {', '.join(LIMITS)}"


def judge_budget(audit: Mapping[str, Any], budget: Mapping[str, int]) -> list[dict[str, Any]]:
    measured = {**audit["steady"], "findings": len(audit["findings"])}
    return [
        {"measure": name, "limit": limit, "actual": measured[name], "exceeded": measured[name] > limit}
        for name, limit in budget.items()
    ]


def is_exceeded(audit: Mapping[str, Any]) -> bool:
    """For an audit with a judged `budget`. Waste that was not looked for is no pass."""
    if any(line["exceeded"] for line in audit["budget"]):
        return True
    if audit["steady"]["unchecked_bytes"] and any(
        line["measure"] in NEED_COMPARING for line in audit["budget"]
    ):
        raise CannotJudge(
            f"the budget limits waste, but {audit['steady']['unchecked_bytes']:,} bytes a frame "
            "were not compared because the shadow copies reached their cap; raise --shadow-mib"
        )
    return False
