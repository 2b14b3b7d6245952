"""A report as JUnit XML: a suite for each target, and a case for each clause."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.files.report import (
    Report,
    TargetResult,
)
from conformance.files.spec import CLAUSES
from conformance.messages.text import visible
from conformance.reports.causes import causes_of
from conformance.reports.coverage import coverages
from conformance.reports.depth import depths, programs_run
from conformance.reports.terminal import cause_text
from conformance.reports.verdict import is_shard, why_incomplete
from conformance.reports.wording import (
    cause_name,
    certificate,
    mismatch,
    new_causes,
    outcome,
    problems,
    remark,
    shard_name,
)

TAGS = {
    "failed": "failure",
    "stale": "failure",
    "known": "skipped",
    "not applicable": "skipped",
    "not exercised": "skipped",
}


def junit_xml(report: Report, directory: Path) -> str:
    root = Element("testsuites", name="gpuconform")
    root.extend([_suite(target, directory) for target in report.targets])
    indent(_with_totals(root))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(target: TargetResult, directory: Path) -> Element:
    name = visible(target.name)
    suite = Element("testsuite", name=f"{name}, {shard_name(target)}" if is_shard(target) else name)
    suite.append(_properties(target))
    suite.extend([_case(target, id, directory) for id in target.clauses])
    if reasons := problems(target) + (
        [] if target.complete else [f"{why_incomplete(target)}, so incomplete"]
    ):
        case = SubElement(suite, "testcase", classname=name, name="The run is whole")
        SubElement(case, "error", message=visible("; ".join(reasons)))
    return _with_totals(suite)


def _properties(target: TargetResult) -> Element:
    facts = [("specification", target.run.spec)]
    facts += [("certified", certificate(target, profile)) for profile in target.certified]
    facts += [
        ("cause", f"{cause_name(target, each)} ({', '.join(each.clauses)})") for each in new_causes(target)
    ]
    for coverage in coverages(target):
        facts.append((f"covered by {coverage.subject}", coverage.covered()))
        facts += [
            (f"not covered by {coverage.subject}", f"{', '.join(names)}: {reason}")
            for reason, names in coverage.not_covered().items()
        ]
    if ran := programs_run(target):
        facts.append(("programs", ran))
    facts += [("depth", depth) for depth in depths(target)]
    properties = Element("properties")
    for name, value in facts:
        SubElement(properties, "property", name=visible(name), value=visible(value))
    return properties


def _case(target: TargetResult, id: str, directory: Path) -> Element:
    clause, result = CLAUSES[id], target.clauses[id]
    status, failure = outcome(result), result.failure
    case = Element(
        "testcase", classname=visible(f"{target.name}.{clause.profile}"), name=f"{id} {clause.title}"
    )
    is_due = clause.level == "MUST" and (result.unobserved or not is_shard(target))
    causes = [cause for cause in causes_of(target) if id in cause.clauses]
    causes = [cause for cause in causes if cause.known is None] or causes
    if tag := "error" if status == "not exercised" and is_due else TAGS.get(status):
        names = "; ".join(cause_name(target, cause) for cause in causes)
        reason = remark(result) or (f"{mismatch(failure)} ({names})" if failure else "no reason was given")
        SubElement(case, tag, message=visible(f"{status}: {reason}"))
    if causes:
        holder = case[0] if tag == "failure" else SubElement(case, "system-out")
        holder.text = "\n\n".join(cause_text(target, cause, directory) for cause in causes)
    return case


def _with_totals(element: Element) -> Element:
    for total, tag in {
        "tests": "testcase",
        "failures": "failure",
        "errors": "error",
        "skipped": "skipped",
    }.items():
        element.set(total, str(len(element.findall(f".//{tag}"))))
    return element
