"""The list of real regressions, its pages, and how a cause is known as one of them."""

import pytest
from pydantic import ValidationError

from conformance.files.report import Cause, Failure
from evidence.engines.matrix import filled
from evidence.regressions import page
from evidence.regressions.entries import Regression, Signature, regressions
from tests.support import ROOT

SIGNATURE = Signature(profile="content", clauses=["CONT-13"], when=("is.source=canvas",), says="VALUE")


def cause(clauses=("CONT-13",), source="canvas", actual="INVALID_VALUE"):
    steps = [
        {"op": "texture", "name": "a", "width": 1, "height": 1, "source": source},
        {"op": "draw", "name": "a"},
    ]
    failure = Failure.model_construct(program={"profile": "content", "steps": steps}, actual=actual)
    return Cause.model_construct(clauses=list(clauses), failure=failure)


def test_only_a_cause_of_its_own_counts():
    others = [cause(("CONT-5", "CONT-13")), cause(source="image"), cause(actual="INVALID_ENUM")]
    assert not SIGNATURE.is_among(others)
    assert SIGNATURE.is_among([*others, cause()])


@pytest.mark.parametrize("outcome", [{}, {"caught": "at once"}])
def test_an_entry_is_not_listed_as_caught_without_a_run(outcome):
    with pytest.raises(ValidationError, match="either caught by a signature"):
        Regression(
            report="a/b#1", target="three-webgl", faulty="1", fixed="2", summary="It fails.", **outcome
        )


def test_each_report_has_a_number_of_its_own():
    numbers = [each.number for each in regressions()]
    assert len(numbers) == len(set(numbers))


@pytest.mark.parametrize(("path", "part"), [(ROOT / "README.md", "score"), (page.PAGE, "listing")])
def test_a_page_is_as_the_list_makes_it(path, part):
    assert filled(path, part) == list(getattr(page, part)())
