"""Waste that spans the lives of resources, and memory that grows, on moderngl and wgpu-py alike."""

import moderngl
import pytest

from conformance.audit import recording, rules
from tests.audit.python_programs import ramp, record

SIZE = 1024
DATA = ramp(SIZE)
RECREATED = (1, SIZE, SIZE, "FRAME-2 recreated")
NEEDED = (1, SIZE, 0)


class OnModerngl:
    def __init__(self, context):
        self.context, self.kept = context, []

    def buffer(self, data=DATA):
        return self.context.buffer(data)

    def texture(self, data=DATA, size=(16, 16)):
        return self.context.texture(size, 4, data)

    def write(self, buffer, data, offset=0):
        buffer.write(data, offset)

    def free(self, resource):
        resource.release()


class OnWgpu:
    def __init__(self, device):
        self.device, self.kept = device, []

    def buffer(self, data=DATA):
        buffer = self.device.create_buffer(size=len(data), usage="COPY_DST")
        self.write(buffer, data)
        return buffer

    def texture(self, data=DATA, size=(16, 16)):
        texture = self.device.create_texture(size=(*size, 1), format="rgba8unorm", usage="COPY_DST")
        self.device.queue.write_texture(
            {"texture": texture}, data, {"bytes_per_row": size[0] * 4}, (*size, 1)
        )
        return texture

    def write(self, buffer, data, offset=0):
        self.device.queue.write_buffer(buffer, offset, data)

    def free(self, resource):
        resource.destroy()


@pytest.fixture(params=["moderngl", "wgpu-py"])
def api(request):
    if request.param == "moderngl":
        return OnModerngl(request.getfixturevalue("context"))
    return OnWgpu(request.getfixturevalue("device"))


def replace(it, made):
    """The new one is made before the old one is freed."""
    it.kept.append(made)
    if len(it.kept) > 1:
        it.free(it.kept.pop(0))


def change_and_free(it, number):
    buffer = it.buffer()
    it.write(buffer, bytes([number + 1]) * 4)
    it.free(buffer)


def fill_a_cache(it, number):
    if number < 8:
        it.kept.append(it.texture())
    it.free(it.buffer(ramp(SIZE, number)))


