"""verify and diff."""

import gzip
import json
import shutil
import subprocess
import sys

import pytest

from tests.reports.targets import RIGHT, TARGET, WRONG_ID, certify, refusal, report_in
from tests.support import ROOT, gpuconform


@pytest.fixture
def project(passing, tmp_path):
    return shutil.copytree(passing.directory, tmp_path / "project")


def verify(directory, *arguments):
    return gpuconform("verify", "out", *arguments, cwd=directory)


def rewrite(out, edit):
    report = report_in(out)
    edit(report, report["targets"][0])
    (out / "report.json").write_text(json.dumps(report))


def test_a_certificate_holds_until_its_target_breaks(project):
    result = verify(project)
    assert (result.returncode, f"The report holds for {TARGET}: conformant" in result.stdout) == (0, True)
    (project / "mine.py").write_text(WRONG_ID)
    result = verify(project)
    assert (result.returncode, "does not hold" in result.stdout) == (1, True)
    assert "TEX-1: passed → failed" in result.stdout


def test_a_true_report_of_a_failure_holds_and_exits_1(failing):
    result = verify(failing.directory)
    assert (result.returncode, "The report holds" in result.stdout) == (1, True)


def test_a_report_can_be_verified_on_another_target(project):
    result = verify(project, f"{ROOT}/examples/texture.py:Texture")
    assert (result.returncode, f"Note: {ROOT}/examples/texture.py:Texture name" in result.stdout) == (0, True)


def forge_pass(report, target):
    target["clauses"]["TEX-1"] = {"status": "passed", "exercised": 9, "failures": 0}
    target.update(verdict="conformant", certified=["texture"])
    report["verdict"] = "conformant"


@pytest.mark.parametrize(
    ("run", "edit", "finding"),
    [
        ("failing", forge_pass, "TEX-1: passed → failed"),
        ("failing", lambda report, _: report.update(verdict="conformant"), "its targets give not conformant"),
        ("passing", lambda _, target: target["certified"].append("cache"), "cache: certified → not"),
        ("passing", lambda _, target: target["clauses"]["TEX-5"].update(exercised=10**6), "TEX-5 exercised"),
        ("passing", lambda _, target: target["run"].update(rounds=1000), "rounds: 1000 → 10"),
        ("passing", lambda _, target: target["run"]["origins"].update(fixed=7), "origins: 7 fixed"),
    ],
    ids=["status", "verdict", "certificate", "exercised", "rounds", "origins"],
)
def test_an_edited_report_does_not_hold(request, tmp_path, run, edit, finding):
    shutil.copytree(request.getfixturevalue(run).directory, tmp_path, dirs_exist_ok=True)
    rewrite(tmp_path / "out", edit)
    result = verify(tmp_path)
    assert (result.returncode, "does not hold" in result.stdout, finding in result.stdout) == (1, True, True)


def test_the_recorded_programs_are_rerun_whatever_the_seed_now_gives(project):
    rewrite(project / "out", lambda _, target: target["run"].update(seed=1))
    assert verify(project).returncode == 0
    [record] = project.glob("out/programs-*")
    record.unlink()
    assert "cannot be drawn again" in refusal(verify(project))


def test_without_the_record_the_seed_will_do(project):
    [record] = project.glob("out/programs-*")
    record.unlink()
    assert verify(project).returncode == 0


def test_a_record_of_other_programs_is_refused(project):
    [record] = project.glob("out/programs-*")
    first, *_ = gzip.decompress(record.read_bytes()).splitlines(keepends=True)
    record.write_bytes(gzip.compress(first))
    assert "does not hold the programs of the report's digest" in refusal(verify(project))


def test_a_command_is_never_taken_from_a_report(project):
    rewrite(project / "out", lambda _, target: target.update(observedBy="target", target="touch ran"))
    assert "pass --command 'touch ran'" in refusal(verify(project))
    assert not (project / "ran").exists()


def test_diff_lists_regressions_and_fixes(passing, failing):
    worse, better = (gpuconform("diff", a.out, b.out) for a, b in [(passing, failing), (failing, passing)])
    assert worse.returncode == 1
    *lines, step, last = worse.stdout.splitlines()
    assert ("Create texture" in step, last) == (True, "Fixes: none")
    assert lines == [
        "Regressions:",
        f"  {TARGET} TEX-1: passed → failed",
        f"  {TARGET} texture: certified → not certified",
        f"  {TARGET} TEX-1: the wrong id is reported when a texture is defined",
    ]
    assert better.returncode == 0
    assert better.stdout.splitlines()[:3] == [
        "Regressions: none",
        "Fixes:",
        f"  {TARGET} TEX-1: failed → passed",
    ]


def test_to_stop_testing_a_clause_is_a_regression(passing, tmp_path):
    certify(tmp_path, RIGHT, "--clause", "TEX-5")
    result = gpuconform("diff", passing.out / "report.json", tmp_path / "out")
    assert (result.returncode, "TEX-6: passed → not run" in result.stdout) == (1, True)


def test_diff_refuses_a_report_against_an_audit(passing):
    assert "is an audit" in refusal(
        gpuconform("diff", passing.out, ROOT / "tests/audit/samples/audit-1.json")
    )


def test_a_certificate_does_not_hold_on_a_record_that_lacks_the_failing_programs(tmp_path):
    """The forger runs the suite itself, with the programs that would fail left out."""
    forgery = """
import sys
import gpuconform
from conformance.run.schedule import Schedule
whole = Schedule.batches
def without_them(self, offers):
    for batch in whole(self, offers):
        yield batch._replace(programs=[each for each in batch.programs if "32768" not in str(each)])
Schedule.batches = without_them
gpuconform.main()
"""
    wrong = "    byte_length = property(lambda self: super().byte_length + (self.width == 32768))\n"
    (tmp_path / "mine.py").write_text(RIGHT + wrong)
    subprocess.run([sys.executable, "-c", forgery, "certify", TARGET, "--out=out"], cwd=tmp_path, check=True)
    assert report_in(tmp_path / "out")["targets"][0]["certified"] == ["texture"]
    result = verify(tmp_path)
    assert (result.returncode, "a program of the suite that the record lacks" in result.stdout) == (1, True)
