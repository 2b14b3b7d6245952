"""Compares two audits of one application, before and after a change."""

from collections import Counter

from conformance.audit.collector import MEASURES
from conformance.audit.findings import label_pattern
from conformance.audit.terminal import describe_resource, printable, table
from conformance.files.audit import Audit, Finding

NOISE = 1.1
"""A finding's waste is a mean, which moves a little with the number of frames."""


def diff_audits(old: Audit, new: Audit) -> tuple[str, bool]:
    """The text, and whether anything got worse: a steady figure rose, or a finding is new or wastes more."""
    rows = [["steady frame", "before", "after", "change"]]
    worse = False
    for measure, name in MEASURES.items():
        before, after = old.steady[measure], new.steady[measure]
        worse |= after > before
        if before or after or measure in ("calls", "bytes", "redundant_bytes"):
            rows.append(
                [name, f"{before:,}", f"{after:,}", f"{after - before:+,}" if after != before else ""]
            )
    lines = [*table(rows), ""]
    waste_before, waste_after = _waste(old), _waste(new)
    for key, finding in {_identity(each): each for each in [*old.findings, *new.findings]}.items():
        before, after = waste_before[key], waste_after[key]
        if key not in waste_after:
            change = "cured"
        elif key not in waste_before:
            change = "new"
        else:
            change = "worse" if after > before * NOISE else "remains"
        worse |= change in ("new", "worse")
        lines.append(
            f"{change:8}{finding.clause}  {finding.title}: {describe_resource(finding)}, "
            f"{before:,} → {after:,} bytes a frame"
        )
    lines.append("Something got worse." if worse else "Nothing got worse.")
    return "\n".join(map(printable, lines)), worse


def _identity(finding: Finding) -> tuple[str, ...]:
    """Leaves out the call site and the size, which move with any edit."""
    resource = finding.resource
    return finding.symptom, resource.kind, resource.role, label_pattern(resource.label)


def _waste(audit: Audit) -> Counter[tuple[str, ...]]:
    waste: Counter[tuple[str, ...]] = Counter()
    for finding in audit.findings:
        waste[_identity(finding)] += finding.wasted_bytes
    return waste
