"""The Python harness on engines that call GL themselves, open their own context, or return nothing."""

from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from conformance.judge import plan
from conformance.messages.errors import CannotJudge
from conformance.workers.session import Session
from conformance.workers.targets import Target

ENGINES = Path(__file__).with_name("opengl_engines.py")
SAMPLING = {"filter": "linear", "minFilter": "nearest", "wrap": ["repeat"] * 3}
TEXTURE = {"op": "texture", "name": "a", "width": 3, "height": 2, "sampling": SAMPLING}
DRAW, DISPOSE, CLOSE = {"op": "draw", "name": "a"}, {"op": "dispose", "name": "a"}, {"op": "close"}
UPDATE = {"op": "update", "name": "a", "data": 2}
CYCLE = {"op": "repeat", "steps": [TEXTURE, DRAW, DISPOSE]}


@pytest.fixture
def start():
    def start(fault="", binding="", target="OwnTarget"):
        environment = {"FAULT": fault, "BINDING": binding}
        session = stack.enter_context(
            closing(Session(Target(f"{ENGINES}:{target}", environment=environment), 60))
        )
        session.start()
        return session

    with ExitStack() as stack:
        yield start


def run(session, profile, *steps):
    """The clauses that failed, and the observations."""
    binding = next(each for each in session.bindings if each.profile == profile)
    planned = plan({"profile": profile, "steps": list(steps)})
    [seen] = session.observe([(binding, planned.requests)])
    return set(session.judged(binding, planned, seen).judgement.violations), seen


def buffer(role):
    return {"op": "buffer", "name": "a", "role": role, "element": "uint32", "length": 8}


def test_the_handshake_names_the_driver_and_says_why_there_is_no_loss(start):
    binding = start().bindings[0]
    assert (binding.api, "Compatibility Profile" in binding.driver) == ("opengl", True)
    assert "the engine opened" in binding.lacks["loss"]


def test_an_engine_must_leave_its_context_current(start):
    with pytest.raises(CannotJudge, match="must leave the engine's GL context current"):
        start("leaves no context current")


@pytest.mark.parametrize("binding", ["symbol", "address"])
def test_a_right_engine_passes_however_it_finds_its_functions(start, binding):
    session = start(binding=binding)
    assert run(session, "content", TEXTURE, DRAW, UPDATE, DRAW)[0] == set()
    for role in ("vertex", "index", "uniform"):
        write = {"op": "write", "name": "a", "offset": 3, "length": 2, "data": 2}
        failed, seen = run(session, "content", buffer(role), write, DRAW)
        assert (failed, [len(each) for each in seen[2]["buffers"]]) == (set(), [2 * 32])
    failed, seen = run(session, "lifetime", CYCLE, TEXTURE, DRAW, CLOSE)
    assert (failed, set(seen[0]["liveBytes"])) == (set(), {512 + 4})


@pytest.mark.parametrize(
    ("fault", "failed"),
    [
        ("deletes nothing", {"LIFE-1"}),
        ("keeps its context", {"LIFE-2"}),
        ("shares with a context that it keeps", {"LIFE-2"}),
    ],
)
def test_storage_lives_until_it_is_deleted_or_its_last_context_is_destroyed(start, fault, failed):
    assert run(start(fault), "lifetime", CYCLE, CLOSE)[0] == failed


@pytest.mark.parametrize(
    ("target", "fault", "failed"),
    [
        ("OwnTarget", "uploads too late", {"CONT-3"}),
        ("OwnTarget", "leaves an error", {"CONT-13"}),
        ("ModernglTarget", "", set()),
        ("ModernglTarget", "uploads nothing", {"CONT-3"}),
    ],
)
def test_a_draw_is_read_as_the_driver_had_it(start, target, fault, failed):
    session = start(fault, target=target)
    assert run(session, "content", TEXTURE, UPDATE, DRAW)[0] - {"CONT-8"} == failed


@pytest.mark.parametrize(
    ("target", "fault", "resource", "freed"),
    [
        ("OwnTarget", "deletes before binding", TEXTURE, True),
        ("OwnTarget", "deletes after binding", TEXTURE, True),
        ("OwnTarget", "deletes after binding", buffer("uniform"), True),
        ("OwnTarget", "deletes after drawing", TEXTURE, False),
        ("ModernglTarget", "deletes after binding", TEXTURE, True),
    ],
)
def test_a_draw_with_freed_storage_is_seen(start, target, fault, resource, freed):
    seen = run(start(fault, target=target), "lifetime", resource, DRAW)[1][1]
    assert (seen["freed"], "error" in seen) == (freed, freed)
