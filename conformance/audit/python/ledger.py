"""The audit's listener: it judges each upload and pass, and sums them frame by frame."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from types import FrameType

from conformance import observe
from conformance.audit import rules
from conformance.audit.collector import Collector, Frame, add_calls, empty_frame, total
from conformance.audit.findings import Sighting
from conformance.audit.python.contents import Content, ShadowStore
from conformance.audit.python.shadow import UNKNOWN, Shadow
from conformance.observe.python.events import Listener, Pass, TextureWrite
from conformance.observe.python.resources import Box, Resource, State
from refmodel import Count

OWN_FOLDERS = str(Path(__file__).parent), str(Path(observe.__file__).parent)

CallTotals = list[int]
"""For calls of one count: how many were made, how many were redundant, and how many were not compared."""
REDUNDANT, UNCHECKED = 1, 2
RELEASED = State.RELEASED


class Contents(dict[Resource, Content]):
    def __missing__(self, resource: Resource) -> Content:
        return self.setdefault(resource, Content(resource))


class Ledger(Listener):
    def __init__(self, settings: rules.Settings, on_present: Callable[[], None]) -> None:
        self.settings, self._on_present = settings, on_present
        self.collector = Collector(settings)
        self.contents = Contents()
        self.shadows = ShadowStore(settings.shadow_bytes)
        self.frame = 0
        self.activity = empty_frame()
        # Running totals, by which a loop is known to be making frames.
        self.frame_work = self.waits = self.loaded = 0
        self.unfollowed = 0
        self._stack_stage = 0
        # Counts come from a cache, and their identity is much quicker to hash than their fields.
        self._calls: dict[int, tuple[Count, CallTotals]] = {}
        self._resent: list[Content] = []
        self._recipients: dict[int, list[Content]] = defaultdict(list)
        self._recipient_sizes: dict[int, int] = {}
        # For each open pass: each target's version and `rendered_by` before it, and the versions it read.
        self._passes: dict[Pass, tuple[list[tuple[int, object]], list[int]]] = {}
        self._batch: list[Frame] = []
        self._sightings: dict[tuple[Content, str], list[int]] = {}

    def upload_called(self, count: Count | None) -> None:
        if count is None:
            self.activity["calls"] += 1
        else:
            (self._calls.get(id(count)) or self._calls.setdefault(id(count), (count, [0, 0, 0])))[1][0] += 1

    def buffer_written(self, count: Count | None, buffer: Resource, offset: int, data: memoryview) -> None:
        length, content = len(data), self.contents[buffer]
        if not (length and buffer.state is not RELEASED and 0 <= offset <= buffer.size - length):
            return
        if shadow := content.levels.get(0) or self._new_shadow(count, content, 0):
            shadow.last_frame = self.frame
            is_whole = length >= rules.OVERSIZED_MIN_BYTES and length * 2 >= buffer.size
            changed = shadow.write(offset, data, measure=is_whole)
            self._judge(count, content, offset, length, changed, is_whole)
            if changed > 0 and rules.SHARED_MIN_BYTES <= length <= rules.SHARED_MAX_BYTES:
                self._note_recipient(content, hash(data.tobytes()), length)

    def chunks_written(
        self, count: Count | None, buffer: Resource, chunks: Sequence[tuple[int, memoryview]]
    ) -> None:
        """The call is redundant only if every chunk is."""
        content = self.contents[buffer]
        if shadow := content.levels.get(0) or self._new_shadow(count, content, 0):
            shadow.last_frame = self.frame
            changes = [shadow.write(offset, data, measure=False) for offset, data in chunks]
            changed = UNKNOWN if UNKNOWN in changes else sum(changes)
            self._judge(count, content, chunks[0][0], sum(len(data) for _, data in chunks), changed, False)

    def texture_written(self, count: Count | None, write: TextureWrite) -> None:
        texture, level, grid, box, rows, _ = write
        payload, content = box.width * box.height * box.depth * grid.unit, self.contents[texture]
        fits = all(0 <= box[axis] <= grid[axis] - box[axis + 3] for axis in range(3))
        if rows is None:
            content.forget(level, box)
        if not (rows and payload and fits) or texture.state is RELEASED:
            return
        if shadow := content.levels.get(level) or self._new_shadow(count, content, level):
            shadow.last_frame = self.frame
            is_whole = payload >= max(rules.OVERSIZED_MIN_BYTES, grid.width * grid.height * grid.unit / 2)
            self._judge(count, content, (level, *box[:3]), payload, shadow.write_box(box, rows), is_whole)

    def mapping_written(self, buffer: Resource, data: memoryview) -> None:
        self.activity["mapped_bytes"] += data.nbytes

    def uniform_written(self, data: memoryview) -> None:
        self._note("uniform_bytes", data.nbytes)

    def immediates_written(self, size: int) -> None:
        self._note("uniform_bytes", size)

    def shaders_ran(self, draws: int, dispatches: int) -> None:
        self._note("draws", draws)
        self._note("dispatches", dispatches)

    def synchronised(self) -> None:
        self.waits += 1

    def presented(self) -> None:
        self._on_present()

    def storage_replaced(self, resource: Resource, level: int) -> None:
        self.contents[resource].release()
        self.frame_work += 1

    def freed(self, resource: Resource) -> None:
        if resource.state is RELEASED and resource in self.contents:
            self.contents[resource].release()

    def dropped(self, resource: Resource) -> None:
        self.contents.pop(resource, None)

    def mipmaps_built(self, texture: Resource) -> None:
        content = self.contents[texture]
        rendered_by = content.rendered_by
        content.touch()
        for level in content.levels.keys() - {0}:
            content.forget(level)
        content.rendered_by = rendered_by

    def overwritten(self, resource: Resource, level: int | None = None, box: Box = Box()) -> None:  # noqa: B008
        if content := self.contents.get(resource):
            content.forget(level, box)

    def storage_overwritten(self) -> None:
        for content in list(self.contents.values()):
            if content.resource.is_storage:
                self.unfollowed += bool(content.levels)
                content.forget()

    def lost_track(self, error: Exception | None = None) -> None:
        self.unfollowed += 1
        for content in list(self.contents.values()):
            content.forget()

    def pass_recorded(self, render_pass: Pass) -> None:
        for target in render_pass.targets[:1]:
            self._note_stack(self.contents[target])

    def pass_began(self, render_pass: Pass) -> None:
        self._note("passes", 1)
        targets = [self.contents[target] for target in render_pass.targets]
        self._passes[render_pass] = [(target.version, target.rendered_by) for target in targets], []

    def pass_read(self, render_pass: Pass, inputs: Iterable[Resource]) -> None:
        self._passes[render_pass][1].extend([self.contents[each].version for each in inputs])

    def pass_ended(self, render_pass: Pass) -> None:
        before, versions_read = self._passes.pop(render_pass)
        targets = [self.contents[target] for target in render_pass.targets]
        inputs = render_pass.fingerprint, *versions_read
        rendered_by = (self.frame, hash(inputs)) if render_pass.is_repeatable else None
        repeated = rendered_by is not None and all(previous == rendered_by for _, previous in before)
        for target, (version, _) in zip(targets, before, strict=True):
            target.rendered_by = rendered_by
            if repeated:
                target.version = version
        if repeated and targets:
            self._sight(targets[0], "rerendered", 1, targets[0].size)

    def end_frame(self) -> None:
        for content in self._resent:
            symptom = "sent-per-use" if content.revisited else "resent"
            self._sight(content, symptom, content.redundant_calls, content.redundant_bytes)
            content.redundant_calls = content.redundant_bytes = 0
        for digest, size in self._recipient_sizes.items():
            buffers = self._recipients[digest]
            extra = len(set(buffers)) - 1
            self._sight(buffers[rules.SHARED_MIN_BUFFERS - 1], "split-group", extra, extra * size, extra + 1)
        for count, totals in self._calls.values():
            add_calls(self.activity, count, *totals)
        self._batch.append(self.activity)
        self.activity = empty_frame()
        for this_frames in (self._calls, self._resent, self._recipients, self._recipient_sizes):
            this_frames.clear()
        self.frame += 1
        self._stack_stage = 1 if self.frames < self.settings.warm_up else 2
        if self.frames <= self.settings.warm_up or len(self._batch) == rules.BATCH_FRAMES:
            self.end_batch()

    @property
    def frames(self) -> int:
        return len(self.collector.frames) + len(self._batch)

    @property
    def frame_is_empty(self) -> bool:
        return not (self._calls or any(self.activity.values()))

    def end_batch(self) -> None:
        stacks: dict[tuple[str, ...], int] = {}
        sightings = []
        for (content, symptom), sums in self._sightings.items():
            resource, stack = content.resource, stacks.setdefault(content.stack, len(stacks))
            described = resource.kind, resource.role, content.size, resource.label
            sightings.append(Sighting(symptom, *described, stack, *sums))
        self.collector.add(self._batch, sightings, [list(stack) for stack in stacks])
        self._batch, self._sightings = [], {}

    def restart(self) -> None:
        """What were taken for frames so far become set-up, in the first frame of a new collector."""
        self.end_batch()
        self.activity = total([self.activity, *self.collector.frames])
        self.collector = Collector(self.settings)

    def _note(self, measure: str, amount: int) -> None:
        self.activity[measure] += amount
        self.frame_work += amount > 0

    def _note_stack(self, content: Content) -> None:
        """A stack is expensive, so a resource's is taken once in the warm-up and once after it."""
        if content.stack_stage != self._stack_stage:
            content.stack_stage, content.stack = self._stack_stage, _stack()

    def _new_shadow(self, count: Count | None, content: Content, level: int) -> Shadow | None:
        given_up = level in content.levels
        if calls := self._calls.get(id(count)):
            calls[1][UNCHECKED] += given_up
        self.frame_work += given_up
        self.loaded += content.frame < 0 and not given_up
        content.touch()
        return self.shadows.allocate(content, level, content.resource.grid(level), self.frame)

    def _judge(
        self, count: Count | None, content: Content, place: object, payload: int, changed: int, is_whole: bool
    ) -> None:
        if content.frame != self.frame:
            content.frame, content.first_place, content.revisited = self.frame, place, False
        elif changed == 0 and place in (content.first_place, content.last_place):
            content.revisited = True
        content.last_place = place
        self.frame_work += changed != UNKNOWN
        if changed == 0:
            if calls := self._calls.get(id(count)):
                calls[1][REDUNDANT] += 1
            if content.redundant_calls == 0:
                self._resent.append(content)
                self._note_stack(content)
            content.redundant_calls += 1
            content.redundant_bytes += payload
            return
        content.touch()
        if is_whole and 0 < changed * rules.OVERSIZED_FACTOR <= payload:
            self._note_stack(content)
            self._sight(content, "oversized", 1, payload - changed)

    def _note_recipient(self, buffer: Content, digest: int, size: int) -> None:
        buffers = self._recipients[digest]
        if len(buffers) >= rules.SHARED_MIN_BUFFERS or buffer not in buffers:
            buffers.append(buffer)
            if len(buffers) == rules.SHARED_MIN_BUFFERS:
                self._recipient_sizes[digest] = size
                self._note_stack(buffer)

    def _sight(self, content: Content, symptom: str, times: int, wasted: int, resources: int = 1) -> None:
        sums = self._sightings.setdefault((content, symptom), [0, 0, 0, resources])
        sums[0] |= 1 << len(self._batch)
        sums[1] += times
        sums[2] += wasted
        if resources > sums[3]:
            sums[3] = resources


def _stack() -> tuple[str, ...]:
    calls: list[str] = []
    frame: FrameType | None = sys._getframe()
    while frame and len(calls) < rules.STACK_DEPTH:
        if not frame.f_code.co_filename.startswith((*OWN_FOLDERS, "<frozen runpy")):
            calls.append(
                sys.intern(
                    f"{frame.f_code.co_name} ({short_path(frame.f_code.co_filename)}:{frame.f_lineno})"
                )
            )
        frame = frame.f_back
    return tuple(calls)


@cache
def short_path(filename: str) -> str:
    path = Path(filename)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else filename
