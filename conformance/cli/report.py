"""`gpuconform report`"""

import sys
from contextlib import nullcontext
from pathlib import Path

import click

from conformance.cli.options import PATH, verbose_option
from conformance.files.output import DEFAULT_DIRECTORY, REPORT_FILES, claim, clear, whole_or_not_at_all
from conformance.reports.merge import merge
from conformance.reports.programs import copy_programs
from conformance.reports.render import write_job_summary
from conformance.reports.store import read_report, report_file, write_report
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
@verbose_option
def report(paths: tuple[Path, ...], out: Path, verbose: bool) -> None:
    """Merges shards, or runs of different targets. A REPORT is a report.json or its directory."""
    sources = [report_file(path).parent.resolve() for path in paths]
    # A report that is read is not stale, and may be the only copy.
    is_a_source = out.resolve() in sources
    (claim if is_a_source else clear)(out, REPORT_FILES, has_reproducers=True)
    merged = merge([read_report(path) for path in paths])
    with nullcontext() if is_a_source else whole_or_not_at_all(out, REPORT_FILES):
        copy_programs(merged, sources, out)
        write_report(merged, out, sources)
    click.echo("\n".join(report_lines(merged, out, is_verbose=verbose)))
    write_job_summary(merged, out)
    sys.exit(EXIT_STATUS[merged.verdict])
