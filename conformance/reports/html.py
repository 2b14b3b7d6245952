"""A report as one self-contained page, which runs no script."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from conformance.files.report import (
    Report,
    TargetResult,
)
from conformance.files.spec import CLAUSES, PROFILES, Clause
from conformance.messages.text import counted, visible
from conformance.reports import coverage, depth, particulars, verdict, wording
from conformance.reports.causes import causes_of
from conformance.reports.narration import narrated
from conformance.reports.pictures import DIFFERENT, SAME, pictures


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
        counted=counted,
        grouped="{:,}".format,
        json=json.dumps,
        narrated=narrated,
        prose=_prose,
        pictures=pictures,
    )
    environment.globals.update(
        coverage=coverage,
        depth=depth,
        particulars=particulars,
        verdict=verdict,
        wording=wording,
        directory=directory,
    )
    colors = {"same": f"rgb{SAME[:3]}", "different": f"rgb{DIFFERENT[:3]}"}
    environment.globals.update(
        anchor_of=_anchor_of,
        untested=lambda target: list(_untested(target)),
        clauses_by_id=CLAUSES,
        colors=colors,
    )
    targets = report.targets
    shown = {id for target in targets for ids in wording.clauses_by_outcome(target).values() for id in ids}
    clauses = [clause for clause in CLAUSES.values() if clause.id in shown]
    causes = [
        (_anchor(number, place), target, cause)
        for number, target in enumerate(targets, 1)
        for place, cause in enumerate(causes_of(target), 1)
    ]
    causes.sort(key=lambda each: each[2].known is not None)
    failed = [CLAUSES[id] for *_, cause in causes for id in cause.clauses if CLAUSES[id] in clauses]
    return environment.get_template("report.html.jinja").render(
        report=report,
        targets=targets,
        clauses=clauses,
        causes=causes,
        new_causes=sum(len(wording.new_causes(target)) for target in targets),
        failing_first=dict.fromkeys(clause.profile for clause in [*failed, *clauses]),
    )


def _anchor(target: int, cause: int) -> str:
    return f"cause-{target}-{cause}"


def _anchor_of(target: TargetResult, number: int, clause: str = "", profile: str = "") -> str | None:
    """Of the first cause that breaks this clause, or any of this profile."""
    for place, cause in enumerate(causes_of(target), 1):
        if any(id == clause or CLAUSES[id].profile == profile for id in cause.clauses):
            return _anchor(number, place)
    return None


def _untested(target: TargetResult) -> Iterator[str]:
    run, absent = target.run, verdict.absent_profiles(target)
    if left_out := [each for each in PROFILES if each not in run.profiles]:
        yield f"{', '.join(left_out)}: not in this run"
    if absent:
        yield f"{', '.join(absent)}: not offered by the target"
    if target.api:
        yield f"any API but {target.api}"
    if run.only:
        yield f"any clause but {', '.join(run.only)}"
    for (status, note), ids in wording.clauses_by_outcome(target).items():
        if status in ("not applicable", "not exercised"):
            yield f"{', '.join(ids)}: {note}"
    for each in coverage.coverages(target):
        if missing := each.untested():
            yield f"in {each.subject}: {coverage.abridged(missing)}"


def _as_text(value: object) -> object:
    return visible(value) if type(value) is str else value


def _prose(clause: Clause) -> Markup:
    """Without its examples, since the failing program is the one that matters."""
    text = re.sub(r"^```example.*?^```$", "", clause.text, flags=re.M | re.S)
    return Markup(MarkdownIt("js-default").disable("link").render(text))