PROGRAMS = {
    "a new buffer": (lambda it, n: it.free(it.buffer()), RECREATED),
    "a new buffer beside the old": (lambda it, n: replace(it, it.buffer()), RECREATED),
    "a new texture": (lambda it, n: it.free(it.texture()), (1, SIZE, SIZE, "CACHE-2 recreated")),
    "new bytes": (lambda it, n: it.free(it.buffer(ramp(SIZE, n))), NEEDED),
    "zeros": (lambda it, n: it.free(it.buffer(bytes(SIZE))), NEEDED),
    "few bytes": (lambda it, n: it.free(it.buffer(ramp(252))), (1, 252, 0)),
    "content that had changed": (change_and_free, (2, SIZE + 4, 0)),
    "a cache that stops": (fill_a_cache, NEEDED),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_exactly_its_waste(api, summary, name):
    frame, expected = PROGRAMS[name]
    audit = record(frame, api, frames=30).report()
    assert (summary(audit), audit["growth"]["live_bytes"], audit["contexts"]) == (expected, 0, 1)


def test_a_finding_says_where_the_resource_was_made(api):
    (finding,) = record(lambda it, n: it.free(it.buffer()), api, frames=40).report()["findings"]
    assert (finding["resources"], finding["times"], finding["wasted_bytes"]) == (1, 1, SIZE)
    assert finding["made"].startswith("buffer (tests/audit/test_python_memory.py:")


def test_a_discarded_copy_accounts_for_one_upload(api):
    def frame(it, number):
        it.free(it.buffer()) if number == 0 else it.kept.append(it.buffer())

    assert [each["redundant_calls"] for each in record(frame, api, frames=4).report()["frames"]] == [
        0,
        1,
        0,
        0,
    ]


@pytest.mark.parametrize("wait", [rules.RECREATED_FRAMES, rules.RECREATED_FRAMES + 1])
def test_what_was_discarded_long_ago_may_be_loaded_again(api, wait):
    audit = record(lambda it, n: it.free(it.buffer(bytes(4) if n % wait else DATA)), api, frames=wait + 1)
    assert audit.report()["peak"]["redundant_calls"] == (wait == rules.RECREATED_FRAMES)


@pytest.mark.parametrize("is_changing", [False, True])
def test_orphaning_is_waste_only_with_the_same_bytes(context, summary, is_changing):
    audit = record(lambda it, n: (it.orphan(), it.write(ramp(SIZE, n * is_changing))), context.buffer(DATA))
    assert summary(audit.report()) == (2, 2 * SIZE, *([0] if is_changing else [SIZE, "FRAME-2 recreated"]))


def test_a_collected_buffer_made_with_its_data_is_waste(device, summary):
    audit = record(lambda it, n: it.create_buffer_with_data(data=DATA, usage="VERTEX"), device).report()
    assert (summary(audit), audit["steady"]["mapped_bytes"]) == ((0, 0, SIZE, "FRAME-2 recreated"), SIZE)


@pytest.mark.parametrize("mode", ["auto", "context_gc"])
def test_what_moderngl_collects_is_discarded(context, summary, mode):
    context.gc_mode = mode
    assert summary(record(lambda it, n: (it.buffer(DATA).size, it.gc()), context).report()) == RECREATED


def test_an_upload_after_a_loss_is_no_waste(summary):
    def frame(_, number):
        context = moderngl.create_context(standalone=True, backend="egl")
        context.buffer(DATA)
        context.release()

    assert summary(record(frame, None).report()) == NEEDED


def test_a_leak_is_found_with_its_line(api):
    audit = record(lambda it, n: it.kept.append(it.texture()), api, frames=20)
    report = audit.report()
    assert [(each["live_bytes"], each["live_objects"]) for each in report["frames"][:2]] == [
        (SIZE, 1),
        (2 * SIZE, 2),
    ]
    assert report["growth"] == {"live_bytes": SIZE, "live_objects": 1}
    ((symptom, site),) = [(each["symptom"], each["site"]) for each in report["findings"]]
    assert (symptom, site.partition(":")[0]) == ("growing", "texture (tests/audit/test_python_memory.py")
    audit.assert_budget(
        redundant_bytes=0, findings=0, ignore=[{"symptom": "growing", "reason": "it is a test"}]
    )
    with pytest.raises(AssertionError, match=r"growth.live_bytes is 1,024"):
        audit.assert_budget(growth={"live_bytes": 0})


def test_to_meet_older_resources_one_by_one_is_no_growth(api, summary):
    buffers = [api.buffer() for _ in range(20)]
    audit = record(lambda it, n: it.write(buffers[n], DATA), api, frames=20).report()
    assert (summary(audit), {each["live_bytes"] for each in audit["frames"]}) == (NEEDED, {20 * SIZE})


def test_waste_in_every_third_frame_exceeds_a_limit(api):
    still, moving = api.buffer(), api.buffer()

    def frame(it, number):
        it.write(moving, bytes([number]) * 4)
        if number % 3 == 0:
            it.write(still, DATA)

    audit = record(frame, api, frames=20)
    assert audit.report()["steady"]["redundant_bytes"] == 0
    for limit in ("redundant_bytes", "findings"):
        with pytest.raises(AssertionError, match=f"Over budget: {limit}"):
            audit.assert_budget(**{limit: 0})


def test_a_turn_with_no_gpu_work_is_no_frame(api, summary):
    buffer = api.buffer()
    audit = record(lambda it, n: n % 10 or it.write(buffer, DATA), api, frames=100).report()
    assert (summary(audit), len(audit["frames"])) == ((1, SIZE, SIZE, "FRAME-2 resent"), 10)


def test_only_a_warm_up_that_was_asked_for_is_said_to_be_cut(api):
    buffer = api.buffer()
    notes = [
        record(lambda it, n: it.write(buffer, DATA), api, **asked).report()["notes"]
        for asked in ({}, {"warm_up": 5})
    ]
    assert notes == [[], ["The warm-up was cut from 5 frames to 3, since there were only 6."]]


def test_each_api_that_works_is_a_context(context, device):
    with recording() as audit:
        for _ in range(2):
            OnModerngl(context).buffer(), OnWgpu(device).buffer()
            audit.mark_frame()
    assert audit.report()["contexts"] == 2
