"""A report as one self-contained page, which runs no script."""

import json
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from conformance.files.report import (
    Report,
)
from conformance.files.spec import CLAUSES, Clause
from conformance.messages.text import counted, visible
from conformance.reports import coverage, verdict, wording
from conformance.reports.pictures import pictures

# What blocks the run comes first.
FAILURE_ORDER = ("failed", "stale", "warned", "known")


def report_html(report: Report, directory: Path) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.filters.update(
        counted=counted, grouped="{:,}".format, json=json.dumps, prose=_prose, pictures=pictures
    )
    environment.globals.update(coverage=coverage, verdict=verdict, wording=wording, directory=directory)
    targets = report.targets
    shown = {id for target in targets for ids in wording.clauses_by_outcome(target).values() for id in ids}
    clauses = [clause for clause in CLAUSES.values() if clause.id in shown]
    failures = [
        (f"{clause.id}-{number}", target, clause, result)
        for status in FAILURE_ORDER
        for clause in clauses
        for number, target in enumerate(targets, 1)
        if (result := target.clauses.get(clause.id)) and wording.outcome(result) == status
    ]
    failing_first = dict.fromkeys(clause.profile for clause in [*(each[2] for each in failures), *clauses])
    return environment.get_template("report.html.jinja").render(
        report=report, targets=targets, clauses=clauses, failures=failures, failing_first=failing_first
    )


def _as_text(value: object) -> object:
    return visible(value) if type(value) is str else value


def _prose(clause: Clause) -> Markup:
    """Without its examples, since the failing program is the one that matters."""
    text = re.sub(r"^```example.*?^```$", "", clause.text, flags=re.M | re.S)
    return Markup(MarkdownIt("js-default").disable("link").render(text))
