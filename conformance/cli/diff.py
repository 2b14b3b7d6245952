"""`gpuconform diff`"""

import sys
from pathlib import Path

import click

from conformance.cli.options import PATH
from conformance.files.audit import Audit
from conformance.files.reading import read_json
from conformance.files.records import validated
from conformance.messages.errors import CannotJudge
from conformance.reports.compare import comparison
from conformance.reports.store import MAX_REPORT_BYTES, checked_report, report_file


@click.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
def diff(old: Path, new: Path) -> None:
    """Lists the regressions and fixes between two reports, or two audits. Exits 1 if anything got worse."""
    paths = [
        path / "audit.json" if (path / "audit.json").is_file() else report_file(path) for path in (old, new)
    ]
    documents = [read_json(path, MAX_REPORT_BYTES) for path in paths]
    are_audits = {isinstance(document, dict) and document.get("kind") == "audit" for document in documents}
    if len(are_audits) > 1:
        raise CannotJudge(f"only one of {paths[0]} and {paths[1]} is an audit")
    if True in are_audits:
        from conformance.audit.diff import diff_audits

        audits = [validated(each, Audit, str(path)) for each, path in zip(documents, paths, strict=True)]
        text, is_worse = diff_audits(*audits)
        click.echo(text)
        sys.exit(int(is_worse))
    lines, is_worse = comparison(*map(checked_report, documents, paths))
    click.echo("\n".join(lines))
    sys.exit(int(is_worse))
