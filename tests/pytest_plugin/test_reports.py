"""The pytest plugin agrees with the command."""

from tests.pytest_plugin.test_pytest_plugin import run_pytest
from tests.reports.targets import RIGHT, TARGET, WRONG_ID


def outcomes(directory, source, *arguments, selection):
    (directory / "mine.py").write_text(source)
    options = f"--gpuconform-args=--rounds 0 {' '.join(arguments)}"
    return run_pytest(directory, f"--gpuconform={TARGET}", options, "-k", selection)


def test_known_stale_and_absent_clauses_become_xfail_failure_and_skip(tmp_path):
    (tmp_path / "known.toml").write_text(
        "known = [{clause = 'TEX-1', reason = 'why'}, {clause = 'TEX-5', reason = 'why'}]"
    )
    selection = "TEX-1] or TEX-5 or TEX-6 or FRAME-1"
    output = outcomes(tmp_path, WRONG_ID, "--known-failures known.toml", selection=selection)
    assert "1 failed, 1 passed, 1 skipped" in output
    assert "1 xfailed" in output
    assert "no longer fails; remove its entry" in output


def test_a_required_capability_with_no_clause_is_not_passed_over(tmp_path):
    output = outcomes(tmp_path, RIGHT + "lacks = {'huge-textures': 'small'}", selection="TEX-6")
    assert ("1 failed" in output, "it lacks huge-textures, which is required" in output) == (True, True)
