"""[tool.gpuconform]"""

import pytest

from conformance.files.settings import project_settings
from conformance.messages.errors import CannotJudge
from tests.reports.targets import RIGHT, TARGET, WRONG_ID, refusal, target_in
from tests.support import gpuconform

SETTINGS = f"""
[project]
name = "mine"

[tool.gpuconform]
targets = ["{TARGET}"]
Profiles = ["Texture"]
seed = 7
rounds = 0
out = "reports"
known_failures = "known.toml"
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "pyproject.toml").write_text(SETTINGS, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "known.toml").write_text(f"[[known]]\nclause = 'TEX-1'\ntarget = '{TARGET}'\nreason = 'why'")
    (tmp_path / "mine.py").write_text(WRONG_ID)
    return tmp_path


def test_the_settings_stand_in_for_arguments(project):
    assert gpuconform("certify", cwd=project).returncode == 0
    run = target_in(project / "reports")["run"]
    assert (run["profiles"], run["seed"], run["rounds"]) == (["texture"], 7, 0)


def test_an_argument_wins_over_its_setting(project):
    (project / "right.py").write_text(RIGHT)
    assert gpuconform("certify", "right.py:Texture", "--seed", 8, "--rounds=10", cwd=project).returncode == 0
    target = target_in(project / "reports")
    assert (target["target"], target["run"]["seed"], target["certified"]) == (
        "right.py:Texture",
        8,
        ["texture"],
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("round = 1", "unknown setting 'round'; did you mean rounds?"),
        ("jobs = 0", "$.jobs: 0 should be greater than or equal to 1"),
        ("targets = 'wgpu'", "$.targets: 'wgpu' should be a valid list"),
        ("time-budget = 1\ntime_budget = 2", "time-budget is given twice"),
        ("profiles = ['textures']", "profiles: unknown profile 'textures'; did you mean texture?"),
    ],
    ids=range(5),
)
def test_a_bad_setting_is_refused_with_its_place(tmp_path, line, cause):
    (tmp_path / "pyproject.toml").write_text(f"[tool.gpuconform]\n{line}")
    message = refusal(gpuconform("certify", cwd=tmp_path))
    assert ("pyproject.toml [tool.gpuconform]" in message, cause in message) == (True, True), message


def test_gpuconform_toml_reads_as_people_save_it_and_is_never_mixed_with_the_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gpuconform.toml").write_bytes(b'\xef\xbb\xbf\r\nSeed = 7\r\n\r\nprofiles = ["Picture"]\r\n')
    (tmp_path / "pyproject.toml").write_text("[project]")
    assert (project_settings().seed, project_settings().profiles) == (7, ["picture"])
    (tmp_path / "pyproject.toml").write_text("[tool.gpuconform]\nseed = 8")
    with pytest.raises(CannotJudge, match="keep one"):
        project_settings()
