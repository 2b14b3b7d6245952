"""Limits on the steady frame, from a TOML file or from a test."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from conformance.audit.terminal import audit_text
from conformance.files.audit import LIMITS, Audit, Budget, BudgetLine
from conformance.files.reading import read_toml
from conformance.files.records import validated
from conformance.messages.errors import CannotJudge

NEED_COMPARING = {"redundant_calls", "redundant_bytes", "findings"}


def read_budget(path: Path) -> dict[str, int]:
    return parse_budget(read_toml(path), str(path))


def parse_budget(given: Mapping[str, object], place: str) -> dict[str, int]:
    budget: dict[str, object] = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        if name in budget:
            raise CannotJudge(f"{place}: {name} is set twice")
        budget[name] = value
    # A newer format may have keys that this one lacks, so its number is checked first.
    limits = validated({key: budget[key] for key in budget if key in Budget.model_fields}, Budget, place)
    budget.pop("format", None)
    for name, value in budget.items():
        if name not in LIMITS:
            raise CannotJudge(f"{place}: unknown limit {name!r}; {_hint(name, value)}")
    if not budget:
        raise CannotJudge(f"{place}: sets no limit; add one, such as `redundant_bytes = 0`")
    return {name: int(getattr(limits, name)) for name in budget}


def _hint(name: str, value: object) -> str:
    if isinstance(value, dict):
        return "limits go at the top level, with no [table] around them"
    if close := get_close_matches(name, [*LIMITS, "format"], n=1):
        return f"did you mean {close[0]!r}?"
    return f"the limits are {', '.join(LIMITS)}"


def judge_budget(audit: Audit, budget: Mapping[str, int]) -> list[BudgetLine]:
    measured = {**dict(audit.steady), "findings": len(audit.findings)}
    return [
        BudgetLine(measure=name, limit=limit, actual=measured[name], exceeded=measured[name] > limit)
        for name, limit in budget.items()
    ]


def is_exceeded(audit: Audit) -> bool:
    """For an audit with a judged `budget`. Waste that was not looked for is no pass."""
    lines = audit.budget or []
    if any(line.exceeded for line in lines):
        return True
    if audit.steady.unchecked_bytes and any(line.measure in NEED_COMPARING for line in lines):
        raise CannotJudge(
            f"the budget limits waste, but {audit.steady.unchecked_bytes:,} bytes a frame "
            "were not compared because the shadow copies reached their cap; raise --shadow-mib"
        )
    return False


def assert_within_budget(document: object, file: str | Path | None, limits: Mapping[str, int]) -> None:
    """The limits given by name override those of the file."""
    __tracebackhide__ = True
    budget = read_budget(Path(file)) if file else {}
    if limits or not file:
        budget |= parse_budget(limits, "assert_budget")
    audit = validated(document, Audit, "recording")
    audit.budget = judge_budget(audit, budget)
    if is_exceeded(audit):
        raise AssertionError(audit_text(audit))
