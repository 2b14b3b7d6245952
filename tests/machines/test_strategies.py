import subprocess
import sys

import pytest
from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st

from conformance import strategies
from conformance.files.spec import PROFILES
from conformance.files.steps import decode_step
from refmodel import InvalidSource, Texture, TextureSource, World, count_call
from refmodel.calls.refusals import refusal
from tests.support import ROOT

QUICK = settings(
    max_examples=60, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize("name", strategies.ENTRY_POINTS)
@settings(QUICK, max_examples=20)
@given(data=st.data())
def test_valid_calls_are_accepted_and_refused_ones_are_not(name, data):
    valid, refused = (data.draw(strategies.calls(name, validity=kind)) for kind in ("valid", "refused"))
    assert valid["call"] == refused["call"] == name
    assert refusal(decode_step(valid)) is None
    assert count_call(valid).allowed is not None
    assert refusal(decode_step(refused)) is not None


@QUICK
@given(strategies.calls(validity=("valid", "refused", "malformed")))
def test_the_model_admits_its_own_count(call):
    count = count_call(call)
    assert count.admits(count.bytes)
    assert not count.admits(-1)


@QUICK
@given(strategies.calls(images=False), strategies.upload_sources())
def test_images_can_be_left_out(call, source):
    assert count_call(call).clause != "BYTE-9"
    upload = {"call": "texImage2D", "args": ["TEXTURE_2D", 0, "RGBA", 1, 1, 0, "RGBA", "FLOAT", source]}
    assert (count_call(upload).clause == "BYTE-9") == ("length" not in source)


def test_a_wrong_counter_is_shrunk_to_a_small_call():
    def counts_the_whole_view(call):
        return not count_call(call).admits(call["args"][2]["length"])

    call = find(strategies.calls("bufferSubData"), counts_the_whole_view, settings=QUICK)
    assert call["args"][2]["length"] <= 2


@QUICK
@given(strategies.texture_sources(), strategies.texture_sources(valid=False), st.data())
def test_sources_and_regions_are_what_they_claim(valid, invalid, data):
    texture = Texture(valid, World())
    region = data.draw(strategies.regions(texture.width, texture.height))
    texture.mark_dirty(region)
    assert texture.get_dirty_region(texture.version - 1) == region
    assert isinstance(invalid, TextureSource)
    with pytest.raises(InvalidSource):
        texture.source = invalid


@pytest.mark.parametrize("profile", PROFILES)
@settings(QUICK, max_examples=10)
@given(data=st.data())
def test_a_target_that_observes_nothing_is_not_allowed(profile, data):
    program = data.draw(strategies.programs(profile))
    with pytest.raises(AssertionError, match="none was reported"):
        strategies.assert_allowed(program, [{} for _ in strategies.steps_of(program)])


def test_right_observations_are_allowed():
    program = {"profile": "counters", "api": "webgl", "steps": [{"op": "other", "what": "copy"}]}
    strategies.assert_allowed(
        program, [{"calls": 0, "bytes": 0, "buffer": 0, "texture": 0, "counters": [0] * 4}]
    )


def test_an_unknown_entry_point_is_named():
    with pytest.raises(ValueError, match="unknown entry point 'texImage'"):
        strategies.calls("texImage")


def test_a_seed_gives_the_same_programs_whatever_is_imported(tmp_path):
    (tmp_path / "constants.py").write_text(f"VALUES = [77, 123456], {list(range(100, 255))}")
    script = "from conformance.run.schedule import *; print(digest_of(Schedule(('texture', 'frame'), {}, 1)))"
    digests = [
        subprocess.check_output([sys.executable, "-c", prefix + script.format(seed)], cwd=tmp_path)
        for prefix, seed in (("", 1), ("import constants; ", 1), ("", 2))
    ]
    assert digests[0] == digests[1] != digests[2]


def test_a_wrong_count_is_shown_with_its_call_in_words():
    call = {"call": "bufferSubData", "args": [0x8892, 0, {"$": "Float32Array", "length": 2}, 1]}
    strategies.assert_counted(call, lambda target, start, data, offset: data[offset:].nbytes)
    with pytest.raises(AssertionError) as failure:
        strategies.assert_counted(call, lambda target, start, data, offset: data.nbytes)
    assert f"AssertionError: {failure.value}\n" in (ROOT / "docs/property-testing.md").read_text()


@QUICK
@given(strategies.calls(validity=("valid", "refused", "malformed")))
def test_every_call_has_real_arguments_and_can_be_shown(call):
    with pytest.raises(AssertionError, match=rf"^{call['call']}\(") as failure:
        strategies.assert_counted(call, lambda *_: -1)
    assert "'$'" not in str(failure.value) + repr(strategies.arguments_of(call))
