"""Which clause each step of `content` and `lifetime` puts to the test, and what it expects."""

from dataclasses import replace

import pytest

from refmodel.core.expectations import EVERYTHING
from refmodel.core.steps import Lose, Restore, pattern
from refmodel.resources.content import ContentOracle
from refmodel.resources.lifetime import LifetimeOracle
from refmodel.resources.steps import (
    Close,
    Collect,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Repeat,
    Sampling,
    Update,
    UpdateArea,
    Write,
)
from tests.model.engines import planned, refusal

A, B = DefineTexture("a", 2, 1), DefineTexture("b", 1, 1)
BUFFER, TARGET = DefineBuffer("a", "vertex", "uint8", 4), DefineTarget("t", 2, 1)
DRAW, THROUGH, DISPOSE, LOSS = (
    DrawResource("a"),
    DrawResource("a", "t"),
    DisposeResource("a"),
    [Lose(), Restore()],
)
STEP = 1 / 255


def texture(**fields):
    return replace(A, **fields)


def stated(step):
    """Each expectation as its clause, its field, the name of its condition, and that condition's operands."""
    return [
        (clause, condition.field.name, type(condition).__name__, *[*vars(condition).values()][1:])
        for clause, condition, *_ in step.expectations
    ]


def content(*steps):
    return planned(ContentOracle(), *steps)[-1]


def lifetime(*steps):
    return planned(LifetimeOracle(), *steps)[-1]


def test_every_content_step_must_raise_no_error():
    oracle = ContentOracle()
    step = planned(oracle, texture(data=None), DRAW)[-1]
    assert (stated(step), step.clause, step.may_throw) == (
        [("CONT-13", "error", "Equals", None)],
        "CONT-13",
        False,
    )
    assert (step.request.op, oracle.needs) == ("draw", {"late-data"})


def test_a_draw_is_held_to_the_size_the_values_and_the_sampling():
    step = content(
        texture(sampling=Sampling("linear", "nearest", ("repeat", "mirrored-repeat", "repeat"))), DRAW
    )
    min_filters = ["nearest", "nearest-mipmap-nearest", "nearest-mipmap-linear"]
    assert stated(step)[1:] == [
        ("CONT-1", "sizes", "StartsWith", [(2, 1, 1)]),
        (
            "CONT-1",
            "values",
            "Fetches",
            0,
            (2, 1, 1),
            "float",
            [tuple(each / 255 for each in pattern(1, 8))],
            [STEP / 2] * 4,
        ),
        ("CONT-8", "filter", "Equals", "linear"),
        ("CONT-8", "leastLod", "Equals", None),
        ("CONT-8", "minFilter", "OneOf", min_filters),
        ("CONT-8", "wrap", "StartsWith", ("repeat", "mirrored-repeat")),
    ]
    assert [each.unless and each.unless.name for each in step.expectations] == [None] * 3 + [
        "bindsNoSampler"
    ] * 4
    for dimension, axes in (("array", 2), ("3d", 3), ("cube", 0)):
        assert len(stated(content(texture(width=1, dimension=dimension), DRAW))[-1][-1]) == axes


def test_smaller_levels_are_exact_if_supplied_and_bounded_if_generated():
    sizes = [(2, 1, 1), (1, 1, 1)]
    supplied = stated(content(texture(mipmaps="supplied"), DRAW))
    assert supplied[3:5] == [
        ("CONT-6", "sizes", "Equals", sizes),
        (
            "CONT-6",
            "values",
            "Fetches",
            1,
            (1, 1, 1),
            "float",
            [tuple(each / 255 for each in pattern(1001, 4))],
            [STEP / 2] * 4,
        ),
    ]
    # The first is owed only by an engine that has `level-0-filters`.
    assert supplied[5:9] == [
        ("CONT-8", "minFilter", "OneOf", ["nearest"]),
        ("CONT-8", "filter", "Equals", "nearest"),
        ("CONT-8", "leastLod", "Equals", None),
        ("CONT-8", "minFilter", "OneOf", ["nearest", "nearest-mipmap-nearest", "nearest-mipmap-linear"]),
    ]
    for dimension in ("2d", "3d"):
        assert stated(content(texture(mipmaps="generated", dimension=dimension), DRAW))[3:5] == [
            ("CONT-7", "sizes", "Equals", sizes),
            ("CONT-7", "values", "FollowsLevelZero", sizes, dimension == "3d", [3 * STEP] * 4),
        ]
    edited = content(texture(mipmaps="generated"), Update("a", UpdateArea(0, 0, 1, 1), announced=False), DRAW)
    assert "FollowsLevelZero" not in str(stated(edited))


@pytest.mark.parametrize(
    "steps",
    [
        [texture(source="image"), DRAW],
        [texture(premultiply=True), DRAW],
        [texture(width=4, height=4, format="bc1-rgba-unorm"), DRAW],
        [A, TARGET, THROUGH],
    ],
)
def test_a_converted_value_may_be_two_steps_off(steps):
    assert stated(content(*steps))[2][-1] == [2 * STEP] * 4


def test_a_buffer_is_held_to_its_bytes():
    assert stated(content(BUFFER, DRAW))[1:] == [("CONT-9", "buffers", "OneStartsWith", pattern(1, 4))]


