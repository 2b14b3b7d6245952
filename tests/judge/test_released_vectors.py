"""The model gives the programs of the first release the very rules that its vectors have."""

import json
import lzma

import pytest

from conformance.files.spec import REFUSALS
from conformance.files.vectors import vector_of
from conformance.judge import plan
from conformance.judge.versions import as_vectors_of
from refmodel.core.expectations import Role
from tests.support import ROOT

STORED = ROOT / "tests/formats/programs-and-vectors-1.jsonl.xz"
# A step may spell out a default, or leave it out. `sample` only ever reached a target by accident.
DEFAULTS = [("reader", 0), ("keywords", 0), ("times", 1), ("ahead", 0), ("unpack", {}), ("sample", True)]


def without_defaults(vector):
    for step in vector["steps"]:
        step["step"] = {key: value for key, value in step["step"].items() if (key, value) not in DEFAULTS}
    return vector


@pytest.mark.parametrize("profile", ["counters", "texture", "cache", "frame"])
def test_a_released_program_has_its_released_rules(profile):
    stored = [json.loads(line) for line in lzma.decompress(STORED.read_bytes()).splitlines()]
    own = [each for each in stored if each["program"]["profile"] == profile]
    assert len(own) > 30
    for each in own:
        planned = plan(each["program"])
        old = as_vectors_of(planned, "1.0")
        added = {
            type(rule.condition).__name__
            for step, earlier in zip(planned.steps, old.steps, strict=True)
            for rule in step.expectations
            if rule not in earlier.expectations and rule.role is Role.RULE and rule.clause != "FRAME-8"
        }
        assert added <= {"LevelsInRange"}
        # A program that expects a dimension to be refused now says so.
        offered = {str(step.get("source", {}).get("dimension")) for step in planned.program["steps"]}
        refusals = {REFUSALS[dimension] for dimension in offered & REFUSALS.keys()}
        assert refusals <= planned.needs
        vector = vector_of(old.program, old.steps, old.needs - refusals)
        assert without_defaults(vector) == without_defaults(each["vector"])
