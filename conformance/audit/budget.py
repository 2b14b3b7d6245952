"""Limits on the steady frames, from a TOML file or from a test."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from conformance.audit.cures import SYMPTOMS
from conformance.audit.figures import NEED_COMPARING
from conformance.audit.terminal import audit_text
from conformance.files import audit as formats
from conformance.files.audit import LIMITS, Audit, BudgetLine, Finding, Frame, Growth, Ignored
from conformance.files.reading import at, read_toml
from conformance.files.records import validated
from conformance.files.spec import spelled
from conformance.messages.errors import CannotJudge

TABLES = {"mean": Frame.model_fields, "peak": Frame.model_fields, "growth": Growth.model_fields}
WASTE = ("redundant_calls", "redundant_bytes", "unchecked_bytes")
TOLERABLE = ("error", "request", "worker")
# There is nothing to trust in such an audit, with a budget or without.
FATAL = ("error", "frames")
MOST_NAMED = 5


@dataclass(frozen=True)
class Budget:
    limits: dict[str, int] = field(default_factory=dict)
    """By a figure's name, after that of its table and a dot if it has one."""
    ignore_below: int = 0
    ignore: list[Ignored] = field(default_factory=list)
    tolerate: list[str] = field(default_factory=list)


def read_budget(path: Path) -> Budget:
    return parse_budget(read_toml(path), str(path))


def parse_budget(given: Mapping[str, object], place: str) -> Budget:
    # A newer format may have keys that this one lacks, so its number is checked first.
    validated({"format": {_folded(key): given[key] for key in given}.get("format")}, formats.Budget, place)
    table = _respelled(given, [*formats.Budget.model_fields], place)
    for name, known in TABLES.items():
        if isinstance(inner := table.get(name), dict):
            table[name] = _respelled(inner, known, f"{place}: [{name}]")
    if isinstance(entries := table.get("ignore"), list):
        table["ignore"] = [
            _ignored(each, f"{place}: ignore {number}") for number, each in enumerate(entries, 1)
        ]
    budget: Any = validated(table, formats.Budget, place)
    limits = {name: getattr(budget, name) for name in table if name in LIMITS}
    for name in filter(table.__contains__, TABLES):
        limits |= {f"{name}.{key}": getattr(getattr(budget, name), key) for key in table[name]}
    if not limits:
        raise CannotJudge(f"{place}: sets no limit; add one, such as `redundant_bytes = 0`")
    return Budget(limits, budget.ignore_below or 0, budget.ignore or [], budget.tolerate or [])


def _folded(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _respelled(
    given: Mapping[str, object], known: Collection[str], place: str, what: str = "limit"
) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in given.items():
        if (name := _folded(key)) in table:
            raise CannotJudge(f"{place}: {name} is set twice")
        if name not in known:
            raise CannotJudge(f"{place}: unknown {what} {name!r}; {_hint(name, value, known)}")
        table[name] = value
    return table


def _hint(name: str, value: object, known: Collection[str]) -> str:
    if close := get_close_matches(name, known, n=1, cutoff=0.75 if isinstance(value, dict) else 0.6):
        return f"did you mean {close[0]!r}?"
    if isinstance(value, dict):
        return "limits go at the top level, with no [table] around them, or under [mean], [peak] or [growth]"
    return f"the keys are {', '.join(known)}"


def _ignored(entry: object, place: str) -> object:
    if not isinstance(entry, dict):
        return entry
    table = _respelled(entry, Ignored.model_fields, place, "key")
    if table.keys() <= {"reason"}:
        raise CannotJudge(f"{place}: it would ignore every finding; give it a symptom, a label or a site")
    if isinstance(symptom := table.get("symptom"), str):
        with at(place):
            table["symptom"] = spelled(symptom, SYMPTOMS, "symptom")
    return table


def apply_budget(audit: Audit, budget: Budget) -> None:
    """Marks what is tolerated and ignored, and then holds the figures against the limits."""
    for gap in audit.gaps or ():
        gap.tolerated = gap.kind in TOLERABLE and _has_any(gap.text, budget.tolerate)
    for finding in audit.findings:
        finding.ignored = _reason_to_ignore(finding, budget)
    lines = ((name, limit, _figure(audit, name)) for name, limit in budget.limits.items())
    audit.budget = [
        BudgetLine(measure=name, limit=limit, actual=actual, exceeded=actual > limit)
        for name, limit, actual in lines
    ] or None


def _has_any(text: str, names: Iterable[str]) -> bool:
    return any(name.strip().casefold() in text.casefold() for name in names)


def _reason_to_ignore(finding: Finding, budget: Budget) -> str | None:
    places = "\n".join([*finding.stack, finding.made or "", finding.data_made or ""])
    for each in budget.ignore:
        texts = (finding.resource.label, each.label), (places, each.site)
        if each.symptom in (None, finding.symptom) and all(
            not name or _has_any(text, [name]) for text, name in texts
        ):
            return each.reason
    # However slow a leak is, it has no end.
    if finding.symptom != "growing" and (finding.wasted_when_seen or 0) < budget.ignore_below:
        return f"it is below {budget.ignore_below:,} bytes"
    return None


def _figure(audit: Audit, name: str) -> int:
    table, _, measure = name.rpartition(".")
    if name == "findings":
        return sum(each.ignored is None for each in audit.findings)
    # Waste in any steady frame counts, however few frames have it.
    return int(getattr(getattr(audit, table or ("peak" if measure in WASTE else "steady")), measure))


def is_exceeded(audit: Audit) -> bool:
    """For an audit with its budget applied, if it has one. What was not seen is no pass."""
    lines = audit.budget or []
    gaps = [each for each in audit.gaps or () if not each.tolerated and (lines or each.kind in FATAL)]
    if gaps:
        named = [each.text for each in gaps[:MOST_NAMED]]
        if any(each.kind in TOLERABLE for each in gaps):
            named.append("If one does not matter, pass a part of its text to --tolerate.")
        raise CannotJudge("\n  ".join([f"{audit.target}: it cannot be judged.", *named]))
    if any(line.exceeded for line in lines):
        return True
    if audit.peak.unchecked_bytes and any(
        line.measure.rpartition(".")[2] in NEED_COMPARING for line in lines
    ):
        raise CannotJudge(
            f"the budget limits waste, but {audit.peak.unchecked_bytes:,} bytes a frame "
            "were not compared because the shadow copies reached their cap; raise --shadow-mib"
        )
    return False


def assert_within_budget(document: object, file: str | Path | None, limits: Mapping[str, object]) -> None:
    """What is given by name overrides the file."""
    __tracebackhide__ = True
    given = {_folded(key): value for key, value in limits.items()}
    if file:
        read_budget(Path(file))
        given = {_folded(key): value for key, value in read_toml(Path(file)).items()} | given
    audit = validated(document, Audit, "recording")
    apply_budget(audit, parse_budget(given, "assert_budget"))
    if is_exceeded(audit):
        raise AssertionError(audit_text(audit))


def tolerating(budget: Budget, names: Iterable[str]) -> Budget:
    if not all(name.strip() for name in names):
        raise CannotJudge("--tolerate needs a part of the text of an error or a request")
    return replace(budget, tolerate=[*budget.tolerate, *names])
