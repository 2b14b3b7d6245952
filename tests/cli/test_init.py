"""`gpuconform init` writes a starter that passes, and a job that is well formed."""

import subprocess

import pytest
import yaml

from tests.project.test_action import ACTIONLINT
from tests.support import gpuconform


@pytest.mark.parametrize(
    ("marker", "target", "install"),
    [
        ("README.md", "gpuconform.adapter.mjs", []),
        ("tsconfig.json", "gpuconform.adapter.ts", ["npm install --global esbuild"]),
        ("setup.py", "gpuconform_adapter.py:Target", ["pip install ."]),
    ],
)
def test_the_starter_is_certified_by_the_target_that_its_job_names(tmp_path, marker, target, install):
    (tmp_path / marker).write_text("{}")
    assert gpuconform("init", "--action=someone/gpuconform@v1", cwd=tmp_path).returncode == 0
    workflow = tmp_path / ".github/workflows/gpuconform.yml"
    steps = yaml.safe_load(workflow.read_text())["jobs"]["certify"]["steps"]
    assert [each["run"] for each in steps if "run" in each] == install
    assert steps[-1] == {"uses": "someone/gpuconform@v1", "with": {"targets": target}}
    assert subprocess.run([ACTIONLINT, workflow]).returncode == 0
    result = gpuconform("certify", target, "--timeout=120", cwd=tmp_path)
    certificate = "conformant; certified for lifetime (covers 2D RGBA8 only), picture (covers 2D RGBA8 only)"
    assert certificate in result.stdout, result.stdout


def test_nothing_is_replaced_and_nothing_is_half_written(tmp_path):
    (tmp_path / "gpuconform.d.ts").write_text("mine")
    result = gpuconform("init", tmp_path, "--language=TypeScript")
    assert (result.returncode, "gpuconform.d.ts would be replaced" in result.stderr) == (2, True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def test_an_action_cannot_add_to_the_job(tmp_path):
    assert gpuconform("init", tmp_path, "--action=a/b@c\n      - run: true").returncode == 2
    assert list(tmp_path.iterdir()) == []
