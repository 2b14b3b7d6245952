"""The scene's pictures, and the limits of FRAME-1 to FRAME-7."""

import struct

import pytest

from refmodel.frames.limits import FrameReader
from refmodel.frames.scene import Buffer, Map, Material, Mesh, ModelScene, draw

BLANK = bytes(4)


def moved_to(*columns):
    rows = (struct.pack("<16f", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1) for x in columns)
    return Buffer(bytearray(b"".join(rows)))


def new_scene():
    """Colours are four letters. Pass 0 draws a; passes 1 and 2 draw b, whose map shows c."""
    return ModelScene(
        width=14,
        shared=b"SSSS",
        buffers={
            "a.colors": Buffer(bytearray(b"aaa1aaa2aaa3aaa4")),
            "a.matrices": moved_to(9, 1),
            "b.colors": Buffer(bytearray(b"bbbb"), dynamic=True),
            "b.matrices": moved_to(4),
            "c.colors": Buffer(bytearray(b"ccc1ccc2ccc3")),
            "c.matrices": moved_to(4, 0, 8),
        },
        maps={
            "host": Map("host", 5, 3, b"HHHH"),
            "atlas": Map("atlas", 12, 8, b"TTTT"),
            "target": Map("target", 14, 2, mesh="c"),
        },
        materials={
            "a": Material(b"AAAA", "host"),
            "b": Material(b"BBBB", "target"),
            "c": Material(b"CCCC", "atlas"),
            "plain": Material(b"PPPP"),
        },
        meshes={
            name: Mesh(count, f"{name}.colors", f"{name}.matrices", name)
            for name, count in (("a", 2), ("b", 1), ("c", 3))
        },
        passes=[["a"], ["b"], ["b"]],
    )


def drawn_once():
    scene, reader = new_scene(), FrameReader()
    reader.draw(scene, [0, 1, 2])
    reader.hear()
    return scene, reader


def limits(reader, scene, passes=(0, 1, 2)):
    by_resource = {}
    for clause, resource, most in reader.draw(scene, passes):
        assert type(most) is int
        by_resource.setdefault(resource, {})[clause] = most
    return by_resource


def test_each_instance_shows_its_colour_the_shared_one_the_materials_and_the_map():
    assert draw(new_scene(), ["a"]) == BLANK + b"aaa2SSSSAAAAHHHH" + 4 * BLANK + b"aaa1SSSSAAAAHHHH" + BLANK


def test_a_target_shows_the_first_pixel_of_its_mesh():
    assert draw(new_scene(), ["b"]) == 4 * BLANK + b"bbbbSSSSBBBBccc2" + 6 * BLANK


def test_no_map_shows_zero_and_a_later_mesh_covers_an_earlier_one():
    scene = new_scene()
    scene.meshes["b"].material = "plain"
    assert (
        draw(scene, ["c", "b"]) == b"ccc2SSSSCCCCTTTTbbbbSSSSPPPP" + BLANK + b"ccc3SSSSCCCCTTTT" + 2 * BLANK
    )


def test_the_first_frame_may_send_everything_once():
    assert limits(FrameReader(), new_scene()) == {
        "a.colors": {"FRAME-2": 16},
        "a.matrices": {"FRAME-2": 128},
        "b.colors": {"FRAME-2": 4},
        "b.matrices": {"FRAME-2": 64},
        "c.colors": {"FRAME-2": 12},
        "c.matrices": {"FRAME-2": 192},
        "host": {"FRAME-6": 60},
        "atlas": {"FRAME-6": 48},
        "target": {"FRAME-5": 3},
        "shared": {"FRAME-4": 4 * 16},
    }


def test_an_idle_frame_may_send_nothing():
    scene, reader = new_scene(), FrameReader()
    reader.draw(scene, [0, 1, 2])
    assert limits(reader, scene) == {
        **{name: {"FRAME-2": 0} for name in scene.buffers},
        "b.colors": {"FRAME-3": 0},
        "host": {"FRAME-6": 0},
        "atlas": {"FRAME-6": 0},
        "target": {"FRAME-5": 3},
        "shared": {"FRAME-4": 0},
        "everything": {"FRAME-7": 0},
    }


def test_a_frame_is_idle_only_for_passes_drawn_since_the_last_change():
    scene, reader = drawn_once()
    frames = ([0], [0, 1], [1], [2])
    assert ["everything" in limits(reader, scene, passes) for passes in frames] == [False, False, True, False]


@pytest.mark.parametrize(
    ("updates", "span"),
    [
        ([range(4, 8)], {"FRAME-1": 4}),
        ([range(6, 9)], {"FRAME-1": 8}),
        ([range(13, 14), range(7, 8)], {"FRAME-1": 12}),
        ([range(4, 8)] * 3, {}),
        ([None, range(4, 8)], {}),
    ],
)
def test_one_or_two_ranges_limit_an_update_to_their_span_in_words(updates, span):
    scene, reader = drawn_once()
    for update in updates:
        scene.buffers["a.colors"].history.record(update)
    assert limits(reader, scene)["a.colors"] == {"FRAME-2": 16, **span}
    assert limits(reader, scene)["a.colors"] == {"FRAME-2": 0}


def test_a_range_does_not_limit_the_first_upload():
    scene = new_scene()
    scene.buffers["a.colors"].history.record(range(4))
    assert limits(FrameReader(), scene)["a.colors"] == {"FRAME-2": 16}


def test_what_a_frame_does_not_use_keeps_its_allowance():
    scene, reader = new_scene(), FrameReader()
    reader.draw(scene, [0])
    second = limits(reader, scene, [1])
    assert (second["c.colors"], second["atlas"]) == ({"FRAME-2": 12}, {"FRAME-6": 48})
    assert (second["a.colors"], second["host"]) == ({"FRAME-2": 0}, {"FRAME-6": 0})


def test_a_new_host_frame_may_be_sent_once():
    scene, reader = drawn_once()
    scene.maps["host"].version += 1
    assert [limits(reader, scene)["host"] for _ in range(2)] == [{"FRAME-6": 60}, {"FRAME-6": 0}]


def test_a_new_shared_colour_may_be_sent_once_for_each_pass_and_target():
    scene, reader = drawn_once()
    scene.shared = b"ZZZZ"
    sent = [limits(reader, scene, passes)["shared"]["FRAME-4"] for passes in ([0], [0, 1], [1, 2], [2])]
    assert sent == [16, 32, 16, 0]


def test_a_material_that_joins_the_shared_group_makes_the_limit_a_recommendation():
    scene = new_scene()
    scene.materials["a"].joins_shared_group = True
    assert limits(FrameReader(), scene, [0])["shared"] == {"FRAME-4.a": 16}


def test_a_map_without_a_colour_is_clear():
    assert Map("host", 1, 1).color == BLANK
