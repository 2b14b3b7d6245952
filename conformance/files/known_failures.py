"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from conformance.files.reading import parse_json, read_toml, respelled, validated, write_atomically
from conformance.files.reproducers import plan_stored, program_text
from conformance.files.spec import CLAUSES, find_clause
from conformance.judge import InvalidProgram, Plan, plan
from conformance.messages.errors import CannotJudge
from conformance.messages.text import visible
from conformance.reports.wording import mismatch

KEYS = ("clause", "target", "reason", "reproducer")


@dataclass(frozen=True, eq=False)
class KnownFailure:
    clause: str
    target: str | None
    """None is every target."""
    reason: str
    plan: Plan | None

    def applies_to(self, *names: str) -> bool:
        return self.target is None or _folded(self.target) in map(_folded, names)

    def __str__(self) -> str:
        return f"{self.clause} for {self.target or 'every target'}"


def entries_for(known: Sequence[KnownFailure], *names: str) -> dict[str, KnownFailure]:
    """By clause, for the target that goes by these names."""
    return {each.clause: each for each in known if each.applies_to(*names)}


def read_known_failures(path: Path) -> list[KnownFailure]:
    """The entries for every target come first, so that one for a named target overrides them."""
    table = read_toml(path)
    document = validated({key.lower(): value for key, value in table.items()}, "known-failures", str(path))
    if len(document) < len(table):
        raise CannotJudge(f"{path}: spell [[known]] in one way throughout")
    known: dict[tuple[str, str], KnownFailure] = {}
    for number, entry in enumerate(document.get("known", []), 1):
        try:
            each = _known_failure(respelled(entry, KEYS, "key"))
            if known.setdefault((each.clause, _folded(each.target or "")), each) is not each:
                raise CannotJudge(f"{each} is listed twice")
        except (CannotJudge, InvalidProgram) as error:
            raise CannotJudge(f"{path}: entry {number}: {error}") from error
    return sorted(known.values(), key=lambda each: each.target is not None)


def _folded(name: str) -> str:
    return visible(name.strip()).casefold()


def _known_failure(entry: dict[str, str]) -> KnownFailure:
    for key in ("clause", "reason"):
        if not entry.get(key, "").strip():
            raise CannotJudge(f"it needs a {key}")
    reproducer = None
    if "reproducer" in entry:
        program = parse_json(entry["reproducer"], "reproducer")
        reproducer = plan_stored(validated(program, "program", "reproducer"))
    clause = find_clause(entry["clause"])
    if reproducer and reproducer.program["profile"] != clause.profile:
        raise CannotJudge(f"{clause.id} is of the {clause.profile} profile, and its reproducer is not")
    return KnownFailure(clause.id, entry.get("target", "").strip() or None, entry["reason"], reproducer)


def write_known_failures(
    path: Path, report: dict[str, Any], earlier: Sequence[KnownFailure]
) -> list[KnownFailure]:
    """Keeps reasons, and every entry that this run did not judge. Returns the entries that it removed."""
    cases = [
        (target, clause, result, entries.get(clause) if "known" in result else None)
        for target in report["targets"]
        for entries in [entries_for(earlier, target["name"], target["target"])]
        for clause, result in target["clauses"].items()
    ]
    outdated = {entry for _, _, result, entry in cases if entry and _is_outdated(entry, result)}
    written, renewed = [entry for entry in earlier if entry not in outdated], set()
    for target, clause, result, entry in cases:
        name, is_unmet = visible(target["name"]), result["status"] not in ("passed", "not applicable")
        if entry is None:
            if is_unmet and CLAUSES[clause].level == "MUST" and not target["problems"]:
                cause = mismatch(result["failure"]) if "failure" in result else result["reason"]
                written.append(KnownFailure(clause, name, visible(cause), _confirmed_plan(result)))
        elif entry in outdated and (is_unmet or not result["stale"]):
            reproducer = (not result["stale"] and entry.plan) or _confirmed_plan(result)
            written.append(replace(entry, target=entry.target or name, plan=reproducer))
            renewed.add(entry)
    write_atomically(path, "format = 1\n" + "".join(map(_table, written)))
    return [entry for entry in earlier if entry in outdated - renewed]


def _is_outdated(entry: KnownFailure, result: dict[str, Any]) -> bool:
    return bool(result["stale"] or (entry.target and not entry.plan and _confirmed_plan(result)))


def _confirmed_plan(result: dict[str, Any]) -> Plan | None:
    """A program that did not fail in a fresh process would make its entry stale at once."""
    failure = result.get("failure")
    return plan(failure["program"]) if failure and failure["confirmed"] else None


def _table(entry: KnownFailure) -> str:
    target = {"target": entry.target} if entry.target else {}
    text = "\n[[known]]\n" + tomli_w.dumps({"clause": entry.clause, **target, "reason": entry.reason})
    if not entry.plan:
        return text
    # A literal string needs no escaped quotes, so the program stays readable.
    literal = program_text(entry.plan.program).replace("'", "\\u0027")
    return f"{text}reproducer = '''\n{literal}'''\n"
