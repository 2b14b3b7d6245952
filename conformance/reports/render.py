"""Writes the forms of a report that people and CI systems read."""

import os
from pathlib import Path

from conformance.files.reading import write_atomically
from conformance.files.report import (
    Report,
)
from conformance.messages.errors import CannotJudge
from conformance.reports.badge import badge_svg
from conformance.reports.junit import junit_xml
from conformance.reports.markdown import summary_markdown


def write_renderings(report: Report, directory: Path) -> None:
    # Its libraries are slow to import, and most commands never need them.
    from conformance.reports.html import report_html

    write_atomically(directory / "index.html", report_html(report, directory))
    write_atomically(directory / "junit.xml", junit_xml(report, directory))
    write_atomically(directory / "badge.svg", badge_svg(report))


def write_job_summary(report: Report, directory: Path) -> None:
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    try:
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(summary_markdown(report, directory))
    except OSError as error:
        raise CannotJudge(f"cannot write GITHUB_STEP_SUMMARY, {path}: {error.strerror}") from error
