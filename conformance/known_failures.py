"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from conformance.checks import InvalidProgram, Plan, plan
from conformance.errors import CannotJudge
from conformance.files import parse_json, read_toml, validated, write_atomically
from conformance.reproducers import program_text
from conformance.spec import CLAUSES, find_clause, spelled

KEYS = ("clause", "target", "reason", "reproducer")


@dataclass(frozen=True)
class KnownFailure:
    clause: str
    target: str | None
    """None is every target."""
    reason: str
    plan: Plan | None

    def applies_to(self, *names: str) -> bool:
        return self.target is None or self.target.casefold() in (name.casefold() for name in names)


def read_known_failures(path: Path) -> list[KnownFailure]:
    document = validated(read_toml(path), "known-failures", str(path))
    known = []
    for number, entry in enumerate(document.get("known", []), 1):
        try:
            known.append(_known_failure({spelled(key, KEYS, "key"): value for key, value in entry.items()}))
        except (CannotJudge, InvalidProgram) as error:
            raise CannotJudge(f"{path}: entry {number}: {error}") from error
    return known


def _known_failure(entry: dict[str, str]) -> KnownFailure:
    for key in ("clause", "reason"):
        if not entry.get(key, "").strip():
            raise CannotJudge(f"it needs a {key}")
    reproducer = None
    if "reproducer" in entry:
        reproducer = plan(validated(parse_json(entry["reproducer"], "reproducer"), "program", "reproducer"))
    return KnownFailure(find_clause(entry["clause"]).id, entry.get("target"), entry["reason"], reproducer)


def write_known_failures(path: Path, report: dict[str, Any], earlier: Sequence[KnownFailure]) -> None:
    """Reasons are kept, and so is every entry that this run did not judge."""
    entries = [
        _entry(each.clause, each.target, each.reason, each.plan and each.plan.program)
        for each in earlier
        if not _is_judged(each, report)
    ]
    for target in report["targets"]:
        for clause, result in target["clauses"].items():
            is_unmet = CLAUSES[clause].level == "MUST" and result["status"] in ("failed", "not exercised")
            if is_unmet or (result["status"] == "warned" and "known" in result):
                failure = result.get("failure")
                seen = (
                    f"{failure['field']}: expected {failure['expected']}, got {failure['actual']}"
                    if failure
                    else result["reason"]
                )
                entries.append(
                    _entry(clause, target["name"], result.get("known", seen), failure and failure["program"])
                )
    tables = (f"\n[[known]]\n{_table(entry)}" for entry in entries)
    write_atomically(path, "format = 1\n" + "".join(tables))


def _is_judged(known: KnownFailure, report: dict[str, Any]) -> bool:
    return any(
        known.applies_to(target["name"], target["target"]) and known.clause in target["clauses"]
        for target in report["targets"]
    )


def _entry(clause: str, target: str | None, reason: str, program: dict[str, Any] | None) -> dict[str, Any]:
    return {
        "clause": clause,
        **({"target": target} if target else {}),
        "reason": reason,
        "reproducer": program,
    }


def _table(entry: dict[str, Any]) -> str:
    text = tomli_w.dumps({key: value for key, value in entry.items() if key != "reproducer"})
    if not entry["reproducer"]:
        return text
    # A literal string needs no escaped quotes, so the program stays readable.
    program = program_text(entry["reproducer"]).replace("'", "\\u0027")
    return f"{text}reproducer = '''\n{program}'''\n"
