"""An audit as text."""

import textwrap
from collections.abc import Sequence

from conformance.audit.collector import MEASURES
from conformance.files.audit import Audit, Finding

FINDINGS_SHOWN = 10


def printable(text: str) -> str:
    """Labels and error messages come from the application, and must not steer the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        for name, *cells in rows
    ]


def describe_resource(finding: Finding) -> str:
    resource = finding.resource
    kind = f"{resource.role} {resource.kind}".strip()
    label = f' "{resource.label}"' if resource.label else ""
    others = f", and {finding.resources - 1:,} more like it" if finding.resources > 1 else ""
    return f"{kind}{label} of {resource.size:,} bytes{others}"


def describe_waste(finding: Finding) -> str:
    verb = "rendered" if finding.symptom == "rerendered" else "sent"
    times = "once" if finding.times == 1 else f"{finding.times:,g} times"
    return f"{finding.wasted_bytes:,} bytes a frame {verb} in vain, {times} a frame"


def describe_run(audit: Audit) -> str:
    return (
        f"{len(audit.frames):,} frames on {' and '.join(audit.apis)}, "
        f"the first {audit.warm_up_frames} of them warm-up. A frame is {audit.frame_source}."
    )


def audit_text(audit: Audit) -> str:
    rows = [["", "steady frame", "worst frame", "all warm-up"]]
    for measure, name in MEASURES.items():
        figures = [column[measure] for column in (audit.steady, audit.peak, audit.warm_up)]
        if any(figures) or measure not in ("unchecked_bytes", "dispatches"):
            rows.append([f"  {name}" if name.startswith("to ") else name, *(f"{n:,}" for n in figures)])
    lines = [f"{audit.target}: {describe_run(audit)}", "", *table(rows), ""]
    for finding in audit.findings[:FINDINGS_SHOWN]:
        lines += [
            f"{finding.clause}  {finding.title}",
            f"    {describe_resource(finding)}",
            f"    {describe_waste(finding)}",
            f"    at {finding.site}",
            *textwrap.wrap(finding.cure, 100, initial_indent="    Cure: ", subsequent_indent=" " * 10),
            "",
        ]
    if not audit.findings:
        lines.append("No findings.")
    elif (hidden := len(audit.findings) - FINDINGS_SHOWN) > 0:
        lines.append(f"Smaller findings not shown: {hidden}.")
    lines += [f"Note: {note}" for note in audit.notes]
    for line in audit.budget or []:
        verdict = "Over budget" if line.exceeded else "Within budget"
        lines.append(f"{verdict}: {line.measure} is {line.actual:,}, and the limit is {line.limit:,}.")
    return "\n".join(map(printable, lines)).rstrip()
