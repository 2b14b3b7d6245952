"""An audit as text."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from conformance.audit.figures import LEVELS, MEASURES, NEED_COMPARING
from conformance.audit.findings import LIBRARY_CODE
from conformance.files.audit import Audit, BudgetLine, Finding, Frame
from conformance.messages.text import counted, printable

FINDINGS_SHOWN = 10
GAPS_SHOWN = 20
UNSEEN = {
    "error": "what would have followed {}",
    "request": "what would have followed {}",
    "worker": "the work of {}",
    "calls": "some calls that could not be followed",
    "frames": "a steady state",
}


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
    if finding.symptom == "growing":
        return f"{finding.wasted_bytes:,} bytes and {finding.times:,g} objects more in each frame"
    verb = "rendered" if finding.symptom == "rerendered" else "sent"
    times = "once" if finding.times == 1 else f"{finding.times:,g} times"
    return f"{finding.wasted_bytes:,} bytes a frame {verb} in vain, {times} a frame"


def describe_run(audit: Audit) -> str:
    warm_up = f"The first {audit.warm_up_frames:,} of {len(audit.frames):,} frames are warm-up."
    return f"{warm_up} A frame is {audit.frame_source}."


def describe_sight(audit: Audit) -> str:
    """One sentence on what was observed, and what was not."""
    contexts = f"{counted(audit.contexts, 'context')} of " if audit.contexts else ""
    seen = f"Observed {counted(len(audit.frames) - audit.warm_up_frames, 'steady frame')}"
    if audit.apis:
        seen += f" in {contexts}{' and '.join(audit.apis)}"
    if audit.had_input:
        seen += ", with input"
    unseen = ["what input would do, since there was no input"] if audit.had_input is False else []
    for kind, count in Counter(each.kind for each in audit.gaps or ()).items():
        unseen.append(UNSEEN[kind].format(counted(count, "failed request" if kind == "request" else kind)))
    if audit.peak.unchecked_bytes:
        unseen.append("whether some uploads were needed")
    if audit.gaps is None:
        unseen.append("whether every call was followed, which its release did not record")
    return f"{seen}; not observed: {'; '.join(unseen)}." if unseen else f"{seen}, and followed every call."


def describe_limit(line: BudgetLine, audit: Audit) -> tuple[str, str]:
    """A verdict, and the figures. A limit that was kept says little if something was not observed."""
    is_blind = any(not each.tolerated for each in audit.gaps or ())
    is_blind |= bool(audit.peak.unchecked_bytes) and line.measure.rpartition(".")[2] in NEED_COMPARING
    verdict = "Over budget" if line.exceeded else "Not judged" if is_blind else "Within budget"
    return verdict, f"{line.measure} is {line.actual:,}, and the limit is {line.limit:,}."


def places(finding: Finding) -> dict[str, str]:
    """By what happened there."""
    first = {"growing": "made", "rerendered": "rendered"}.get(finding.symptom, "sent")
    named = {"made": finding.made, f"{finding.source or 'data'} made": finding.data_made}
    return {first: finding.site} | {what: place for what, place in named.items() if place}


def missing_line(finding: Finding) -> str | None:
    """What to know if no place is the line that the user must change."""
    if all(LIBRARY_CODE.search(place) or place == "unknown" for place in places(finding).values()):
        return "No line of yours was found. A library does this later, in a task or a Worker of its own."
    is_made_by_a_library = bool(finding.stack and LIBRARY_CODE.search(finding.stack[0]))
    if finding.symptom == "growing" and is_made_by_a_library and not finding.data_made:
        return "A library makes it inside that call. The line of yours that made its data was not found."
    return None


def summaries(audit: Audit) -> dict[str, Frame]:
    named = {
        "steady frame": audit.steady,
        "mean": audit.mean,
        "worst steady frame": audit.peak,
        "all warm-up": audit.warm_up,
    }
    return {name: column for name, column in named.items() if column}


def audit_text(audit: Audit) -> str:
    rows = [["", *summaries(audit)]]
    for measure, name in MEASURES.items():
        figures = [column[measure] for column in summaries(audit).values()]
        if any(figures) or measure not in ("wasted_bytes", "unchecked_bytes", "dispatches", *LEVELS):
            rows.append([f"  {name}" if name.startswith("to ") else name, *(f"{n:,}" for n in figures)])
    lines = [f"{audit.target}: {describe_sight(audit)}", describe_run(audit), "", *table(rows), ""]
    standing = [each for each in audit.findings if each.ignored is None]
    for finding in standing[:FINDINGS_SHOWN]:
        lines += [
            f"{finding.clause}  {finding.title}",
            f"    {describe_resource(finding)}",
            f"    {describe_waste(finding)}",
            *(f"    {what} at {place}" for what, place in places(finding).items()),
            *(f"    {note}" for note in filter(None, [missing_line(finding)])),
            *textwrap.wrap(finding.cure, 100, initial_indent="    Cure: ", subsequent_indent=" " * 10),
            "",
        ]
    if not audit.findings:
        lines.append("No findings.")
    elif (hidden := len(standing) - FINDINGS_SHOWN) > 0:
        lines.append(f"Smaller findings not shown: {hidden}.")
    for reason in dict.fromkeys(filter(None, (each.ignored for each in audit.findings))):
        own = [each.wasted_bytes for each in audit.findings if each.ignored == reason]
        lines.append(
            f"Ignored: {counted(len(own), 'finding')} of {sum(own):,} bytes a frame in all, because {reason}"
        )
    lines += [
        f"{'Tolerated' if each.tolerated else 'Not observed'}: {each.text}"
        for each in (audit.gaps or [])[:GAPS_SHOWN]
    ]
    lines += [f"Note: {note}" for note in audit.notes]
    lines += [": ".join(describe_limit(line, audit)) for line in audit.budget or []]
    return "\n".join(map(printable, lines)).rstrip()
