"""`gpuconform report`"""

import sys
from pathlib import Path

import click

from conformance.cli.certify import DEFAULT_DIRECTORY
from conformance.cli.options import PATH
from conformance.reports.merge import merge
from conformance.reports.programs import copy_programs
from conformance.reports.render import write_job_summary
from conformance.reports.store import leaving_nothing_stale, read_report, report_file, write_report
from conformance.reports.terminal import report_lines
from conformance.reports.verdict import EXIT_STATUS


@click.command()
@click.argument("paths", metavar="REPORT...", nargs=-1, required=True, type=PATH)
@click.option(
    "--out",
    type=PATH,
    default=DEFAULT_DIRECTORY,
    show_default=True,
    metavar="DIR",
    help="Where the merged reports go.",
)
def report(paths: tuple[Path, ...], out: Path) -> None:
    """Merges shards, or runs of different targets. A REPORT is a report.json or its directory."""
    merged = merge([read_report(path) for path in paths])
    sources = [report_file(path).parent.resolve() for path in paths]
    # A report that was read is not stale, and may be the only copy.
    with leaving_nothing_stale(None if out.resolve() in sources else out):
        copy_programs(merged, sources, out)
        write_report(merged, out, sources)
    click.echo("\n".join(report_lines(merged, out)))
    write_job_summary(merged, out)
    sys.exit(EXIT_STATUS[merged.verdict])
