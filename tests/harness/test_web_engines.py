"""The browser's harness for `content` and `lifetime`, on the small real engines in web/."""

import re
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from conformance.judge import plan
from conformance.messages.errors import CannotJudge
from conformance.workers.session import Session
from conformance.workers.targets import Target
from tests.support import gpuconform

MODULES = Path(__file__).with_name("web")
BOTH_APIS = pytest.mark.parametrize("api", ["webgl", "webgpu"])
TEXTURE = {"op": "texture", "name": "a", "width": 3, "height": 2}
DRAW = {"op": "draw", "name": "a"}
UPDATE = {"op": "update", "name": "a", "data": 2}
DISPOSE = {"op": "dispose", "name": "a"}
COLLECT = {"op": "collect"}
CLOSE = {"op": "close"}
CYCLE = {"op": "repeat", "steps": [TEXTURE, DRAW, DISPOSE]}
BUFFERS = {
    "webgl": {"op": "buffer", "name": "a", "role": "index", "element": "uint16", "length": 5},
    "webgpu": {"op": "buffer", "name": "a", "role": "uniform", "element": "float32", "length": 8},
}


def copy_modules(directory, fault=""):
    shutil.copytree(MODULES, directory, dirs_exist_ok=True)
    (directory / "fault.txt").write_text(fault)


@contextmanager
def judging(directory, module):
    """Yields a function that gives the clauses which a program breaks."""
    copy_modules(directory)
    with closing(Session(Target(str(directory / module)), timeout=60)) as session:
        session.start()

        def broken(api, profile, *steps, fault=""):
            (directory / "fault.txt").write_text(fault)
            [binding] = [each for each in session.bindings if (each.profile, each.api) == (profile, api)]
            outcome = session.run(binding, plan({"profile": profile, "steps": list(steps)}))
            assert outcome.crash is None
            return set(outcome.judgement.violations)

        yield broken


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    with judging(tmp_path_factory.mktemp("engine"), "engine.js") as judge:
        yield judge


@pytest.fixture(scope="module")
def broken_by_cache(tmp_path_factory):
    with judging(tmp_path_factory.mktemp("cache"), "cache.js") as judge:
        yield judge


@BOTH_APIS
@pytest.mark.parametrize("source", ["array", "canvas", "bitmap", "image", "video-frame"])
def test_a_source_holds_its_texels_and_the_harness_does_not_keep_it(broken, api, source):
    steps = [TEXTURE | {"source": source}, DRAW, UPDATE, DRAW]
    assert broken(api, "content", *steps) == set()
    assert broken(api, "lifetime", *steps, DISPOSE, COLLECT, CLOSE, fault="logs the resource") == set()
    assert broken(api, "lifetime", *steps, DISPOSE, COLLECT, fault="keeps the source") == {"LIFE-4"}


@BOTH_APIS
@pytest.mark.parametrize(
    ("fault", "profile", "steps", "clause"),
    [
        ("uploads after the draw", "content", [TEXTURE, DRAW, UPDATE, DRAW], "CONT-3"),
        ("draws nothing", "content", [TEXTURE, DRAW], "CONT-13"),
        ("returns a forgery", "content", [TEXTURE, DRAW], "CONT-13"),
        ("hides an error", "content", [TEXTURE], "CONT-13"),
        ("errs in a step's only call", "content", [TEXTURE, UPDATE], "CONT-13"),
        ("leaves storage to the collector", "lifetime", [CYCLE], "LIFE-1"),
        ("leaves storage to the collector", "lifetime", [TEXTURE, DRAW, DISPOSE, COLLECT, CLOSE], "LIFE-2"),
        ("frees before the draw", "lifetime", [TEXTURE, DRAW], "LIFE-3"),
        ("keeps the resource", "lifetime", [TEXTURE, DRAW, DISPOSE, COLLECT], "LIFE-4"),
    ],
)
def test_a_fault_breaks_its_clause(broken, api, fault, profile, steps, clause):
    assert clause in broken(api, profile, *steps, fault=fault)
    assert broken(api, profile, *steps) == set()


@BOTH_APIS
def test_storage_may_be_freed_right_after_its_draw(broken, api):
    assert broken(api, "content", TEXTURE, DRAW, fault="frees after the draw") == set()


