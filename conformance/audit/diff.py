"""Compares two audits of one application, before and after a change."""

from collections import Counter
from collections.abc import Iterator

from conformance.audit.figures import LEVELS, MEASURES
from conformance.audit.sightings import label_pattern
from conformance.audit.terminal import describe_resource, table
from conformance.files.audit import Audit, Finding
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable

NOISE = 1.1
"""A finding's waste is a mean, which moves a little with the number of frames."""


def diff_audits(old: Audit, new: Audit) -> tuple[str, bool]:
    """The text, and whether anything got worse: a steady figure rose, or a finding is new or wastes more."""
    if differences := list(_differences_in_sight(old, new)):
        raise CannotJudge(
            "\n  ".join(
                ["the audits cannot be compared, because they did not see the same things:", *differences]
            )
        )
    rows = [["steady frame", "before", "after", "change"]]
    worse = False
    for measure, name in MEASURES.items():
        if getattr(old.steady, measure) is None or getattr(new.steady, measure) is None:
            continue
        before, after = old.steady[measure], new.steady[measure]
        # To keep what was rebuilt takes memory. If it grows, there is a finding.
        worse |= after > before and measure not in LEVELS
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


def _differences_in_sight(old: Audit, new: Audit) -> Iterator[str]:
    """Waste that one run could not have seen is neither cured nor new."""
    for name, audit in (("first", old), ("second", new)):
        yield from (f"In the {name}: {each.text}" for each in audit.gaps or () if not each.tolerated)
    before, after = _sight(old), _sight(new)
    for fact in before:
        if before[fact] != after[fact] and None not in (before[fact], after[fact]):
            yield f"{fact}: {before[fact]} in the first, and {after[fact]} in the second."


def _sight(audit: Audit) -> dict[str, object]:
    def answer(fact: object) -> str:
        return "yes" if fact else "no"

    failed = sorted(each.text for each in audit.gaps or () if each.kind == "request")
    return {
        "APIs": " and ".join(audit.apis),
        "Contexts at work": audit.contexts,
        "Draws or dispatches after the warm-up": answer(audit.peak.draws or audit.peak.dispatches),
        "Input": None if audit.had_input is None else answer(audit.had_input),
        "Requests that failed": None if audit.gaps is None else len(failed),
        "Uploads that were not compared": answer(audit.peak.unchecked_bytes),
    }


def _identity(finding: Finding) -> tuple[str, ...]:
    """Leaves out the call site and the size, which move with any edit."""
    resource = finding.resource
    return finding.symptom, resource.kind, resource.role, label_pattern(resource.label)


def _waste(audit: Audit) -> Counter[tuple[str, ...]]:
    waste: Counter[tuple[str, ...]] = Counter()
    for finding in audit.findings:
        waste[_identity(finding)] += finding.wasted_bytes
    return waste
