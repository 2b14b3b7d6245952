"""CACHE-13 holds no unannounced edit against a backend that restores at once."""

from contextlib import closing

import pytest

from conformance.files.steps import encode_program
from conformance.judge import plan
from conformance.workers.session import Session
from evidence.faults.variants import RIGHT_VARIANTS
from refmodel.core.steps import Area, Create, Lose, Mark, Paint, SetFields, Source, Use

BLACK, WHITE = (0, 0, 0, 255), (255, 255, 255, 255)


@pytest.mark.parametrize(
    "variant", [each for each in RIGHT_VARIANTS if "restoring" in each.module], ids=lambda each: each.language
)
def test_it_lacks_what_was_edited_after_the_loss_and_passes(variant, tmp_path):
    steps = [Create("a", Source(2, 1, BLACK)), Use("a"), Lose(), Paint("a", data=WHITE), Use("a")]
    steps += [SetFields("a", {"wrap": "repeat"}), Lose(), SetFields("a", {"wrap": None}), Use("a")]
    steps += [Mark("a", Area(0, 0, 1, 1), BLACK), Use("a")]
    planned = plan(encode_program("cache", steps))
    with closing(Session(variant.build(tmp_path), 60)) as session:
        session.start()
        bindings = [binding for binding in session.bindings if binding.can_run(planned)]
        assert bindings
        for binding in bindings:
            [seen] = session.observe([(binding, planned.requests)])
            assert (seen[4]["texels"], seen[8]["wrap"]) == (["000000ff" * 2], ["repeat", "repeat"])
            assert session.judged(binding, planned, seen).judgement.violations == {}
