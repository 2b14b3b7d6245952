"""Reads a report, and writes one with its companions."""

import json
from pathlib import Path
from typing import Any

from conformance.errors import CannotJudge
from conformance.files import parse_json, read_text, validated, write_atomically
from conformance.reports.build import reproducer_path
from conformance.reports.verdict import Report
from conformance.reproducers import reproducer_text
from conformance.spec import CAPABILITIES, CLAUSES


def report_file(path: Path) -> Path:
    return path / "report.json" if path.is_dir() else path


def read_document(path: Path) -> Any:
    return parse_json(read_text(path), str(path))


def read_report(path: Path) -> Report:
    return checked_report(read_document(report_file(path)), report_file(path))


def checked_report(document: Any, path: Path) -> Report:
    report: Report = validated(document, "report", str(path))
    for target in report["targets"]:
        lacks = {name for binding in target["bindings"] for name in binding["lacks"]}
        if unknown := (target["clauses"].keys() - CLAUSES.keys()) | (lacks - CAPABILITIES.keys()):
            raise CannotJudge(
                f"{path}: {min(unknown)!r:.60} is not in this gpuconform's specification; upgrade it"
            )
    return report


def write_reproducers(report: Report, directory: Path) -> None:
    for target in report["targets"]:
        for clause, result in target["clauses"].items():
            if "failure" in result:
                write_atomically(
                    directory / reproducer_path(target["name"], clause), reproducer_text(target, clause)
                )


def write_report(report: Report, directory: Path) -> None:
    from conformance.reports.render import write_renderings

    write_reproducers(report, directory)
    write_atomically(directory / "report.json", json.dumps(report, indent=1) + "\n")
    write_renderings(report, directory)
