"""The TOML file of failures that a project knows of. docs/ci.md describes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from conformance.checks import InvalidProgram, Plan, plan
from conformance.errors import CannotJudge
from conformance.files import parse_json, read_toml, validated, write_atomically
from conformance.reports.wording import mismatch
from conformance.reproducers import program_text
from conformance.spec import CLAUSES, find_clause, spelled
from conformance.text import visible

KEYS = ("clause", "target", "reason", "reproducer")


@dataclass(frozen=True)
class KnownFailure:
    clause: str
    target: str | None
    """None is every target."""
    reason: str
    plan: Plan | None

    def applies_to(self, *names: str) -> bool:
        return self.target is None or _folded(self.target) in map(_folded, names)


def read_known_failures(path: Path) -> list[KnownFailure]:
    """The entries for every target come first, so that one for a named target overrides them."""
    table = read_toml(path)
    document = validated({key.lower(): value for key, value in table.items()}, "known-failures", str(path))
    if len(document) < len(table):
        raise CannotJudge(f"{path}: spell [[known]] in one way throughout")
    known: dict[tuple[str, str], KnownFailure] = {}
    for number, entry in enumerate(document.get("known", []), 1):
        try:
            each = _known_failure({spelled(key, KEYS, "key"): value for key, value in entry.items()})
            if known.setdefault((each.clause, _folded(each.target or "")), each) is not each:
                raise CannotJudge(f"{each.clause} is listed twice for {each.target or 'every target'}")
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
        reproducer = plan(validated(parse_json(entry["reproducer"], "reproducer"), "program", "reproducer"))
    clause = find_clause(entry["clause"])
    if reproducer and reproducer.program["profile"] != clause.profile:
        raise CannotJudge(f"{clause.id} is of the {clause.profile} profile, and its reproducer is not")
    return KnownFailure(clause.id, entry.get("target"), entry["reason"], reproducer)


def write_known_failures(path: Path, report: dict[str, Any], earlier: Sequence[KnownFailure]) -> None:
    """Reasons are kept, and so is every entry that this run did not judge."""
    targets = [target for target in report["targets"] if not target["problems"]]
    kept = [each for each in earlier if _stays_as_it_is(each, targets)]
    tables = [_table(each.clause, each.target, each.reason, each.plan and each.plan.program) for each in kept]
    for target in targets:
        covered = {each.clause for each in kept if each.applies_to(target["name"], target["target"])}
        for clause, result in target["clauses"].items():
            is_wanted = CLAUSES[clause].level == "MUST" or "known" in result
            if is_wanted and clause not in covered and result["status"] not in ("passed", "not applicable"):
                program = result.get("failure", {}).get("program")
                tables.append(_table(clause, visible(target["name"]), _reason(result), program))
    write_atomically(path, "format = 1\n" + "".join(tables))


def _stays_as_it_is(known: KnownFailure, targets: list[dict[str, Any]]) -> bool:
    results = [
        target["clauses"].get(known.clause, {})
        for target in targets
        if known.applies_to(target["name"], target["target"])
    ]
    gains_a_reproducer = known.target and not known.plan and any("failure" in result for result in results)
    return not (gains_a_reproducer or any(result.get("stale") for result in results))


def _reason(result: dict[str, Any]) -> str:
    if "known" in result:
        return str(result["known"])
    return visible(mismatch(result["failure"]) if "failure" in result else result["reason"])


def _table(clause: str, target: str | None, reason: str, program: dict[str, Any] | None) -> str:
    entry = {"clause": clause, **({"target": target} if target else {}), "reason": reason}
    text = f"\n[[known]]\n{tomli_w.dumps(entry)}"
    if not program:
        return text
    # A literal string needs no escaped quotes, so the program stays readable.
    literal = program_text(program).replace("'", "\\u0027")
    return f"{text}reproducer = '''\n{literal}'''\n"
