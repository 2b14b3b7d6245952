"""The adapter kit in both languages, and engines that open their own context or device."""

import re
from contextlib import closing

import pytest

from conformance.judge import plan
from conformance.messages.errors import CannotJudge
from conformance.workers.session import Session
from conformance.workers.targets import Target
from tests.harness.test_web_engines import BOTH_APIS, CLOSE, COLLECT, DISPOSE, DRAW, TEXTURE, UPDATE, judging
from tests.support import ROOT

STARTER = (ROOT / "examples/draw.py").read_text()
PATCHES = [UPDATE | {"region": {"x": x, "y": x, "width": 1, "height": 1}, "data": 3 + x} for x in (0, 1)]
LOSS = [{"op": "lose"}, {"op": "restore"}]


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    with judging(tmp_path_factory.mktemp("own"), "own.js") as judge:
        yield judge


@BOTH_APIS
@pytest.mark.parametrize(
    ("fault", "profile", "steps", "clause"),
    [
        ("forgets the update", "content", [*LOSS, TEXTURE, *PATCHES, DRAW, *LOSS, DRAW], "CONT-10"),
        ("raises an error", "content", [TEXTURE, UPDATE], "CONT-13"),
        ("keeps replaced storage", "lifetime", [TEXTURE, UPDATE, DRAW, CLOSE], "LIFE-2"),
        # What the harness knows of the storage that is left must not keep the context alive.
        ("keeps replaced storage", "lifetime", [TEXTURE, UPDATE, DRAW, CLOSE | {"collect": True}], "LIFE-2"),
        ("keeps its engine", "lifetime", [TEXTURE, DRAW, CLOSE | {"collect": True}], "LIFE-8"),
        ("keeps the texture", "lifetime", [TEXTURE, *PATCHES, DRAW, DISPOSE, COLLECT], "LIFE-4"),
    ],
)
def test_an_engine_on_its_own_context_is_judged_like_any(broken, api, fault, profile, steps, clause):
    assert broken(api, profile, *steps) == set()
    assert broken(api, profile, *steps, fault=fault) == {clause}


def test_engines_that_leave_their_contexts_behind_do_not_use_them_all_up(broken):
    assert [broken("webgl", "content", TEXTURE, DRAW) for _ in range(20)] == [set()] * 20


def refusal(target):
    with pytest.raises(CannotJudge) as caught, closing(Session(Target(target), timeout=120)) as session:
        session.start()
    return str(caught.value)


def test_every_wrong_member_of_a_javascript_adapter_is_named_at_once(tmp_path):
    (tmp_path / "mine.mjs").write_text(
        'export const kinds = ["render-targets", "sampling-changes", "texture-copies"];'
        "const texture = {create() {}, updat() {}, draw() {}};"
        "export const createWebGLEngine = () => ({texture, destroy() {}});"
    )
    message = refusal(str(tmp_path / "mine.mjs"))
    causes = [
        "has destroy, which is none of",
        "has texture.updat, which is none of",
        "has no texture.dispose()",
        "has neither texture.update() nor texture.announce()",
        'has no target, which the kind "render-targets" needs',
        "has no close()",
        'has no texture.copy(), which the kind "texture-copies" needs',
        'has no texture.setSampling(), which the kind "sampling-changes" needs',
    ]
    assert [each for each in causes if each not in message] == []


@pytest.mark.parametrize(
    ("module", "cause"),
    [
        ("export const createWebGL2Engine = () => {};", "did you mean createWebGLEngine?"),
        ("export const createWebGLEngine = () => {};", "is undefined; return the adapter's object"),
    ],
)
def test_a_wrong_export_is_named(tmp_path, module, cause):
    (tmp_path / "mine.mjs").write_text(module)
    assert cause in refusal(str(tmp_path / "mine.mjs"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def update(", "def updates(", "`texture.updates`; did you mean `update`?"),
        ("def moderngl_engine", "def modernglEngine", "did you mean `moderngl_engine`?"),
        ("= ()", '= ["index-buffers"]', "no `buffer`, which the kind `index-buffers` needs"),
        ("= ()", '= ["texture-reads"]', "no `texture.read`, which the kind `texture-reads` needs"),
    ],
)
def test_a_wrong_member_of_a_python_adapter_is_named(tmp_path, old, new, cause):
    (tmp_path / "mine.py").write_text(STARTER.replace(old, new))
    assert cause in refusal(f"{tmp_path}/mine.py:Target")


def test_a_python_engine_that_takes_only_whole_textures_gets_every_change(tmp_path):
    (tmp_path / "mine.py").write_text(re.sub(r"write\(change.data.*", "write(change.whole)", STARTER))
    with closing(Session(Target(f"{tmp_path}/mine.py:Target"), timeout=120)) as session:
        session.start()
        steps = [TEXTURE, DRAW, *PATCHES, DRAW]
        for binding, ending in zip(session.bindings, ([], [DISPOSE, COLLECT]), strict=True):
            outcome = session.run(binding, plan({"profile": binding.profile, "steps": [*steps, *ending]}))
            assert (outcome.judgement.violations, outcome.judgement.calls) == ({}, 5 + len(ending))


def test_kinds_that_are_lacked_together_are_still_tested_apart(tmp_path):
    lacking = '= ["cube", "r8unorm"]\n    lacks = {"Cube + r8unorm": "cube maps are RGBA"}'
    (tmp_path / "mine.py").write_text(STARTER.replace("= ()", lacking))
    with closing(Session(Target(f"{tmp_path}/mine.py:Target"), timeout=120)) as session:
        session.start()
    content = session.bindings[0]
    assert content.lacks["cube+r8unorm"] == "cube maps are RGBA"
    has = content.offer.has
    assert (has("cube"), has("r8unorm"), has("cube", "r8unorm")) == (True, True, False)


@pytest.mark.parametrize(
    ("lacks", "clauses"), [({}, {"LIFE-2"}), ({"frees-on-close": "by its manual"}, set())]
)
def test_an_engine_may_leave_the_applications_resources_to_it(tmp_path, lacks, clauses):
    source = STARTER.replace("(*own.live, ", "(").replace("= ()", f"= ()\n    lacks = {lacks}")
    (tmp_path / "mine.py").write_text(source)
    with closing(Session(Target(f"{tmp_path}/mine.py:Target"), timeout=120)) as session:
        session.start()
        outcome = session.run(
            session.bindings[1], plan({"profile": "lifetime", "steps": [TEXTURE, DRAW, CLOSE]})
        )
    assert set(outcome.judgement.violations) == clauses
