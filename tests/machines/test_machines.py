"""A user's own state-machine test, run as they would run it."""

import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from conformance.files.spec import PROFILES
from conformance.judge import plan
from conformance.judge.offers import Offer
from conformance.machines import CacheMachine, ContentMachine, TextureMachine
from conformance.machines.drawing import MACHINES, PROGRAMS_PER_ROUND, fresh_programs
from conformance.messages.errors import CannotJudge
from tests.support import ROOT

QUICK = settings(
    TextureMachine.TestCase.settings, max_examples=6, stateful_step_count=12, derandomize=True, database=None
)
[README_TEST] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)
FORGETFUL = "Textures.update = lambda *_: None\n"


def run_pytest(directory, *arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    # Under CI, Hypothesis's default settings keep no example database.
    return subprocess.run(
        ["env", "-u", "CI", "-u", "GITHUB_ACTIONS", *command],
        cwd=directory,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "conformance/kit/starters/gpuconform_adapter.py", tmp_path)
    (tmp_path / "test_mine.py").write_text(README_TEST)
    return tmp_path


def test_the_test_in_the_readme_passes_on_the_starter(project):
    result = run_pytest(project, "--hypothesis-seed=0")
    assert "1 passed" in result.stdout, result.stdout


@pytest.fixture
def forgetful_project(project):
    with (project / "gpuconform_adapter.py").open("a") as file:
        file.write(FORGETFUL)
    return project


def test_hypothesis_shrinks_a_failure(forgetful_project):
    output = run_pytest(forgetful_project, "--hypothesis-seed=0").stdout
    assert "1 failed" in output
    assert 2 <= len(re.findall(r"^E +state\.\w+\(steps=\[{", output, re.M)) <= 4, output
    assert "PICT-2 An update" in output


def test_hypothesis_finds_a_failure_again_in_its_database(forgetful_project):
    # `--hypothesis-seed` would switch the database off.
    seeded = "from hypothesis import Phase, seed\nseed(0)(MyEngine)\n"
    for phase in ("generate", "reuse"):
        one_phase = f"MyEngine.TestCase.settings = settings(phases=[Phase.{phase}])\n"
        (forgetful_project / "test_mine.py").write_text(README_TEST + seeded + one_phase)
        assert "AssertionError: PICT-" in run_pytest(forgetful_project).stdout


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("name", ["moderngl", "wgpu"])
def test_each_machine_passes_on_a_built_in_backend(name, profile):
    checked = []

    class Mine(MACHINES[profile]):
        target = name

        def check(self, program):
            super().check(program)
            checked.append(program)

    run_state_machine_as_test(Mine, settings=QUICK)
    assert len(checked) >= QUICK.max_examples


class Broken:
    def __init__(self, source):
        raise RuntimeError("it does not work")

    mark_dirty = None
    texture_memory_bytes = live_texture_count = staticmethod(lambda: 0)


@pytest.mark.parametrize(
    ("machine", "members", "error", "cause"),
    [
        (TextureMachine, {"target": Broken}, AssertionError, "it does not work"),
        (TextureMachine, {}, CannotJudge, "names no target"),
        (TextureMachine, {"target": "modrngl"}, CannotJudge, "did you mean moderngl"),
        (TextureMachine, {"target": "wgpu", "command": "true"}, CannotJudge, "not both"),
        (CacheMachine, {"command": f"perl {ROOT}/examples/texture.pl"}, CannotJudge, "has no cache profile"),
    ],
)
def test_a_machine_that_cannot_be_satisfied_never_passes(machine, members, error, cause):
    with pytest.raises(error, match=cause):
        run_state_machine_as_test(
            type("Mine", (machine,), members), settings=settings(QUICK, phases=[Phase.generate])
        )


def test_a_failure_of_an_engine_is_shrunk_to_its_three_steps():
    class Mine(ContentMachine):
        target = f"{ROOT}/tests/formats/engine-2/faulty.py:Target"

    phases = [Phase.generate, Phase.shrink]
    with pytest.raises(AssertionError, match="CONT-3") as raised:
        run_state_machine_as_test(Mine, settings=settings(QUICK, max_examples=50, phases=phases))
    assert re.findall(r'"op": "(\w+)"', str(raised.value)) == ["texture", "update", "draw"]


@pytest.mark.parametrize("profile", PROFILES)
def test_hypothesis_draws_valid_and_distinct_programs_for_a_run(profile):
    programs = [plan(each).program for each in fresh_programs(profile, 0, 0, Offer())]
    assert len(set(map(str, programs))) == PROGRAMS_PER_ROUND[profile]
