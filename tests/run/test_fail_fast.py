import json

from tests.reports.targets import RIGHT, WRONG_ID, target_in
from tests.support import gpuconform


def certify(directory, source, *options):
    (directory / "mine.py").write_text(source)
    result = gpuconform("certify", "mine.py:Texture", "--profile=texture", "--out=.", *options, cwd=directory)
    return result, target_in(directory)


def test_it_ends_with_one_confirmed_reproducer_and_no_certificate(tmp_path):
    result, target = certify(tmp_path, WRONG_ID, "--fail-fast")
    [cause] = target["causes"]
    assert (result.returncode, cause["clauses"], cause["failure"]["confirmed"]) == (1, ["TEX-1"], True)
    assert (cause["programs"], target["failedFast"], target["certified"]) == (1, True, [])
    assert ("--fail-fast ended the run" in result.stdout, "interrupted" in result.stdout) == (True, False)
    assert gpuconform("replay", cause["reproducer"], cwd=tmp_path).returncode == 1
    assert gpuconform("verify", ".", cwd=tmp_path).returncode == 2


def test_a_run_that_passes_is_the_same_with_it(tmp_path):
    reports = [certify(tmp_path, RIGHT, "--rounds=1", *flag)[1] for flag in ([], ["--fail-fast"])]
    assert reports[0]["verdict"] == "conformant"
    assert reports[0] == reports[1]


def test_a_known_failure_does_not_end_it(tmp_path):
    certify(tmp_path, WRONG_ID, "--rounds=0", "--write-known-failures=by-cause.toml")
    (tmp_path / "whole.toml").write_text("[[known]]\nclause = 'TEX-1'\nreason = 'why'")
    for file in ("by-cause.toml", "whole.toml"):
        result, _ = certify(tmp_path, WRONG_ID, "--rounds=0", "--fail-fast", f"--known-failures={file}")
        assert (result.returncode, json.loads((tmp_path / "report.json").read_text())["complete"]) == (
            0,
            True,
        )
