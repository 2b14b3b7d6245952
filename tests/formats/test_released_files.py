"""What release 0.1.0 wrote still opens whole, and leads to the same verdicts.

engine-1/ holds its output for faulty.py: a report, a second one that was run with the known failures that
the first wrote, and the diff of the two.
"""

import gzip
import json
import shutil
import tomllib

import pytest

from conformance.audit.terminal import audit_text
from conformance.files.audit import Audit
from conformance.files.known_failures import read_entries, write_entries
from conformance.files.records import schema_name, validated
from conformance.files.report import ProgramBatch, Report
from conformance.files.reproducers import Reproducer
from conformance.files.settings import read_settings
from tests.formats.schemas import fitting, read_fitting
from tests.reports.targets import SAMPLES, badge_in, cases_in, report_in, target_in
from tests.support import ROOT, gpuconform

ENGINE, AUDITS = SAMPLES / "engine-1", ROOT / "tests/audit/samples"
REPRODUCERS = sorted(ENGINE.glob("report/reproducers/*.json"))
PATTERNS = [
    (Report, SAMPLES, "report.json"),
    (ProgramBatch, SAMPLES, "programs-*.jsonl.gz"),
    (Reproducer, SAMPLES, "reproducer-1.json"),
    (Reproducer, SAMPLES, "reproducers/*.json"),
    (Audit, AUDITS, "*audit-1.json"),
]


def as_released(report):
    """Without the causes, which a report gains when it is read."""
    for target in report["targets"]:
        target.pop("causes", None)
    return report


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ENGINE, tmp_path / "project")


@pytest.mark.parametrize(("kind", "directory", "pattern"), PATTERNS, ids=[each[2] for each in PATTERNS])
def test_nothing_is_dropped_when_a_file_is_read_and_written(kind, directory, pattern):
    paths = list(directory.rglob(pattern))
    assert paths
    for path in paths:
        content = path.read_bytes()
        for text in gzip.decompress(content).splitlines() if path.suffix == ".gz" else [content]:
            written = json.dumps(validated(json.loads(text), kind, str(path)).document())
            assert fitting(json.loads(written), schema_name(kind)) == json.loads(text)


def test_keys_of_a_later_release_survive_a_merge(project):
    report = report_in(project / "report")
    [target] = report["targets"]
    target["later"] = target["clauses"]["TEX-1"]["failure"]["program"]["later"] = [1]
    (project / "later.json").write_text(json.dumps(report))
    gpuconform("report", "later.json", "--out=merged", cwd=project)
    assert as_released(report_in(project / "merged")) == as_released(report)


def test_known_failures_are_written_back_as_they_were(tmp_path):
    write_entries(tmp_path / "again.toml", read_entries(ENGINE / "known-failures.toml"))
    text = (tmp_path / "again.toml").read_text()
    assert text == (ENGINE / "known-failures.toml").read_text().replace("format = 1", "format = 2")
    fitting(tomllib.loads(text), "known-failures")


def test_every_setting_is_read():
    table = tomllib.loads((SAMPLES / "settings-1.toml").read_text())["tool"]["gpuconform"]
    assert read_settings(SAMPLES / "settings-1.toml").document() == fitting(table, "settings")


def test_the_report_is_made_again_with_the_same_reproducers_and_results(project):
    shutil.rmtree(project / "report")
    assert gpuconform("report", ENGINE / "report", "--out=report", cwd=project).returncode == 1
    for path in (*REPRODUCERS, *ENGINE.glob("report/programs-*")):
        assert (project / path.relative_to(ENGINE)).read_bytes() == path.read_bytes(), path
    assert as_released(report_in(project / "report")) == as_released(report_in(ENGINE / "report"))
    assert badge_in(project / "report") == badge_in(ENGINE / "report")
    old, new = (cases_in(each / "report") for each in (ENGINE, project))
    assert {id: case and (case[0], case[1].partition(" (Cause ")[0]) for id, case in new.items()} == old
    causes = target_in(project / "report")["causes"]
    assert sorted(ENGINE / "report" / cause["reproducer"] for cause in causes) == REPRODUCERS


def test_a_report_with_known_failures_keeps_its_verdict(project):
    assert gpuconform("report", "known", "--out=merged", cwd=project).returncode == 0
    assert as_released(report_in(project / "merged")) == as_released(report_in(ENGINE / "known"))


def test_the_recorded_programs_give_the_same_verdicts(project):
    result = gpuconform("verify", "report", cwd=project)
    assert (result.returncode, "The report holds for my-engine" in result.stdout) == (1, True), result.stdout


@pytest.mark.parametrize("path", REPRODUCERS, ids=lambda path: path.stem)
def test_a_reproducer_fails_its_clause_with_the_same_words(project, path):
    stored, result = read_fitting(path, "reproducer"), gpuconform("replay", path, cwd=project)
    assert (result.returncode, f"FAILED {stored['clause']} " in result.stdout) == (1, True), result.stdout
    assert f"  expected: {stored['expected']}\n  actual:   {stored['actual']}\n" in result.stdout


def test_the_known_failures_still_excuse_the_same_clauses(project):
    arguments = ("--profile=texture", "--profile=frame", "--known-failures=known-failures.toml", "--rounds=0")
    result = gpuconform("certify", "faulty.py:Engine", *arguments, "--out=out", cwd=project)
    old, new = (
        {id: each["known"] for id, each in target_in(project / name)["clauses"].items() if "known" in each}
        for name in ("known", "out")
    )
    assert (result.returncode, new) == (0, old), result.stdout


def test_the_diff_is_the_same_but_for_its_causes(project):
    printed = gpuconform("diff", "report", "known", cwd=project).stdout
    assert printed.startswith((ENGINE / "diff.txt").read_text())


def test_an_audit_of_a_page_reads_as_it_did():
    audit = validated(read_fitting(AUDITS / "page-audit-1.json", "audit"), Audit, "sample")
    now, then = audit_text(audit), (AUDITS / "page-audit-1.txt").read_text()
    assert "not observed: whether every call was followed" in now
    # From the first row of figures on, only one word is new.
    now, then = (text[text.index("upload calls") :] for text in (now.replace("    sent at", "at"), then))
    assert now.split() == then.split()
