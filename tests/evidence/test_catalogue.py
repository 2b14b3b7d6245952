"""The catalogue is whole and current, and the real command catches a fault of each profile."""

import json

import pytest

from conformance.files.spec import CLAUSES
from evidence.faults.variants import FAULTS, RIGHT_VARIANTS
from tests.support import gpuconform


def test_every_must_clause_has_a_fault():
    assert {id for id, clause in CLAUSES.items() if clause.level == "MUST"} <= {f.breaks for f in FAULTS}


def test_every_edit_still_applies():
    for variant in (*FAULTS, *RIGHT_VARIANTS):
        assert variant.edited_files(), variant.name


@pytest.mark.parametrize(
    "name",
    [
        "The whole view is counted, not the region",
        "The chain is taken for 4/3 of the base",
        "Only the last region is kept",
        "A region is read from the start of the data",
        "Instance matrices are uploaded in every pass",
    ],
)
def test_the_command_names_the_clause_with_a_few_calls_that_replay(name, tmp_path):
    [fault] = [fault for fault in FAULTS if fault.name == name]
    target = fault.build(tmp_path).label
    run = gpuconform("certify", target, "--profile", fault.profile, "--rounds", "0", cwd=tmp_path)
    assert run.returncode == 1
    assert f"FAILED {fault.breaks} " in run.stdout
    [reproducer] = tmp_path.glob(f"gpuconform-out/**/*{fault.breaks}.json")
    assert len(json.loads(reproducer.read_text())["program"]["steps"]) <= 5
    assert gpuconform("replay", str(reproducer), cwd=tmp_path).returncode == 1
    assert gpuconform("replay", str(reproducer), "moderngl", cwd=tmp_path).returncode == 0
