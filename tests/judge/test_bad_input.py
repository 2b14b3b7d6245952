"""No program and no observation makes the model raise anything but its own refusal."""

from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.files.spec import CLAUSES, PROFILES
from conformance.generate import corpus
from conformance.judge import InvalidProgram, plan
from conformance.judge.compare import judge
from refmodel.textures.texture_oracle import TextureOracle

QUICK = settings(max_examples=400, derandomize=True, database=None, deadline=None)
JUNK = [
    None,
    True,
    -1,
    0,
    1,
    2.5,
    3.0,
    1e30,
    2**40,
    2**100,
    "",
    "a",
    "ff",
    [],
    [0],
    [[]],
    {},
    {"$": "NaN"},
    {"$": 1},
]


@cache
def programs_of(profile):
    examples = [example.program for clause in CLAUSES.values() for example in clause.examples()]
    return [program for program in (*corpus(), *examples) if program["profile"] == profile]


def damaged(value, draw):
    """With one member, at any depth, dropped or replaced."""
    if not isinstance(value, dict | list) or not value or draw(st.integers(0, 4)) == 4:
        return draw(st.sampled_from(JUNK))
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 5)) == 5:
        del copy[key]
    else:
        copy[key] = damaged(value[key], draw)
    return copy


@pytest.mark.parametrize("profile", PROFILES)
@QUICK
@given(data=st.data())
def test_a_damaged_program_is_planned_or_refused(profile, data):
    program = data.draw(st.sampled_from(programs_of(profile)))
    steps = damaged(program["steps"], data.draw)
    if isinstance(steps, list) and all(isinstance(step, dict) for step in steps):
        with suppress(InvalidProgram):
            assert len(plan(program | {"steps": steps}).requests) == len(steps)


@pytest.mark.parametrize("profile", PROFILES)
@settings(QUICK, max_examples=100)
@given(data=st.data())
def test_junk_in_every_field_fails_a_clause(profile, data):
    planned = plan(data.draw(st.sampled_from(programs_of(profile))))
    junk = data.draw(st.sampled_from(["a", [[]], {"$": 1}, -2.5]))
    observations = [{each.condition.field.name: junk for each in step.expectations} for step in planned.steps]
    assert judge(planned, observations).violations or not planned.exercises


def test_a_bug_in_an_oracle_is_not_taken_for_an_invalid_program(monkeypatch):
    monkeypatch.setattr(TextureOracle, "_id_is_stable", lambda *_: {}["bug"])
    with pytest.raises(KeyError, match="bug"):
        plan(programs_of("texture")[-1])


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"op": "use", "texture": "b"}, "step 2: there is no texture 'b'"),
        ({"op": "use", "texture": "a", "reader": 2}, "step 2: reader: Input should be 0 or 1"),
        ({"op": "paint"}, "step 2: texture: Field required"),
        ({"op": "frame"}, "step 2: the cache profile has no such step"),
        ({"op": "usr"}, "step 2: unknown op 'usr'"),
    ],
)
def test_a_refusal_names_the_step_and_the_cause(step, cause):
    create = {"op": "create", "texture": "a", "source": {"width": 1, "height": 1}}
    with pytest.raises(InvalidProgram, match=cause):
        plan({"profile": "cache", "steps": [create, step]})


def test_a_whole_number_with_a_point_reaches_the_target_as_a_whole_number():
    create = {"op": "create", "texture": "a", "source": {"width": 3.0, "height": 1}}
    [request] = plan({"profile": "texture", "steps": [create]}).requests
    assert type(request["source"]["width"]) is int
