"""Reads a report, and writes one with its companions."""

import json
from collections.abc import Sequence
from pathlib import Path

from conformance.files.reading import read_json, write_atomically
from conformance.files.records import validated
from conformance.files.report import (
    Report,
)
from conformance.files.reproducers import reproducer_of, reproducer_path, reproducer_text
from conformance.files.spec import CAPABILITIES, CLAUSES, KINDS, parts_of
from conformance.messages.errors import CannotJudge
from conformance.reports.bug_report import bug_report
from conformance.reports.causes import causes_of
from conformance.reports.render import write_renderings
from conformance.reports.standalone import copy_standalones, write_standalones
from conformance.reports.verdict import lacks_of
from conformance.reports.wording import new_causes

MAX_REPORT_BYTES = 32 << 20


def report_file(path: Path) -> Path:
    return path / "report.json" if path.is_dir() else path


def read_report(path: Path) -> Report:
    return checked_report(read_json(report_file(path), MAX_REPORT_BYTES), report_file(path))


def checked_report(document: object, path: Path) -> Report:
    report = validated(document, Report, str(path))
    for target in report.targets:
        names = {name for binding in target.bindings for lack in lacks_of(binding) for name in parts_of(lack)}
        names |= {
            name
            for each in target.bindings
            if each.kinds
            for name in (*each.kinds.covered, *each.kinds.unexercised)
        }
        if unknown := (target.clauses.keys() - CLAUSES.keys()) | (names - CAPABILITIES.keys() - KINDS.keys()):
            fault = f"{min(unknown)!r:.60} is not in this gpuconform's specification; upgrade it"
            raise CannotJudge(f"{path}: {target.name:.60}: {fault}")
    return report


def write_reproducers(report: Report, directory: Path, sources: Sequence[Path] | None = None) -> None:
    """`sources` are the directories that the report was read from, if it was."""
    if sources is None:
        write_standalones(report, directory)
    else:
        copy_standalones(report, directory, sources)
    for target in report.targets:
        files = {reproducer_path(target.name, id): (id, failure) for id, failure in target.failures.items()}
        files |= {cause.reproducer: (cause.clauses[0], cause.failure) for cause in causes_of(target)}
        for path, (clause, failure) in files.items():
            write_atomically(directory / path, reproducer_text(reproducer_of(target, clause, failure)))
        for cause in new_causes(target):
            write_atomically(directory / cause.bug_report, bug_report(target, cause))


def write_report(report: Report, directory: Path, sources: Sequence[Path] | None = None) -> None:
    """report.json goes last, so whoever finds it finds the rest."""
    write_reproducers(report, directory, sources)
    write_renderings(report, directory)
    write_atomically(directory / "report.json", json.dumps(report.document(), indent=1) + "\n")
