"""What lets a short program reach a large size or age."""

import pytest

from refmodel.core.conditions.texels import difference
from refmodel.core.steps import DrawFrame, InvalidProgram, MakeScene, MaterialOutline, MeshOutline
from refmodel.frames.scene import draw
from refmodel.frames.scene_builder import SceneBuilder
from refmodel.profiles import oracle_for


def test_only_one_instance_in_so_many_is_in_the_picture():
    scene = SceneBuilder(MakeScene({"a": MeshOutline(1001, every=500)})).scene
    picture, colors = draw(scene, ["a"]), scene.buffers["a.colors"].data
    assert (scene.width, len(picture)) == (24, 96)
    assert [picture[at : at + 4] for at in (0, 32, 64)] == [colors[at : at + 4] for at in (0, 2000, 4000)]


def test_only_an_idle_frame_is_repeated():
    oracle = oracle_for("frame", None)
    oracle.plan(0, MakeScene({"a": MeshOutline()}))
    with pytest.raises(InvalidProgram, match="only an idle frame"):
        oracle.plan(1, DrawFrame(times=2))


def test_repeated_frames_may_each_render_a_target_and_none_may_upload():
    oracle = oracle_for("frame", None)
    oracle.plan(0, MakeScene({"a": MeshOutline(3), "b": MeshOutline()}, {"b": MaterialOutline("a.target")}))
    oracle.plan(1, DrawFrame())
    conditions = [each.condition for each in oracle.plan(2, DrawFrame(times=10)).expectations]
    limits = {(type(each).__name__, each.at_most) for each in conditions if hasattr(each, "at_most")}
    assert {("InstancesInto", 30), ("BytesOfAll", 0), ("BytesOfBuffer", 0)} <= limits


def test_a_difference_far_into_an_image_is_placed_and_counted():
    expected, actual = bytes(4 * 300 * 5), bytearray(4 * 300 * 5)
    actual[4 * (3 * 300 + 7)] = actual[-1] = 9
    mismatch = difference(expected, bytes(actual), 300, "texel")
    assert mismatch[:2] == ("[0, 0, 0, 0] at texel (7, 3)", "[9, 0, 0, 0] (2 of 1500 differ)")
