"""What a frame may send in all, and what it may not repeat, whatever the layout."""

from refmodel.core.conditions.traffic import NothingRepeated
from refmodel.core.expectations import THE_REST, Role
from refmodel.core.observations import UPLOADS, BufferUpload, TextureUpload
from refmodel.core.steps import (
    DrawFrame,
    EditBuffer,
    MakeScene,
    MaterialOutline,
    MeshOutline,
    PaintHost,
    SetMaterial,
    SetShared,
)
from refmodel.frames.oracle import FrameOracle

SCENE = MakeScene(
    {"a": MeshOutline(10), "b": MeshOutline(2, colors="a", material="a")},
    {"a": MaterialOutline("host")},
    [["a", "b"], ["a"]],
)
SETTLED = (DrawFrame(), DrawFrame())
NOISE = bytes(range(1, 17))


def rooms(*steps):
    """Of the last frame: by clause for all uploads, and for uniform calls."""
    oracle = FrameOracle()
    *_, last = (oracle.plan(index, step) for index, step in enumerate((SCENE, *steps, DrawFrame())))
    limits = [each for each in last.expectations if each.subject == THE_REST and each.role is Role.CORRECTION]
    return {
        clause if condition.resource == "all uploads" else "uniform": condition.at_most
        for clause, condition, *_ in limits
        if hasattr(condition, "at_most")
    }


def test_all_uploads_are_judged_only_after_an_idle_frame_and_in_passes_that_were_drawn():
    for steps in ([], [DrawFrame(), SetShared()], [DrawFrame((0,))] * 2):
        assert rooms(*steps).keys() == {"uniform"}


def test_a_frame_without_a_change_has_room_only_for_uniform_calls():
    assert rooms(*SETTLED) == {"FRAME-2": 0, "uniform": 3 * 1024}


def test_an_instance_has_256_bytes_in_each_mesh_that_uses_it():
    moved = rooms(*SETTLED, EditBuffer("a.matrices", 64, 128))
    assert moved == {"FRAME-1": 2 * 256, "FRAME-2": 10 * 256, "uniform": 3 * 1024 + 10 * 256}
    assert rooms(*SETTLED, EditBuffer("a.colors", 3, 2))["FRAME-1"] == 2 * 2 * 256


def test_a_uniform_has_room_in_each_mesh_and_a_host_source_for_its_staging():
    changes = (SetMaterial("a"), SetShared(), PaintHost("host"))
    assert [rooms(*SETTLED, each)["FRAME-2"] for each in changes] == [2 * 1024, 3 * 1024, 4096]


class Frames:
    def __init__(self, *frames):
        self.frames = frames

    def __getitem__(self, field):
        return self.frames[-1]

    def at(self, step):
        return Frames(*self.frames[: step + 1])


def repeats(*frames, anywhere=True):
    return bool(NothingRepeated(UPLOADS, tuple(range(len(frames) - 1)), anywhere).check(Frames(*frames)))


def write(into, data=NOISE, offset=0):
    return BufferUpload("buffer", data, into, offset)


def test_a_resource_may_not_get_what_it_last_got():
    texels = TextureUpload("texture", (), 64, into=3, digest=7)
    assert (repeats([write(1)], [], [write(1)]), repeats([texels], [texels])) == (True, True)
    assert not repeats([write(1)], [write(1, NOISE[::-1])], [write(1)])
    assert not repeats([write(1)], [write(2)])


def test_bytes_go_to_one_place_once_unless_each_mesh_has_its_own_uniform():
    assert repeats([write(1), write(1)], anywhere=False)
    assert (repeats([write(1), write(2)]), repeats([write(1), write(2)], anywhere=False)) == (True, False)
    assert not repeats([write(1), write(1, offset=16)])


def test_what_could_be_equal_by_chance_or_was_not_read_is_no_repeat():
    unread = TextureUpload("texture", (), 64, into=3)
    for upload in (write(1, NOISE[:15]), write(1, bytes(16)), write(None), unread):
        assert not repeats([upload], [upload, upload])