@BOTH_APIS
def test_storage_may_be_freed_when_the_gpu_is_done(broken, api):
    assert broken(api, "lifetime", CYCLE, TEXTURE, DRAW, CLOSE, fault="frees when the GPU is done") == set()


@BOTH_APIS
def test_a_buffer_is_read_from_where_it_is_bound(broken, api):
    assert broken(api, "content", BUFFERS[api], DRAW) == set()
    assert broken(api, "content", BUFFERS[api], DRAW, fault="binds at 0") == {"CONT-9"}


@pytest.mark.parametrize("resource", [TEXTURE, BUFFERS["webgpu"]])
def test_an_engine_gains_no_usage_from_the_harness(broken, resource):
    assert broken("webgpu", "content", resource, fault="copies without the usage") == {"CONT-13"}


def test_read_back_works_in_any_state_and_leaves_it(broken):
    assert broken("webgl", "content", TEXTURE, DRAW, UPDATE, DRAW, fault="leaves awkward state") == set()


def test_state_left_by_an_upload_shows_in_the_next_but_not_in_the_next_program(broken):
    flipped = [TEXTURE | {"name": "b", "flipY": True}, DRAW | {"name": "b"}]
    assert broken("webgl", "content", *flipped, TEXTURE, DRAW, fault="leaves flipY set") == {"CONT-1"}
    assert broken("webgl", "content", TEXTURE, DRAW, fault="leaves flipY set") == set()


def test_an_earlier_program_does_not_cover_for_a_forgotten_extension(broken):
    compressed = TEXTURE | {"format": "bc1-rgba-unorm", "width": 4, "height": 4}
    assert broken("webgl", "content", compressed, DRAW) == set()
    assert broken("webgl", "content", compressed, fault="forgets the extension") == {"CONT-13"}


def test_a_texture_that_its_own_sampler_leaves_incomplete_is_black(broken):
    assert broken("webgl", "content", TEXTURE, DRAW, fault="is incomplete") == {"CONT-1"}


@BOTH_APIS
def test_a_cache_target_whose_dispose_frees_nothing_fails(broken_by_cache, api):
    steps = [CYCLE, COLLECT, CLOSE]
    fault = "dispose frees nothing"
    assert broken_by_cache(api, "lifetime", *steps, fault=fault) == {"LIFE-1", "LIFE-2", "LIFE-4"}


def test_a_cache_target_earns_both_profiles(tmp_path):
    copy_modules(tmp_path)
    profiles = ["--profile", "content", "--profile", "lifetime"]
    result = gpuconform("certify", "cache.js", *profiles, cwd=tmp_path)
    assert result.returncode == 0, result.stdout
    assert "certified for content (covers 2D RGBA8 only), lifetime (covers 2D RGBA8 only)" in result.stdout


@pytest.mark.parametrize(
    ("kinds", "methods", "cause"),
    [
        ('["cubes"]', "update() {}", 'kinds has "cubes", which is no kind'),
        ('{webgl2: ["cube"]}', "update() {}", 'kinds has a list for "webgl2"'),
        ('["loss"]', "update() {}", 'has no restore(), which the kind "loss" needs'),
        ("[]", "", "has neither update() nor announce()"),
    ],
)
def test_a_wrong_declaration_is_a_clear_error(tmp_path, kinds, methods, cause):
    engine = f"{{create() {{}}, draw() {{}}, dispose() {{}}, close() {{}}, {methods}}}"
    (tmp_path / "mine.mjs").write_text(f"export const kinds = {kinds}, createWebGLEngine = () => ({engine});")
    with pytest.raises(CannotJudge, match=re.escape(cause)):
        Session(Target(str(tmp_path / "mine.mjs")), timeout=60).start()


def test_a_deleted_texture_that_chromium_still_names_as_bound_is_not_bound_again():
    array = TEXTURE | {"dimension": "array"}
    made = [array, TEXTURE | {"name": "b"}, array | {"name": "c"}]
    steps = [step for each in made for step in (each, DRAW | {"name": each["name"]})]
    steps += [DISPOSE | {"name": "b"}, DISPOSE | {"name": "c"}, DRAW]
    with closing(Session(Target("chromium"), timeout=60)) as session:
        session.start()
        [binding] = [each for each in session.bindings if (each.profile, each.api) == ("content", "webgl")]
        judgement = session.run(binding, plan({"profile": "content", "steps": steps})).judgement
    assert (judgement.violations, judgement.calls) == ({}, len(steps))
