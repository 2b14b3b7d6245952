"""A cause's title says what goes wrong and when, and no two of a target are the same."""

import json

import pytest

from conformance.files.known_failures import read_entries
from conformance.files.report import Cause, Failure
from conformance.reports.titles import title, titles
from evidence.engines.runs import ENGINES, KNOWN_FAILURES

TEXTURE = {"op": "texture", "name": "a", "width": 2, "height": 1}
DRAW, LOSE, RESTORE = {"op": "draw", "name": "a"}, {"op": "lose"}, {"op": "restore"}
PATCH = {"op": "update", "name": "a", "region": {"x": 0, "y": 0, "width": 1, "height": 1}}


def failure(field, steps, profile="content", actual="wrong", api="webgl"):
    program = {"profile": profile, "steps": steps}
    return Failure.model_construct(api=api, program=program, field=field, actual=actual)


@pytest.mark.parametrize(
    ("field", "steps", "words"),
    [
        (
            "values",
            [TEXTURE, DRAW, LOSE, PATCH, RESTORE, DRAW],
            "the wrong data is drawn for a texture after a partial update while the context is lost",
        ),
        (
            "error",
            [TEXTURE | {"format": "r8unorm", "dimension": "cube"}, PATCH],
            "an error is raised when a part of an r8unorm cube texture is updated",
        ),
        (
            "error",
            [TEXTURE | {"source": "canvas"}, DRAW, TEXTURE | {"source": "canvas", "width": 4}, DRAW],
            "an error is raised when a texture from a canvas is drawn after a change of size",
        ),
        (
            "liveBytes",
            [{"op": "repeat", "steps": [TEXTURE | {"op": "target"}, {"op": "dispose", "name": "a"}]}],
            "what was given up is not freed in repeated cycles of a render target",
        ),
        ("values", [7, {"op": []}], "the wrong data is drawn for an empty scene"),
    ],
)
def test_a_title_says_what_goes_wrong_and_when(field, steps, words):
    assert title(failure(field, steps)) == words


def test_only_a_detail_that_differs_is_added():
    failures = [failure("error", [TEXTURE], actual=each) for each in ("no room", "no way", "no way")]
    causes = [Cause.model_construct(clauses=["CONT-13"], failure=each) for each in failures]
    details = [each.partition(" (")[2] for each in titles(causes)]
    assert details == ["no room)", "no way; case 2)", "no way; case 3)"]


def test_the_known_failures_of_real_engines_need_no_number_to_tell_most_apart():
    every = []
    for path in (each for each in KNOWN_FAILURES.iterdir() if each.stem in ENGINES):
        causes = [
            Cause.model_construct(
                clauses=[entry.clause], failure=failure(entry.covers[0].field, **json.loads(entry.reproducer))
            )
            for entry in read_entries(path)
            if entry.covers
        ]
        own = titles(causes)
        assert len(set(own)) == len(own)
        every += own
    assert sum("case " in each for each in every) < len(every) / 10
