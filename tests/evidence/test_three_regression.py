"""The generated programs find a bug that three.js had in 0.169 and mended in 0.170 (mrdoob/three.js#29582).

On WebGPU, of several meshes with one stock material, only the first got the changes to its vertices.
"""

import json

import pytest

from tests.support import ROOT, gpuconform

# A part of the default run, with its seed. Those releases have other bugs, which this leaves out.
PART = ("--profile=picture", "--clause=PICT-9", "--kind=meshes")


def run_on(release, *arguments):
    environment = {"GPUCONFORM_THREE": str(ROOT / f"node_modules/three-{release}")}
    return gpuconform(*arguments, "three-webgpu", "--timeout=120", env=environment, timeout=900)


@pytest.fixture(scope="module")
def reproducer(tmp_path_factory):
    out = tmp_path_factory.mktemp("three-169")
    done = run_on(169, "certify", *PART, "--fail-fast", f"--out={out}")
    assert done.returncode == 1, done.stdout + done.stderr
    [file] = out.glob("reproducers/*-PICT-9.json")
    return file


def test_the_faulty_release_fails_when_one_of_two_meshes_changes(reproducer):
    operations = [step["op"] for step in json.loads(reproducer.read_bytes())["program"]["steps"]]
    assert operations.count("mesh") == 2
    assert operations[-2:] == ["attribute", "show"]
    assert len(operations) <= 6


def test_the_next_release_passes_that_reproducer(reproducer):
    done = run_on(170, "replay", reproducer)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_next_release_passes_the_same_programs():
    done = run_on(170, "certify", *PART)
    assert done.returncode == 0, done.stdout + done.stderr
