"""The Python harness for content and lifetime, on small real engines that are right, wrong or evasive."""

from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

from conformance.files.spec import CLAUSES, kinds_for
from conformance.judge import plan
from conformance.messages.errors import CannotJudge
from conformance.workers.session import Session
from conformance.workers.targets import Target

ENGINES = Path(__file__).with_name("python_engines.py")
TEXTURE = {"op": "texture", "name": "a", "width": 3, "height": 2}
DRAW, DISPOSE = {"op": "draw", "name": "a"}, {"op": "dispose", "name": "a"}
UPDATE = {"op": "update", "name": "a", "data": 2}
COLLECT, CLOSE = {"op": "collect"}, {"op": "close"}
CYCLE = {"op": "repeat", "steps": [TEXTURE, DRAW, DISPOSE]}
BRIDGED = {
    "rgba8unorm-srgb",
    "sampling-changes",
    "generated-mips",
    "shared-sources",
    "late-data",
    "redefinition",
}


@pytest.fixture
def start():
    def start(target, fault="", file=ENGINES):
        session = stack.enter_context(
            closing(Session(Target(f"{file}:{target}", environment={"FAULT": fault}), 60))
        )
        session.start()
        return session

    with ExitStack() as stack:
        yield start


def binding_of(session, profile):
    return next(each for each in session.bindings if each.profile == profile)


def run(session, profile, *steps):
    """The clauses that failed, and the observations."""
    binding, planned = binding_of(session, profile), plan({"profile": profile, "steps": list(steps)})
    assert binding.can_run(planned)
    [seen] = session.observe([(binding, planned.requests)])
    return set(session.judged(binding, planned, seen).judgement.violations), seen


def failed_examples(session, *profiles):
    failed, ran = set(), 0
    for clause in CLAUSES.values():
        for example in clause.examples() if clause.profile in profiles else ():
            if binding_of(session, clause.profile).can_run(plan(example.program)):
                failed |= run(session, clause.profile, *example.program["steps"])[0]
                ran += 1
    assert ran >= 4
    return failed


@pytest.mark.parametrize(
    ("fault", "failed"),
    [("", set()), ("frees nothing", {"LIFE-1", "LIFE-2"}), ("keeps the data", {"LIFE-4"})],
)
def test_a_target_with_only_the_cache_members_is_an_engine(start, fault, failed):
    session = start("CacheTarget", fault)
    assert {*kinds_for("content")} - binding_of(session, "content").lacks.keys() == BRIDGED | {"loss"}
    assert failed_examples(session, "content", "lifetime") == failed


@pytest.mark.parametrize(
    ("target", "fault", "failed"),
    [
        ("RawGlTarget", "", set()),
        ("RawGlTarget", "frees nothing", {"LIFE-1", "LIFE-2"}),
        ("RawGlTarget", "keeps the resource", {"LIFE-4"}),
        ("RawGlTarget", "keeps a slice", {"LIFE-4"}),
        ("DrawingTarget", "", set()),
    ],
)
def test_lifetime_is_seen_from_beneath(start, target, fault, failed):
    session = start(target, fault)
    assert run(session, "lifetime", CYCLE, COLLECT, TEXTURE, DRAW, CLOSE)[0] == failed


def test_the_objects_of_the_harness_are_not_the_engines(start):
    steps = TEXTURE, DRAW, {"op": "repeat", "steps": [DRAW]}
    seen = run(start("RawGlTarget"), "lifetime", *steps)[1][-1]
    assert (set(seen["liveBytes"]), set(seen["liveObjects"])) == ({3 * 2 * 4 + 4}, {2})


def test_a_description_does_not_keep_the_texture_that_it_shares_with(start):
    sharer = {**TEXTURE, "name": "b", "sourceOf": "a"}
    assert run(start("RawGlTarget"), "lifetime", TEXTURE, sharer, DISPOSE, COLLECT)[1][-1]["retained"] == []


def test_what_the_collector_frees_has_leaked(start):
    session = start("DrawingTarget", "leaves it to the collector")
    steps = TEXTURE, DRAW, DISPOSE, COLLECT, CLOSE
    failed, seen = run(session, "lifetime", *steps)
    assert (failed, seen[-1]) == ({"LIFE-2"}, {"leftBytes": 3 * 2 * 4 + 4, "leftObjects": 2, "leaked": ANY})
    assert run(session, "lifetime", CYCLE)[0] == {"LIFE-1"}


def test_no_context_is_current_while_it_is_lost(start):
    session, lose = start("RawGlTarget"), {"op": "lose"}
    failed, seen = run(session, "lifetime", TEXTURE, DRAW, lose, {"op": "restore"}, DRAW, CLOSE)
    assert (failed, seen[2]) == (set(), {})


