"""Reads a report, and writes one with its companions."""

import json
from pathlib import Path
from typing import Any

from conformance.files.reading import parse_json, read_text, validated, write_atomically
from conformance.files.reproducers import reproducer_path, reproducer_text
from conformance.files.spec import CAPABILITIES, CLAUSES
from conformance.messages.errors import CannotJudge
from conformance.reports.render import write_renderings
from conformance.reports.verdict import Report

MAX_REPORT_BYTES = 32 << 20
DIGITS_PER_TEXEL = 8


def report_file(path: Path) -> Path:
    return path / "report.json" if path.is_dir() else path


def read_document(path: Path) -> Any:
    return parse_json(read_text(path, MAX_REPORT_BYTES), str(path))


def read_report(path: Path) -> Report:
    return checked_report(read_document(report_file(path)), report_file(path))


def checked_report(document: Any, path: Path) -> Report:
    report: Report = validated(document, "report", str(path))
    for target in report["targets"]:
        if fault := _fault(target):
            raise CannotJudge(f"{path}: {target['name']:.60}: {fault}")
    return report


def write_reproducers(report: Report, directory: Path) -> None:
    for target in report["targets"]:
        for clause, result in target["clauses"].items():
            if "failure" in result:
                write_atomically(
                    directory / reproducer_path(target["name"], clause), reproducer_text(target, clause)
                )


def write_report(report: Report, directory: Path) -> None:
    """report.json goes last, so whoever finds it finds the rest."""
    write_reproducers(report, directory)
    write_renderings(report, directory)
    write_atomically(directory / "report.json", json.dumps(report, indent=1) + "\n")


def _fault(target: dict[str, Any]) -> str | None:
    """What is wrong beyond the schema's reach."""
    lacks = {name for binding in target["bindings"] for name in binding["lacks"]}
    if unknown := (target["clauses"].keys() - CLAUSES.keys()) | (lacks - CAPABILITIES.keys()):
        return f"{min(unknown)!r:.60} is not in this gpuconform's specification; upgrade it"
    # To JSON Schema, 1.0 is an integer too.
    index, count = target["shard"] = [int(each) for each in target["shard"]]
    if index > count:
        return f"there is no shard {index}/{count}"
    for id, result in target["clauses"].items():
        if images := result.get("failure", {}).get("images"):
            length, images["width"] = len(images["expected"]), int(images["width"])
            if length != len(images["actual"]) or length % (images["width"] * DIGITS_PER_TEXEL):
                return f"the pictures of {id} do not fit their width"
    return None
