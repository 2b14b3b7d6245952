"""Writes the forms of a report that people and CI systems read."""

from pathlib import Path

from conformance.reports.verdict import Report


def write_renderings(report: Report, directory: Path) -> None:
    pass


def write_job_summary(report: Report, directory: Path) -> None:
    pass
