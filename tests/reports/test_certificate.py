"""What earns a certificate, and how a run that earns none says why."""

import shlex
import sys

import pytest

from tests.reports.targets import RIGHT, TARGET, badge_in, cases_in, certify, refusal, target_in
from tests.support import gpuconform

COUNTERS = """
from backends import counters

class Mine:
    wrap_moderngl = staticmethod(counters.wrap_moderngl)

    def read_counters(self):
        found = counters.read_counters()
        {fault}
        return found
"""
WHOLE_UPLOADS = """
from backends.targets.moderngl import ModernglTarget

class Mine(ModernglTarget):
    {lacks}
    class Texture(ModernglTarget.Texture):
        def get_dirty_region(self, since):
            return None
"""
GL_ERROR = """
import json, sys
sys.stdin.readline()
print('{"type": "hello", "protocol": 1, "bindings": [{"profile": "cache", "api": "webgl"}]}', flush=True)
for request in map(json.loads, sys.stdin):
    seen = [{"error": "GL error 0x502"}] * len(request["steps"])
    print(json.dumps({"type": "result", "id": request["id"], "observations": seen}), flush=True)
"""


def certify_mine(directory, source, *arguments):
    (directory / "mine.py").write_text(source)
    return gpuconform("certify", "--rounds", 0, "--out", ".", *arguments, cwd=directory)


def test_a_profile_that_was_not_asked_for_and_is_absent_takes_one_line(tmp_path):
    result = certify_mine(tmp_path, RIGHT, TARGET, "--rounds=10")
    assert (result.returncode, target_in(tmp_path)["certified"]) == (0, ["texture"])
    verdict, profile = result.stdout.splitlines()
    assert (verdict.startswith(f"{TARGET}: conformant;"), profile.split()) == (True, ["texture", "certified"])
    result = gpuconform("report", ".", "--verbose", cwd=tmp_path)
    assert "  not offered     counters, cache, frame, content, lifetime, picture\n" in result.stdout
    assert "CACHE-" not in result.stdout + (tmp_path / "index.html").read_text()


def test_a_profile_that_was_asked_for_must_be_there_even_if_the_others_are(tmp_path):
    result = certify(tmp_path, RIGHT, "--profile", "cache", "--rounds=10")
    cause = "it has no cache profile, which was asked for"
    assert (result.returncode, cause in result.stdout) == (2, True)
    assert target_in(tmp_path / "out")["certified"] == ["texture"]
    assert (badge_in(tmp_path / "out"), cases_in(tmp_path / "out")["The"]) == ("not judged", ("error", cause))
    assert gpuconform("report", "out", cwd=tmp_path).returncode == 2


def test_a_run_of_some_clauses_earns_no_certificate(tmp_path):
    result = certify(tmp_path, RIGHT, "--clause", "tex-5")
    target = target_in(tmp_path / "out")
    assert (result.returncode, list(target["clauses"]), target["certified"]) == (0, ["TEX-5"], [])
    assert badge_in(tmp_path / "out") == "no certificate"


def test_only_an_optional_capability_can_be_lacked(tmp_path):
    result = certify(tmp_path, RIGHT + "lacks = {'validation': 'trusting'}")
    assert (result.returncode, target_in(tmp_path / "out")["certified"]) == (2, [])
    assert cases_in(tmp_path / "out")["TEX-9"] == ("error", "not exercised: lacks validation: trusting")


def test_a_required_capability_counts_even_if_it_has_no_clause(tmp_path):
    result = certify(tmp_path, RIGHT + "lacks = {'huge-textures': 'small'}")
    assert (result.returncode, target_in(tmp_path / "out")["certified"]) == (2, [])
    assert "it lacks huge-textures, which is required" in result.stdout


def test_a_target_that_lacks_an_optional_capability_is_certified(tmp_path):
    source = WHOLE_UPLOADS.format(lacks="lacks = {'regional-updates': 'sends it all'}")
    result = certify_mine(tmp_path, source, "mine.py:Mine", "--profile", "cache", "--rounds=10")
    assert (result.returncode, target_in(tmp_path)["certified"]) == (0, ["cache"])
    assert cases_in(tmp_path)["CACHE-5"] == (
        "skipped",
        "not applicable: lacks regional-updates: sends it all",
    )


def test_a_clause_that_a_failure_hides_names_that_failure(tmp_path):
    certify(tmp_path, RIGHT + "    def mark_dirty(self, region=None): raise OSError\n")
    clauses = target_in(tmp_path / "out")["clauses"]
    failed = ", ".join(id for id, result in clauses.items() if "failure" in result)
    reasons = {result["reason"] for result in clauses.values() if result["status"] == "not exercised"}
    assert reasons == {f"masked by the failure of {failed}"}


@pytest.mark.parametrize(
    ("fault", "clause", "line"),
    [
        ("found['gpu.uploadCalls'] *= 2", "CNT-2", "  added to gpu.uploadCalls at step 1\n  expected: 1\n"),
        (
            "found['gpu.uploadbytes.texture'] = found.pop('gpu.uploadBytes.texture')",
            "CNT-1",
            'the counters have no number under the key "gpu.uploadBytes.texture"',
        ),
    ],
    ids=["miscounted", "misspelt"],
)
def test_a_failure_names_its_counter(tmp_path, fault, clause, line):
    result = certify_mine(tmp_path, COUNTERS.format(fault=fault), "mine.py:Mine", "--clause", clause)
    assert (result.returncode, line in result.stdout) == (1, True), result.stdout


def test_a_gl_error_is_shown_by_name(tmp_path):
    command = shlex.join([sys.executable, "mine.py"])
    result = certify_mine(tmp_path, GL_ERROR, "--command", command, "--clause", "CACHE-1")
    assert "GL error INVALID_OPERATION (0x502)" in result.stdout


def test_a_command_that_never_answers_hello_is_told_to_flush(tmp_path):
    command = shlex.join([sys.executable, "-E", "mine.py"])
    result = certify_mine(
        tmp_path, GL_ERROR.replace(", flush=True", ""), "--command", command, "--timeout=0.1"
    )
    assert "flush standard output" in refusal(result)
