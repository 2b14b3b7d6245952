"""The programs that are drawn for a binding, and how they are joined."""

import re

import pytest

from conformance.files.spec import ENGINE_PROFILES, KINDS
from conformance.files.steps import spelt_out
from conformance.generate import DEFAULT_ROUNDS
from conformance.judge import plan
from conformance.judge.offers import Offer
from conformance.machines.drawing import fresh_programs, ladder_programs
from conformance.run.lives import lives_of
from refmodel.core.ladders import Reach
from refmodel.core.rows import Rows, bytes_of, data_of, rows_of
from tests.support import ROOT

DEPTH = (ROOT / "SPEC.md").read_text().partition("### Depth")[2].partition("\n## ")[0]
REACH = {name: int(top.replace(",", "")) for name, top in re.findall(r"\| `([\w-]+)` \| ([\d,]+) \|", DEPTH)}
PLAIN = Offer(frozenset(KINDS))
LIMITED = Offer(limits=frozenset({("side", 100), ("buffer-bytes", 5000), ("resources", 20), ("changes", 6)}))
TEXTURE, DRAW = {"op": "texture", "name": "a", "width": 2, "height": 1}, {"op": "draw", "name": "a"}
LOSS = [{"op": "lose"}, {"op": "restore"}]


def drawn(draw, profile, offer):
    return [plan(each) for round in range(DEFAULT_ROUNDS) for each in draw(profile, 5, round, offer)]


def episode(*steps):
    return plan({"profile": "content", "steps": list(steps)})


@pytest.mark.parametrize(
    ("profile", "offer", "beyond"),
    [
        ("picture", Offer(), {"cycle-sizes", "layers", "buffer-bytes"}),
        ("content", Offer(), {"cycle-sizes", "sprites"}),
        ("lifetime", Offer(), {"sprites"}),
        ("picture", PLAIN, {"cycle-sizes", "layers", "buffer-bytes", "index"}),
        ("content", PLAIN, {"cycle-sizes", "sprites", "layers", "buffer-bytes", "index"}),
        ("lifetime", PLAIN, {"sprites", "layers", "buffer-bytes", "index"}),
    ],
)
def test_a_default_run_climbs_every_ladder_of_the_specification(profile, offer, beyond):
    reach = Reach()
    for each in drawn(ladder_programs, profile, offer):
        assert offer.has(*each.needs)
        for ladder, rung in each.reach.items():
            reach.climb(ladder, rung)
    assert len(REACH) == 13
    assert {ladder for ladder, top in REACH.items() if reach.get(ladder, 0) < top} == beyond


@pytest.mark.parametrize("profile", ENGINE_PROFILES)
def test_every_fresh_program_fits_a_binding_with_no_kinds(profile):
    assert all(PLAIN.has(*each.needs) for each in drawn(fresh_programs, profile, PLAIN))


def test_the_ladders_are_climbed_as_far_as_the_limits():
    able = [each for each in drawn(ladder_programs, "content", LIMITED) if LIMITED.allows(each.reach)]
    tops = {ladder: max(each.reach.get(ladder, 0) for each in able) for ladder, _ in LIMITED.limits}
    assert tops == dict(LIMITED.limits)


def test_episodes_keep_their_own_names_outlive_the_next_and_share_a_loss():
    [life] = lives_of([episode(TEXTURE, DRAW, DRAW, *LOSS, DRAW)] * 2, Offer())
    steps = [f"{step['op']} {step.get('name', '')}".strip() for step in life.plan.program["steps"]]
    assert steps == [
        *("texture a.0", "draw a.0", "texture a.1", "draw a.1", "draw a.0", "draw a.1"),
        *("lose", "restore", "draw a.0", "draw a.1"),
    ]
    assert life.observations_by_episode(range(10)) == [[0, 1, 4, 6, 7, 8], [2, 3, 5, 6, 7, 9]]


def test_no_frame_comes_between_a_loss_and_what_an_episode_did_just_before_it():
    [life] = lives_of([episode(TEXTURE, DRAW, {"op": "dispose", "name": "a"}, *LOSS)] * 2, Offer())
    assert [step["op"] for step in life.plan.program["steps"]][3:7] == ["draw", "dispose", "dispose", "lose"]


def test_a_life_keeps_within_the_limits_and_what_is_lacked_together():
    few = Offer(limits=frozenset({("resources", 2)}))
    assert [len(each.episodes) for each in lives_of([episode(TEXTURE, DRAW)] * 3, few)] == [2, 1]
    pair = [episode(TEXTURE | {"format": "r8unorm"}), episode(TEXTURE | {"source": "view"})]
    assert len(list(lives_of(pair, Offer()))) == 1
    assert len(list(lives_of(pair, Offer(frozenset({"r8unorm+views"}))))) == 2


def test_large_data_is_its_distinct_rows():
    rows = [bytes([index % 3]) * 1024 for index in range(100)]
    data = data_of(rows)
    assert data == Rows(rows[:3], [index % 3 for index in range(100)])
    assert (rows_of(data, 1024), bytes_of(data)) == (rows, b"".join(rows))
    assert data_of(rows[:64]) == b"".join(rows[:64])


def test_a_command_gets_large_data_spelt_out():
    [request] = episode(TEXTURE | {"width": 300, "height": 200}).requests
    assert len(str(request)) < 30_000
    [level] = spelt_out(request)["data"]
    assert len(bytes.fromhex(level)) == 300 * 200 * 4
