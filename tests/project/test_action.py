"""The GitHub Action, and the workflows that use it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from conformance.cli.extras import main as print_extras
from tests.project.test_docs import blocks_of, shell
from tests.reports.targets import RIGHT, WRONG_ID, target_in
from tests.support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
ACTIONLINT = Path(sys.executable).with_name("actionlint")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An interpreter for the action to install into, which finds the dependencies already there."""
    directory = tmp_path_factory.mktemp("runner")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", directory], check=True)
    [packages] = directory.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return directory / "bin/python"


def run_action(directory, **given):
    """Its first step, as a runner would run it."""
    assert given.keys() <= ACTION["inputs"].keys()
    inputs = {name: each["default"] for name, each in ACTION["inputs"].items()} | given
    step = ACTION["runs"]["steps"][0]
    variables = {
        name: str(inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]])
        for name, value in step["env"].items()
    }
    runner = {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(directory / "summary.md")}
    return subprocess.run(
        [step["shell"], "-eo", "pipefail", "-c", step["run"]],
        cwd=directory,
        env=os.environ | variables | runner,
        capture_output=True,
        text=True,
        timeout=600,
    )


def test_the_action_certifies_shards_and_merges_them(python, tmp_path):
    target = "my $(touch ran) backend.py:Texture"
    (tmp_path / target.partition(":")[0]).write_text(WRONG_ID)
    (tmp_path / "known failures.toml").write_text("[[known]]\nclause = 'TEX-1'\nreason = 'why'")
    inputs = {"python": python, "targets": f"\n {target}\r\n", "profiles": "texture"}
    inputs |= {"known-failures": "known failures.toml", "arguments": "--rounds=0\n--seed\n7"}
    for index in (1, 2):
        result = run_action(tmp_path, **inputs, shard=f"{index}/2", out=f"shards/{index}")
        assert result.returncode == 0, result.stdout + result.stderr
    assert run_action(tmp_path, python=python, merge="shards").returncode == 0
    merged = target_in(tmp_path / "gpuconform-out")
    assert (merged["target"], merged["run"]["seed"], merged["run"]["profiles"]) == (target, 7, ["texture"])
    assert "## gpuconform: passed, with known failures" in (tmp_path / "summary.md").read_text()
    assert not (tmp_path / "ran").exists()

    result = run_action(tmp_path, python=python, merge="shards/1")
    assert (result.returncode, "missing shard 2/2" in result.stderr) == (2, True), result.stderr


def test_the_action_takes_its_defaults_from_the_settings_and_fails_with_the_run(python, tmp_path):
    (tmp_path / "mine.py").write_text(WRONG_ID)
    (tmp_path / "right.py").write_text(RIGHT)
    settings = "targets = ['mine.py:Texture', 'right.py:Texture']\nprofiles = ['texture']\nrounds = 0"
    (tmp_path / "pyproject.toml").write_text(f"[tool.gpuconform]\n{settings}")
    result = run_action(tmp_path, python=python)
    assert (result.returncode, "right.py:Texture: no failures" in result.stdout) == (1, True), result.stderr
    assert (tmp_path / "gpuconform-out/index.html").is_file()


@pytest.mark.parametrize(
    ("arguments", "extras"),
    [
        ([], "chromium moderngl wgpu"),
        (["mine.ts"], "chromium"),
        (["mine.mjs", "wgpu", "--browser=firefox"], "firefox wgpu"),
        (["mine.py:Engine", "--api=moderngl"], "moderngl"),
        (["--command=./mine"], ""),
    ],
)
def test_the_action_installs_only_what_its_targets_need(arguments, extras, capsys):
    print_extras(*arguments)
    assert capsys.readouterr().out.strip() == extras


def action_as_workflow():
    """actionlint does not look into a composite action's steps."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    return json.dumps({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}, indent=1)


def test_actionlint_accepts_the_workflows_the_action_and_the_examples_of_the_manual(tmp_path):
    assert ACTIONLINT.exists(), "run tools/install-actionlint.sh"
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    examples = [block for block in blocks_of("ci.md", "yaml") if "runs-on" in block]
    assert examples
    for number, workflow in enumerate([action_as_workflow(), *examples]):
        # As a local action, so that the inputs are checked against action.yml.
        local = re.sub(r"uses: \S*gpuconform\S*", "uses: ./", workflow)
        (tmp_path / f".github/workflows/{number}.yml").write_text(local)
    result = subprocess.run([ACTIONLINT], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_the_gitlab_example_writes_what_it_uploads(tmp_path):
    [job] = [
        yaml.safe_load(block)["gpuconform"] for block in blocks_of("ci.md", "yaml") if "artifacts:" in block
    ]
    shutil.copy(ROOT / "examples/queue-counters.mjs", tmp_path / "counters.mjs")
    (tmp_path / "pyproject.toml").write_text("[tool.gpuconform]\nrounds = 0")
    shell(job["script"][-1], tmp_path)
    for path in (*job["artifacts"]["paths"], job["artifacts"]["reports"]["junit"]):
        assert (tmp_path / path).exists()
