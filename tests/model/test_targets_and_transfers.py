"""What the model makes of further targets, copies, read-back, drawing while lost and the host."""

from dataclasses import replace

import pytest

from refmodel.core.steps import Lose, Restore
from refmodel.resources.content import ContentOracle
from refmodel.resources.lifetime import LifetimeOracle
from refmodel.resources.steps import (
    Close,
    Copy,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DrawResource,
    ReadBack,
    Repeat,
    Update,
    UpdateArea,
)
from tests.model.engines import Seen, floats, planned, refusal

A, B = DefineTexture("a", 1, 1), DefineTexture("b", 2, 1, data=2)
TARGET, OTHER = DefineTarget("t", 1, 1), DefineTarget("u", 1, 1)
DRAW, THROUGH = DrawResource("a"), DrawResource("a", "t")
FILLED = [A, TARGET, THROUGH]
COPY = Copy("b", "a", x=1)


def clauses(step):
    return {each.clause for each in step.expectations}


@pytest.mark.parametrize(
    ("steps", "clause", "kinds"),
    [
        ([A, replace(TARGET, format="rgba16float"), THROUGH], "CONT-14", {"render-targets", "float-targets"}),
        ([A, replace(TARGET, depth=True), THROUGH], "CONT-14", {"render-targets", "depth-targets"}),
        ([A, replace(TARGET, samples=4), THROUGH], "CONT-14", {"render-targets", "multisampled-targets"}),
        ([A, B, COPY, DrawResource("b")], "CONT-15", {"texture-copies"}),
        ([*FILLED, OTHER, Copy("u", "t"), DrawResource("u")], "CONT-15", {"render-targets", "target-copies"}),
        ([A, ReadBack("a")], "CONT-16", {"texture-reads"}),
        ([*FILLED, ReadBack("t")], "CONT-16", {"render-targets", "target-reads"}),
        (
            [DefineBuffer("a", "storage", "uint32", 1), ReadBack("a")],
            "CONT-16",
            {"storage-buffers", "buffer-reads"},
        ),
        ([A, Lose(), DRAW], "CONT-17", {"loss", "drawing-while-lost"}),
    ],
)
def test_a_step_has_its_clause_and_needs_its_kinds(steps, clause, kinds):
    oracle = ContentOracle()
    assert clauses(planned(oracle, *steps)[-1]) - {"CONT-8", "CONT-13"} == {clause}
    assert oracle.needs == kinds


def texels(*textures):
    data = b"".join(planned(ContentOracle(), each)[0].request.data[0] for each in textures)
    return [byte / 255 for byte in data]


def accepts(steps, values):
    draw = planned(ContentOracle(), *steps, DrawResource("b"))[-1]
    [fetches] = [each.condition for each in draw.expectations if each.condition.field.name == "values"]
    return fetches.check(Seen(values=[floats(*values)])) is None


def test_a_copy_has_what_its_source_held_then_and_changes_nothing_else():
    steps, own = [A, B, COPY, Update("a", data=7)], texels(B)
    assert accepts(steps, own[:4] + texels(A))
    assert not accepts(steps, own)
    assert not accepts(steps, texels(A, A))
    assert not accepts(steps, own[:4] + texels(replace(A, data=7)))


def test_only_the_copied_texels_are_open_after_a_loss():
    steps = [A, B, COPY, Lose(), Restore()]
    assert accepts(steps, texels(B)[:4] + [0] * 4)
    assert not accepts(steps, [0] * 4 + texels(A))


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([A, Copy("a", "a")], "into itself"),
        ([A, B, Lose(), COPY], "restored first"),
        ([A, Lose(), ReadBack("a")], "restored first"),
        ([TARGET, ReadBack("t")], "nothing has been drawn"),
        ([*FILLED, Lose(), Restore(), ReadBack("t")], "nothing has been drawn"),
        ([replace(A, format="r8unorm"), ReadBack("a")], "only a plain texture"),
        ([TARGET, replace(TARGET, depth=True)], "only the size"),
        ([*FILLED, replace(OTHER, width=2), Copy("u", "t")], "sizes differ"),
        ([*FILLED, replace(OTHER, format="rgba16float"), Copy("u", "t")], "formats differ"),
        ([*FILLED, replace(OTHER, samples=4), Copy("u", "t")], "multisampled"),
        ([*FILLED, OTHER, Copy("u", "t", UpdateArea(0, 0, 1, 1))], "copied whole"),
    ],
)
def test_a_program_that_means_nothing_is_refused(steps, cause):
    assert cause in refusal(lambda: planned(ContentOracle(), *steps))


@pytest.mark.parametrize(
    ("amounts", "grows"),
    [
        ([9, 9, 9], False),
        ([9, 90, 90], False),
        ([9, 9, 90], False),
        ([9, 12, 90], False),
        ([9, 13, 17], True),
    ],
)
def test_a_fixed_remainder_of_objects_is_told_from_one_that_grows(amounts, grows):
    cycle = planned(LifetimeOracle(), A, Repeat([DRAW]))[-1]
    [settles] = [each.condition for each in cycle.expectations if each.clause == "LIFE-6"]
    assert bool(settles.check(Seen(otherObjects=amounts))) == grows


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (Repeat([DRAW]), {"LIFE-6", "LIFE-7"}),
        (Repeat([DRAW], brief=True), set()),
        (Repeat([Lose(), Restore(), DRAW]), set()),
        (Close(), set()),
        (Close(collect=True), {"LIFE-8"}),
    ],
)
def test_the_host_is_judged_in_a_whole_cycle_and_at_a_close_that_collects(last, expected):
    assert clauses(planned(LifetimeOracle(), A, last)[-1]) & {"LIFE-6", "LIFE-7", "LIFE-8"} == expected