def test_the_read_back_works_in_any_state_and_leaves_it_as_it_was(start):
    session = start("RawGlTarget", "checks its state")
    seen = run(session, "content", TEXTURE, DRAW, DRAW)[1]
    assert seen[1:] == run(start("RawGlTarget"), "content", TEXTURE, DRAW, DRAW)[1][1:]


def test_a_texture_that_its_own_filter_makes_incomplete_reads_as_black(start):
    failed, seen = run(start("RawGlTarget", "is incomplete"), "content", TEXTURE, DRAW)
    assert "CONT-1" in failed
    texels = np.frombuffer(bytes.fromhex(seen[1]["values"][0]), np.float32).reshape(6, 4)
    assert not texels[:, :3].any()


@pytest.mark.parametrize(
    ("target", "fault", "words", "freed"),
    [
        ("RawGlTarget", "binds nothing", "no draw was heard", False),
        ("RawGlTarget", "returns nothing", "no draw was heard", False),
        ("RawGlTarget", "frees at once", "was freed", True),
        ("DrawingTarget", "submits nothing", "no draw was heard", False),
        ("DrawingTarget", "destroys before submitting", "destroyed", True),
    ],
)
def test_a_draw_with_nothing_to_read_is_an_error(start, target, fault, words, freed):
    failed, seen = run(start(target, fault), "lifetime", TEXTURE, DRAW)
    assert failed
    assert words in seen[1]["error"]
    assert seen[1]["freed"] is freed


def test_storage_that_is_made_unheard_is_counted_while_it_is_held(start):
    failed, seen = run(
        start("RawGlTarget", "allocates unseen"), "lifetime", TEXTURE, DRAW, {"op": "repeat", "steps": [DRAW]}
    )
    assert (failed, seen[-1]["liveObjects"][-1]) == (set(), 2)


@pytest.mark.parametrize(
    ("fault", "failed"), [("uploads too late", {"CONT-1"}), ("destroys after submitting", set())]
)
def test_a_draw_is_read_as_it_was_submitted(start, fault, failed):
    assert run(start("DrawingTarget", fault), "content", TEXTURE, DRAW)[0] == failed


def test_a_watched_buffer_is_read_from_where_it_is_bound(start):
    session = start("DrawingTarget")
    for role in ("vertex", "index", "uniform"):
        buffer = {"op": "buffer", "name": "a", "role": role, "element": "uint32", "length": 8}
        write = {"op": "write", "name": "a", "offset": 3, "length": 2, "data": 2}
        failed, seen = run(session, "content", buffer, write, DRAW)
        assert (failed, [len(each) for each in seen[2]["buffers"]]) == (set(), [2 * 32])


@pytest.mark.parametrize("target", ["RawGlTarget", "DrawingTarget"])
def test_an_error_of_the_api_is_blamed_on_its_step(start, target):
    seen = run(start(target, "leaves an error"), "content", TEXTURE, UPDATE, DRAW)[1]
    assert ["error" in each for each in seen] == [False, True, False]


def start_subclass(start, folder, base, members):
    file = folder / "target.py"
    file.write_text(f"{ENGINES.read_text()}\n\nclass Target({base}):\n    {members}\n")
    return start("Target", file=file)


def test_the_handshake_gives_the_reason_for_each_kind_that_is_left_out(start, tmp_path):
    members = "kinds = [' Cube', 'canvas']; lacks = {'3d': 'too deep', 'prepare-texture': 'never'}"
    lacks = binding_of(start_subclass(start, tmp_path, "RawGlTarget", members), "lifetime").lacks
    assert {*kinds_for("content")} - lacks.keys() == {"cube"}
    assert (lacks["3d"], lacks["canvas"]) == ("too deep", "Python's GPU libraries take no image-like sources")


def test_a_cache_target_without_loss_recovery_has_no_loss(start, tmp_path):
    session = start_subclass(start, tmp_path, "CacheTarget", "lacks = {'loss-recovery': 'one context'}")
    assert binding_of(session, "content").lacks["loss"] == "one context"


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ("kinds = ['cubes']", "unknown kind 'cubes'; did you mean cube"),
        ("kinds = 'cube'", "must be a list"),
        ("kinds = {'modengl': []}", "did you mean moderngl"),
        ("kinds = ['redefinition']", "no `redefine`, which the kind `redefinition` needs"),
        ("moderngl_engine = lambda self, ctx: object()", "no `update` or `announce`"),
    ],
)
def test_a_wrong_declaration_is_a_clear_error(start, tmp_path, members, words):
    with pytest.raises(CannotJudge, match=words):
        start_subclass(start, tmp_path, "RawGlTarget", members)
