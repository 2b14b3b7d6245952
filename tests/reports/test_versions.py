"""`--spec 1.0` keeps a gate where it was, and every form of a report names its version."""

import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from conformance.files.spec import CLAUSES
from conformance.files.versions import clauses_of
from evidence.faults.variants import FAULTS, RIGHT_VARIANTS
from tests.reports.targets import RIGHT, SAMPLES, TARGET, certify, refusal, target_in
from tests.support import gpuconform

NEW_TEXTURE_CLAUSES = {"TEX-18", "TEX-19", "TEX-20", "TEX-21"}


def built(name, directory):
    [variant] = [each for each in (*FAULTS, *RIGHT_VARIANTS) if each.name == name]
    return variant.build(directory).label


def test_each_version_has_every_clause_but_the_later_ones():
    picture = {id for id, clause in CLAUSES.items() if clause.profile == "picture"}
    engine = {id for id, clause in CLAUSES.items() if clause.profile in ("content", "lifetime")}
    assert CLAUSES.keys() - clauses_of("1.0").keys() == picture | engine | NEW_TEXTURE_CLAUSES | {"FRAME-8"}
    later = {"CONT-14", "CONT-15", "CONT-16", "CONT-17", "LIFE-6", "LIFE-7", "LIFE-8"}
    assert CLAUSES.keys() - clauses_of("1.1").keys() == picture | later
    assert clauses_of("1.2") == clauses_of("2.0") == CLAUSES


def test_the_setting_limits_the_run_and_every_output_names_the_version(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.gpuconform]\nspec = 1.0\n")
    (tmp_path / "mine.py").write_text(RIGHT)
    arguments = ("certify", TARGET, "--out=out")
    result = gpuconform(*arguments, cwd=tmp_path, env={"GITHUB_STEP_SUMMARY": "out/summary.md"})
    target, out = target_in(tmp_path / "out"), tmp_path / "out"
    assert (result.returncode, target["certified"], target["run"]["spec"]) == (0, ["texture"], "1.0")
    assert target["run"]["profiles"] == ["counters", "texture", "cache", "frame"]
    assert target["clauses"].keys() == clauses_of("1.0").keys()
    assert "kinds" not in target["bindings"][0]
    for text in (result.stdout, *((out / name).read_text() for name in ("index.html", "summary.md"))):
        assert "checked against specification 1.0" in text
    assert ">gpuconform spec 1.0</text>" in (out / "badge.svg").read_text()
    assert (
        ElementTree.parse(out / "junit.xml").find(".//property[@name='specification']").get("value") == "1.0"
    )


@pytest.mark.parametrize(
    ("arguments", "subject"),
    [
        (("certify", "--profile=content"), "the content profile"),
        (("certify", "--clause=tex-19"), "TEX-19"),
        (("vectors", "--profile=lifetime"), "the lifetime profile"),
    ],
)
def test_what_is_new_cannot_be_named(arguments, subject, tmp_path):
    message = refusal(gpuconform(*arguments, "--spec=1.0", cwd=tmp_path))
    assert f"{subject} is not in specification 1.0; it needs --spec 1.1" in message


def test_an_unknown_version_is_refused(tmp_path):
    assert "'2.0' is not one of '1.0', '1.1'" in refusal(certify(tmp_path, RIGHT, "--spec=2.0"))
    (tmp_path / "pyproject.toml").write_text('[tool.gpuconform]\nspec = "2.0"\n')
    assert "spec: unknown version '2.0'" in refusal(certify(tmp_path, RIGHT))


def test_the_first_version_has_no_opt_in_and_its_failure_replays(tmp_path):
    target = built("Arrays are taken, and cubes and 3D textures are not", tmp_path)
    result = gpuconform("certify", target, "--clause=TEX-10", "--rounds=0", "--spec=1.0", cwd=tmp_path)
    assert (result.returncode, "FAILED TEX-10 " in result.stdout) == (1, True), result.stdout
    replay = result.stdout.partition("replay:   gpuconform ")[2].splitlines()[0].split()
    assert gpuconform(*replay, cwd=tmp_path).returncode == 1


def test_the_first_version_compares_levels_only_for_one_colour(tmp_path):
    target = built("Mips are regenerated only for one-colour textures", tmp_path)
    source = {"width": 4, "height": 4, "mipmaps": True, "data": [255, 0, 0, 255]}
    steps = [
        {"op": "create", "texture": "a", "source": source},
        {"op": "use", "texture": "a"},
        {"op": "mark", "texture": "a", "data": [0, 255, 0, 255]},
        {
            "op": "mark",
            "texture": "a",
            "data": [0, 0, 0, 0],
            "region": {"x": 0, "y": 0, "width": 1, "height": 1},
        },
        {"op": "use", "texture": "a"},
    ]
    stored = json.loads((SAMPLES / "reproducer-1.json").read_text())
    stored |= {"clause": "CACHE-7", "program": {"profile": "cache", "steps": steps}}
    (tmp_path / "stale.json").write_text(json.dumps(stored))
    old, new = (
        gpuconform("replay", "stale.json", target, "--spec", each, cwd=tmp_path) for each in ("1.0", "1.1")
    )
    assert (old.returncode, new.returncode, "FAILED CACHE-7 " in new.stdout) == (0, 1, True)


def test_the_vectors_of_the_first_version_have_nothing_new():
    document = json.loads(gpuconform("vectors", "--spec=1.0", "--profile=texture").stdout)
    rules = [rule for vector in document["vectors"] for step in vector["steps"] for rule in step["rules"]]
    assert document["spec"] == "1.0"
    assert {rule["clause"] for rule in rules} == {id for id in clauses_of("1.0") if id.startswith("TEX")}
    assert {need for vector in document["vectors"] for need in vector["needs"]} == {
        "validation",
        "huge-textures",
    }


def test_the_pytest_plugin_collects_the_clauses_of_the_version(tmp_path):
    arguments = ["--collect-only", "-q", f"--gpuconform={TARGET}", "--gpuconform-args=--spec 1.0"]
    listed = subprocess.run(
        [sys.executable, "-m", "pytest", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert {id for id in CLAUSES if f"-{id}]" in listed} == clauses_of("1.0").keys()
