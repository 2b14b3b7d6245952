"""A default run finds what needs a size, a count or an age, and says how far it went."""

import re
from pathlib import Path

import pytest

from tests.reports.targets import target_in
from tests.support import ROOT, gpuconform

ENGINES = Path(__file__).with_name("engines.py")


def certify(directory, *arguments, target="Target", fault=""):
    arguments = f"{ENGINES}:{target}", "--profile=content", "--out=out", *arguments
    return gpuconform("certify", *arguments, cwd=directory, env={"FAULT": fault})


@pytest.mark.parametrize(
    ("fault", "least", "most_steps"),
    [
        ("size", "from 257×201 up", 3),
        ("changes", "the ninth change between two draws", 11),
        ("crowd", "51 resources at once", 53),
        ("idle", r"1,80\d idle seconds", 4),
    ],
)
def test_a_failure_names_the_least_that_it_needs(tmp_path, fault, least, most_steps):
    result = certify(tmp_path, "--fail-fast", fault=fault)
    [cause] = (each for each in target_in(tmp_path / "out")["causes"] if "least" in each["failure"])
    assert result.returncode == 1
    assert re.search(f"needs: +{least}\n", result.stdout), result.stdout
    assert len(cause["failure"]["program"]["steps"]) <= most_steps
    replayed = gpuconform("replay", tmp_path / "out" / cause["reproducer"], env={"FAULT": fault})
    assert replayed.returncode == 1


def test_an_engine_with_no_kinds_gets_a_whole_run_within_its_limits(tmp_path):
    result = certify(tmp_path, target="Limited", fault="size")
    target = target_in(tmp_path / "out")
    [binding] = (each for each in target["bindings"] if each["profile"] == "content")
    assert (result.returncode, target["certified"]) == (0, ["content"]), result.stdout
    assert binding["programs"] > 150
    assert (binding["reach"]["side"], binding["reach"]["resources"]) == (200, 300)
    assert "limited to 200 a side: an atlas page" in (tmp_path / "out/index.html").read_text()


def test_a_misspelt_ladder_is_named(tmp_path):
    result = certify(tmp_path, target="Misspelt")
    assert (result.returncode, "did you mean side" in result.stderr) == (2, True), result.stderr


def test_the_verdict_is_the_same_for_any_number_of_jobs(tmp_path):
    def outcome(jobs):
        certify(tmp_path, "--profile=lifetime", "--rounds=2", f"--jobs={jobs}", fault="changes")
        target = target_in(tmp_path / "out")
        statuses = {id: (each["status"], each["exercised"]) for id, each in target["clauses"].items()}
        return target["calls"], statuses, [cause["failure"]["program"] for cause in target["causes"]]

    alone = outcome(1)
    assert alone[2]
    assert outcome(3) == alone


def test_kind_leaves_the_other_kinds_out(tmp_path):
    arguments = "certify", "moderngl", "--profile=content", "--rounds=1", "--kind=Cube", "--out=out"
    result = gpuconform(*arguments, cwd=tmp_path)
    target = target_in(tmp_path / "out")
    [binding] = (each for each in target["bindings"] if each["profile"] == "content")
    assert (binding["kinds"]["covered"], target["run"]["kinds"]) == (["cube"], ["cube"]), result.stdout


def test_a_kind_that_the_target_lacks_is_an_error(tmp_path):
    result = certify(tmp_path, "--kind=cube")
    assert (result.returncode, "does not have the kind cube" in result.stderr) == (2, True)


def test_what_the_second_release_stored_still_holds():
    project = ROOT / "tests/formats/engine-2"
    result = gpuconform("verify", "report", cwd=project)
    assert (result.returncode, "The report holds" in result.stdout) == (1, True), result.stdout
    reproducers = list(project.glob("report/reproducers/*.json"))
    assert reproducers
    for path in reproducers:
        assert gpuconform("replay", path, cwd=project).returncode == 1
