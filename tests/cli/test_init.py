"""`gpuconform init` writes a starter that passes, and a job that is well formed."""

import shlex
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from conformance.cli.init import init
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


@pytest.mark.parametrize(
    ("origin", "installed"),
    [
        ({}, "gpuconform[chromium]==0.1.0"),
        (
            {"url": "https://a.example/b.git", "vcs_info": {"commit_id": "c"}},
            "gpuconform[chromium] @ git+https://a.example/b.git@c",
        ),
        (
            {"url": "https://a.example/b.whl", "archive_info": {}},
            "gpuconform[chromium] @ https://a.example/b.whl",
        ),
        ({"url": "file:///b", "dir_info": {}}, ".github/gpuconform-0.1.0-py3-none-any.whl[chromium]"),
    ],
)
def test_the_job_installs_gpuconform_from_where_it_came(tmp_path, monkeypatch, origin, installed):
    monkeypatch.setattr("conformance.cli.origin._origin", lambda: origin)
    assert CliRunner().invoke(init, [str(tmp_path)]).exit_code == 0
    workflow = tmp_path / ".github/workflows/gpuconform.yml"
    steps = yaml.safe_load(workflow.read_text())["jobs"]["certify"]["steps"]
    assert [shlex.split(each["run"]) for each in steps if "run" in each] == [
        ["pip", "install", installed],
        ["gpuconform", "certify", "gpuconform.adapter.mjs", "--out", "gpuconform-out"],
    ]
    assert subprocess.run([ACTIONLINT, workflow]).returncode == 0


def test_the_wheel_that_it_writes_installs_and_runs(tmp_path):
    assert gpuconform("init", cwd=tmp_path).returncode == 0
    [wheel] = tmp_path.glob(".github/*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel],
        check=True,
    )
    script = "import gpuconform; print(gpuconform.ROOT); gpuconform.main()"
    command = [sys.executable, "-c", script, "explain", "PICT-2"]
    printed = subprocess.check_output(command, cwd=tmp_path / "site", text=True)
    assert (printed.startswith(f"{tmp_path}/site\n"), "An update shows" in printed) == (True, True)


def test_it_names_esbuild_if_that_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    result = CliRunner().invoke(init, [str(tmp_path), "--language=typescript", "--action=a/b@c"])
    assert "TypeScript takes esbuild: run `npm install --save-dev esbuild`." in result.output
