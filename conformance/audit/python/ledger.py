"""Judges each upload and pass, and sums them frame by frame. agent/ledger.js does the same in a page."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import FrameType

from conformance.audit import rules
from conformance.audit.collector import Collector, Frame, add_calls, empty_frame, total
from conformance.audit.findings import Tally
from conformance.audit.python.resources import Records, Resource, ShadowStore
from conformance.audit.python.shadow import UNKNOWN, Box, Grid, Rows, Shadow
from refmodel import Count

OWN_FOLDER = str(Path(__file__).parent)

Shape = list[int]
"""For calls of one count: how many were made, how many were redundant, and how many were not compared."""
REDUNDANT, UNCHECKED = 1, 2


class Ledger:
    def __init__(self, settings: rules.Settings) -> None:
        self.settings = settings
        self.collector = Collector(settings)
        self.resources: Records[Resource] = Records()
        self.shadows = ShadowStore(settings.shadow_bytes)
        self.apis: set[str] = set()
        self.frame = 0
        self.activity = empty_frame()
        # Running totals, by which a loop is known to be making frames.
        self.frame_work = self.waits = self.loaded = 0
        self.unfollowed = 0
        self._stack_stage = 0
        self._shapes: dict[int, tuple[Count, Shape]] = {}
        self._resent: list[Resource] = []
        self._recipients: dict[int, list[Resource]] = defaultdict(list)
        self._recipient_sizes: dict[int, int] = {}
        self._batch: list[Frame] = []
        self._tallies: dict[tuple[Resource, str], list[int]] = {}

    def count(self, count: Count) -> Shape:
        # Counts come from a cache, and their identity is much quicker to hash than their fields.
        _, shape = self._shapes.get(id(count)) or self._shapes.setdefault(id(count), (count, [0, 0, 0]))
        shape[0] += 1
        return shape

    def note(self, measure: str, amount: int = 1) -> None:
        self.activity[measure] += amount
        self.frame_work += measure != "mapped_bytes" and amount > 0

    def upload_buffer(self, shape: Shape, buffer: Resource, offset: int, data: memoryview) -> None:
        length = len(data)
        if not (length and buffer.writable and 0 <= offset <= buffer.size - length):
            return
        shadow = buffer.levels.get(0) or self._new_shadow(shape, buffer, 0, Grid(buffer.size))
        if shadow is None:
            return
        shadow.last_frame = self.frame
        is_whole = length >= rules.OVERSIZED_MIN_BYTES and length * 2 >= buffer.size
        changed = shadow.write(offset, data, measure=is_whole)
        self._judge(shape, buffer, offset, length, changed, is_whole)
        if changed > 0 and rules.SHARED_MIN_BYTES <= length <= rules.SHARED_MAX_BYTES:
            self._note_recipient(buffer, hash(data.tobytes()), length)

    def upload_chunks(self, shape: Shape, buffer: Resource, chunks: list[tuple[int, memoryview]]) -> None:
        """One call that writes several ranges, and is redundant only if they all are."""
        if shadow := buffer.levels.get(0) or self._new_shadow(shape, buffer, 0, Grid(buffer.size)):
            shadow.last_frame = self.frame
            changes = [shadow.write(offset, data, measure=False) for offset, data in chunks]
            changed = UNKNOWN if UNKNOWN in changes else sum(changes)
            self._judge(shape, buffer, chunks[0][0], sum(len(data) for _, data in chunks), changed, False)

    def upload_texture(
        self, shape: Shape, texture: Resource, level: int, grid: Grid, box: Box, rows: Rows
    ) -> None:
        payload = box.width * box.height * box.depth * grid.unit
        if not (payload and texture.writable):
            return
        if any(
            start < 0 or start + size > side
            for start, size, side in zip(box[:3], box[3:], grid, strict=False)
        ):
            return
        shadow = texture.levels.get(level) or self._new_shadow(shape, texture, level, grid)
        if shadow is None:
            return
        shadow.last_frame = self.frame
        is_whole = payload >= max(rules.OVERSIZED_MIN_BYTES, grid.width * grid.height * grid.unit / 2)
        changed = shadow.write_box(box, rows)
        self._judge(shape, texture, (level, *box[:3]), payload, changed, is_whole)

    def judge_pass(
        self, targets: Sequence[Resource], before: Sequence[tuple[int, object]], inputs: object
    ) -> None:
        """`before` is each target's version and `rendered_by`. `inputs` is None if a rerun could differ."""
        rendered_by = None if inputs is None else (self.frame, hash(inputs))
        repeated = rendered_by is not None and all(previous == rendered_by for _, previous in before)
        for target, (version, _) in zip(targets, before, strict=True):
            target.rendered_by = rendered_by
            if repeated:
                target.version = version
        if repeated and targets:
            self._tally(targets[0], "rerendered", 1, targets[0].size)

    def forget_everything(self) -> None:
        """For a call that could not be understood: it may have written anywhere."""
        self.unfollowed += 1
        for resource in list(self.resources.by_id.values()):
            resource.forget()

    def note_stack(self, resource: Resource) -> None:
        """A stack is dear, so a resource's is taken once in the warm-up and once after it."""
        if resource.stack_stage != self._stack_stage:
            resource.stack_stage, resource.stack = self._stack_stage, _stack()

    def end_frame(self) -> None:
        for resource in self._resent:
            symptom = "sent-per-use" if resource.revisited else "resent"
            self._tally(resource, symptom, resource.redundant_calls, resource.redundant_bytes)
            resource.redundant_calls = resource.redundant_bytes = 0
        for content, size in self._recipient_sizes.items():
            buffers = self._recipients[content]
            extra = len(set(buffers)) - 1
            self._tally(buffers[rules.SHARED_MIN_BUFFERS - 1], "split-group", extra, extra * size, extra + 1)
        for count, shape in self._shapes.values():
            add_calls(self.activity, count, *shape)
        self._batch.append(self.activity)
        self.activity = empty_frame()
        for this_frames in (self._shapes, self._resent, self._recipients, self._recipient_sizes):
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
        return not (self._shapes or any(self.activity.values()))

    def end_batch(self) -> None:
        stacks: dict[tuple[str, ...], int] = {}
        tallies = [
            Tally(
                symptom, it.kind, it.role, it.size, it.label, stacks.setdefault(it.stack, len(stacks)), *sums
            )
            for (it, symptom), sums in self._tallies.items()
        ]
        self.collector.add(self._batch, tallies, [list(stack) for stack in stacks])
        self._batch, self._tallies = [], {}

    def restart(self) -> None:
        """What were taken for frames so far become set-up, in the first frame of a new collector."""
        self.end_batch()
        self.activity = total([self.activity, *self.collector.frames])
        self.collector = Collector(self.settings)

    def _new_shadow(self, shape: Shape, resource: Resource, level: int, grid: Grid) -> Shadow | None:
        given_up = level in resource.levels
        shape[UNCHECKED] += given_up
        self.frame_work += given_up
        self.loaded += resource.frame < 0 and not given_up
        resource.touch()
        return self.shadows.allocate(resource, level, grid, self.frame)

    def _judge(
        self, shape: Shape, resource: Resource, place: object, payload: int, changed: int, is_whole: bool
    ) -> None:
        if resource.frame != self.frame:
            resource.frame, resource.first_place, resource.revisited = self.frame, place, False
        elif changed == 0 and place in (resource.first_place, resource.last_place):
            resource.revisited = True
        resource.last_place = place
        self.frame_work += changed != UNKNOWN
        if changed == 0:
            shape[REDUNDANT] += 1
            if resource.redundant_calls == 0:
                self._resent.append(resource)
                self.note_stack(resource)
            resource.redundant_calls += 1
            resource.redundant_bytes += payload
            return
        resource.touch()
        if is_whole and 0 < changed * rules.OVERSIZED_FACTOR <= payload:
            self.note_stack(resource)
            self._tally(resource, "oversized", 1, payload - changed)

    def _note_recipient(self, buffer: Resource, content: int, size: int) -> None:
        buffers = self._recipients[content]
        if len(buffers) >= rules.SHARED_MIN_BUFFERS or buffer not in buffers:
            buffers.append(buffer)
            if len(buffers) == rules.SHARED_MIN_BUFFERS:
                self._recipient_sizes[content] = size
                self.note_stack(buffer)

    def _tally(self, resource: Resource, symptom: str, times: int, wasted: int, resources: int = 1) -> None:
        sums = self._tallies.setdefault((resource, symptom), [0, 0, 0, resources])
        sums[0] |= 1 << len(self._batch)
        sums[1] += times
        sums[2] += wasted
        if resources > sums[3]:
            sums[3] = resources


def _stack() -> tuple[str, ...]:
    calls: list[str] = []
    frame: FrameType | None = sys._getframe()
    while frame and len(calls) < rules.STACK_DEPTH:
        if not frame.f_code.co_filename.startswith((OWN_FOLDER, "<frozen runpy")):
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