@pytest.mark.parametrize(
    ("steps", "clauses"),
    [
        ([texture(format="r8unorm"), DRAW], {2, 8}),
        ([A, Update("a"), DRAW], {3, 8}),
        ([A, DRAW, Update("a", announced=False), DRAW], {11, 8}),
        *(
            ([texture(**{field: value}), DRAW], {4, 8})
            for field, value in (("source", "view"), ("flip_y", True), ("premultiply", True))
        ),
        ([texture(source="view"), DRAW, Update("a"), DRAW], {4, 8}),
        ([texture(data=None), Update("a"), DRAW], {4, 8}),
        ([texture(data=None), Update("a"), Update("a"), DRAW], {3, 8}),
        ([texture(name="b"), texture(source_of="b"), DRAW], {4, 8}),
        ([A, A, DRAW], {5, 8}),
        ([A, *LOSS, Update("a"), DRAW], {10}),
        ([texture(mipmaps="supplied"), *LOSS, DRAW], {10}),
        ([A, *LOSS, DRAW, DRAW], {11, 8}),
        ([texture(name="b", data=5), DrawResource("b"), A, DRAW], {11, 8}),
        ([texture(name="b", data=None), Update("b"), DrawResource("b"), A, DRAW], {1, 8}),
        ([B, DrawResource("b"), A, DRAW], {1, 8}),
        ([BUFFER, *LOSS, Write("a", 0, 1), DRAW], {10}),
        ([BUFFER, *LOSS, DISPOSE, BUFFER, DRAW], {9}),
        ([A, TARGET, THROUGH], {12}),
        ([A, TARGET, *LOSS, THROUGH], {10}),
        ([A, TARGET, THROUGH, DRAW], {1, 8}),
    ],
)
def test_a_wrong_draw_is_blamed_on_what_happened_last(steps, clauses):
    assert {each.clause for each in content(*steps).expectations[1:]} == {
        f"CONT-{number}" for number in clauses
    }


def test_textures_that_are_described_alike_are_one_subject():
    def subjects(*steps):
        return {each.subject for each in content(*steps).expectations[1:]}

    for mipmaps in ("supplied", "generated"):
        [subject] = subjects(texture(mipmaps=mipmaps), DRAW)
        assert (
            subjects(texture(name="b", data=9, mipmaps=mipmaps), DrawResource("b"))
            == {subject}
            != subjects(A, DRAW)
        )
    assert subjects(BUFFER, DRAW) != subjects(replace(BUFFER, name="b"), DrawResource("b"))


FREED, ERROR = ("LIFE-3", "freed", "Equals", False), ("LIFE-5", "error", "Equals", None)


def test_freed_storage_is_looked_at_before_an_error_and_either_ends_the_program():
    oracle = LifetimeOracle()
    made, drawn = planned(oracle, BUFFER, DRAW)
    assert (stated(made), stated(drawn), oracle.needs) == ([ERROR], [FREED, ERROR], {"vertex-buffers"})
    assert {each.subject for each in drawn.expectations} == {EVERYTHING}
    assert (drawn.clause, drawn.may_throw, drawn.request.op) == ("LIFE-5", True, "draw")


@pytest.mark.parametrize(
    ("cycle", "times", "warm_up"), [([A, DRAW, DISPOSE], 96, 64), ([*LOSS, A, DISPOSE], 6, 4)]
)
def test_a_cycle_must_stop_growing(cycle, times, warm_up):
    step = lifetime(Repeat(cycle))
    growth = [
        ("LIFE-1", field, "StopsGrowing", times, warm_up, 0, 0, False)
        for field in ("liveBytes", "liveObjects")
    ]
    assert stated(step)[:4] == [FREED, ERROR, *growth]
    assert type(step.expectations[3].condition.warm_up) is int
    assert (step.request.op, step.request.times) == ("repeat", times)
    assert [(each.op, getattr(each, "reads", None)) for each in step.request.steps] == [
        (each.op, None) for each in cycle
    ]


def test_nothing_is_retained_after_a_disposal_or_left_after_a_close():
    collected, closed = lifetime(A, DISPOSE, Collect()), lifetime(A, Close())
    assert (stated(collected), collected.request) == (
        [FREED, ERROR, ("LIFE-4", "retained", "Equals", [])],
        Collect(8),
    )
    assert stated(lifetime(A, Collect())) == [FREED, ERROR]
    assert stated(closed) == [
        ERROR,
        ("LIFE-2", "leftBytes", "Equals", 0),
        ("LIFE-2", "leftObjects", "Equals", 0),
    ]
    assert (collected.request.op, closed.request.op) == ("collect", "close")


def test_an_unchanged_texture_is_held_to_its_last_draw():
    step = lifetime(A, B, DRAW, DrawResource("b"), DRAW, DisposeResource("b"), DRAW)
    assert (stated(step)[2:], step.expectations[2].subject) == ([("LIFE-3", "values", "SameAsStep", 4)], "a")
    for steps in (
        [A, DRAW, Update("a")],
        [A, DRAW, *LOSS],
        [A, DRAW, DISPOSE, A],
        [texture(data=None), DRAW],
        [A, Update("a", announced=False), DRAW],
        [A, TARGET, THROUGH],
        [BUFFER, DRAW],
    ):
        assert stated(lifetime(*steps, DRAW)) == [FREED, ERROR]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([Close(), A], "nothing follows"),
        *(([Lose(), step], "restored first") for step in (Repeat([A, DISPOSE]), Collect(), Close())),
        *(([A, Repeat([DRAW] * count)], "1 to 8 steps") for count in (0, 9)),
        ([Repeat([A, DRAW])], "end as it began"),
        ([Repeat([Collect()])], "no such step"),
        *(([A, Repeat([DRAW] * count)], "") for count in (1, 8)),
    ],
)
def test_a_lifetime_program_is_refused_only_if_it_means_nothing(steps, cause):
    found = refusal(lambda: lifetime(*steps))
    assert cause in found if cause else found is None
