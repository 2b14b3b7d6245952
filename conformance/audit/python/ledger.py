"""The audit's listener: it judges each upload and pass, and sums them frame by frame."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from conformance.audit import rules
from conformance.audit.document import Gap
from conformance.audit.figures import Frame, add_calls, empty_frame, total
from conformance.audit.findings import user_site
from conformance.audit.python.contents import BUFFER, Content, Image, ShadowStore
from conformance.audit.python.discards import Discards
from conformance.audit.python.memory import LiveMemory
from conformance.audit.python.passes import OpenPass
from conformance.audit.python.shadow import UNKNOWN, Shadow
from conformance.audit.python.stacks import current_stack
from conformance.audit.python.uniforms import Uniforms
from conformance.audit.sightings import Sighting, label_pattern
from conformance.audit.timeline import Timeline
from conformance.observe.python.events import DrawCall, Layout, Listener, Pass, Rows, TextureWrite, Uniform
from conformance.observe.python.resources import BlockBox, Device, Grid, Resource, State
from refmodel import Count

CallTotals = list[int]
"""For calls of one count: how many were made, how many were redundant, and how many were not compared."""
REDUNDANT, UNCHECKED = 1, 2
RELEASED = State.RELEASED
MOST_LOCATED = 1000
"""How many times an unfollowed call is traced to its line."""


class Contents(dict[Resource, Content]):
    def __missing__(self, resource: Resource) -> Content:
        return self.setdefault(resource, Content(resource))


class Ledger(Listener):
    def __init__(
        self,
        settings: rules.Settings,
        on_present: Callable[[], None],
        on_swap: Callable[[], None],
        *,
        is_from_start: bool,
    ) -> None:
        self.settings, self._on_present, self._on_swap = settings, on_present, on_swap
        self.is_from_start = is_from_start
        self.timeline = Timeline(settings)
        self.contents = Contents()
        self.shadows = ShadowStore(settings.shadow_bytes)
        self.memory = LiveMemory()
        self.devices: set[Device] = set()
        """Those that did any work."""
        self.gaps: dict[Gap, None] = {}
        self.frame = 0
        self.activity = empty_frame()
        # Running totals, by which a loop is known to be making frames.
        self.frame_work = self.waits = self.loaded = self.draws = 0
        self.last_making_frame = -1
        self._discards, self._uniforms = Discards(), Uniforms()
        self._unfollowed = Counter[str]()
        self._may_know_content = False
        self._stack_stage = 0
        # Counts come from a cache, and their identity is much quicker to hash than their fields.
        self._calls: dict[int, tuple[Count, CallTotals]] = {}
        self._resent: list[Content] = []
        self._recreated: dict[object, list[tuple[Content, int]]] = defaultdict(list)
        self._recipients: dict[int, list[Content]] = defaultdict(list)
        self._recipient_sizes: dict[int, int] = {}
        self._passes: dict[Pass, OpenPass] = {}
        self._batch: list[Frame] = []
        self._sightings: dict[tuple[object, str], tuple[Content, list[int]]] = {}

    def upload_called(self, count: Count | None) -> None:
        if count is None:
            self.activity["calls"] += 1
        else:
            (self._calls.get(id(count)) or self._calls.setdefault(id(count), (count, [0, 0, 0])))[1][0] += 1

    def buffer_written(self, count: Count | None, buffer: Resource, offset: int, data: memoryview) -> None:
        length, content = len(data), self.contents[buffer]
        if not (length and buffer.state is not RELEASED and 0 <= offset <= buffer.size - length):
            return
        if shadow := content.shadows.get(BUFFER) or self._new_shadow(
            count, content, BUFFER, buffer.grid(), length
        ):
            shadow.last_frame = self.frame
            is_whole = length >= rules.OVERSIZED_MIN_BYTES and length * 2 >= buffer.size
            changed = shadow.write(offset, data, measure=is_whole)
            self._judge(count, content, offset, length, changed, is_whole)
            if changed and length >= rules.RECREATED_MIN_BYTES:
                self._note_change(
                    count, content, BUFFER, BlockBox(offset, 0, 0, length, 1, 1), length, changed
                )
            if changed > 0 and rules.SHARED_MIN_BYTES <= length <= rules.SHARED_MAX_BYTES:
                self._note_recipient(content, hash(data.tobytes()), length)

    def chunks_written(
        self, count: Count | None, buffer: Resource, chunks: Sequence[tuple[int, memoryview]]
    ) -> None:
        """The call is redundant only if every chunk is."""
        content, length = self.contents[buffer], sum(len(data) for _, data in chunks)
        if shadow := content.shadows.get(BUFFER) or self._new_shadow(
            count, content, BUFFER, buffer.grid(), length
        ):
            shadow.last_frame = self.frame
            changes = [shadow.write(offset, data, measure=False) for offset, data in chunks]
            changed = UNKNOWN if UNKNOWN in changes else sum(changes)
            self._judge(count, content, chunks[0][0], length, changed, False)

    def texture_written(self, count: Count | None, write: TextureWrite) -> None:
        texture, level, grid, box, rows, _, encoding = write
        payload, content = box.width * box.height * box.depth * grid.unit, self.contents[texture]
        fits = all(0 <= box[axis] <= grid[axis] - box[axis + 3] for axis in range(3))
        if rows is None:
            content.forget(level, box)
        if not (rows and payload and fits) or texture.state is RELEASED:
            return
        image = level, encoding
        if (shadow := content.shadows.get(image)) and shadow.grid != grid:
            content.release(level)
        if content.shadows:
            content.forget_other_encodings(image, grid, box)
        if shadow := content.shadows.get(image) or self._new_shadow(count, content, image, grid, payload):
            shadow.last_frame = self.frame
            is_whole = payload >= max(rules.OVERSIZED_MIN_BYTES, grid.width * grid.height * grid.unit / 2)
            changed = shadow.write_box(box, rows)
            self._judge(count, content, (level, *box[:3]), payload, changed, is_whole)
            if changed and payload >= rules.RECREATED_MIN_BYTES:
                self._note_change(count, content, image, box, payload, changed)

    def mapping_written(self, buffer: Resource, data: memoryview) -> None:
        self.activity["mapped_bytes"] += data.nbytes

    def mapping_filled(self, buffer: Resource, offset: int, data: memoryview, *, is_new: bool) -> None:
        content, length = self.contents[buffer], len(data)
        content.is_staging = True
        if shadow := content.shadows.get(BUFFER) or self._new_shadow(
            None, content, BUFFER, buffer.grid(), length
        ):
            shadow.last_frame, self._may_know_content = self.frame, True
            shadow.write(offset, data, measure=False)
            content.touch()
            # One with no role is only for copying from, and is judged by where its bytes go.
            if is_new and buffer.role and length >= rules.RECREATED_MIN_BYTES:
                self._note_change(
                    None, content, BUFFER, BlockBox(offset, 0, 0, length, 1, 1), length, UNKNOWN
                )

    def buffer_copied(self, source: Resource, start: int, buffer: Resource, offset: int, size: int) -> None:
        if data := self._staged(source, start, size):
            self.buffer_written(None, buffer, offset, data)
        else:
            super().buffer_copied(source, start, buffer, offset, size)

    def texture_copied(self, source: Resource, layout: Layout, write: TextureWrite) -> None:
        (_, _, _, width, height, depth), unit = write.box, write.grid.unit
        size = (depth - 1) * layout.image_stride + (height - 1) * layout.row_stride + width * unit
        if data := self._staged(source, layout.start, size, has_padding=True):
            self.texture_written(None, write._replace(rows=Rows(data, 0, *layout[1:])))
        else:
            super().texture_copied(source, layout, write)

    def uniform_set(self, uniform: Uniform, data: memoryview) -> None:
        if large := self._uniforms.set(uniform, data):
            content, has_changed = large
            self._judge(None, content, 0, len(data), len(data) if has_changed else 0, False)

    def range_mapped(self, size: int) -> None:
        self._note("mapped_bytes", size)

    def uniform_written(self, data: memoryview) -> None:
        self._note("uniform_bytes", data.nbytes)

    def immediates_written(self, size: int) -> None:
        self._note("uniform_bytes", size)

    def shaders_ran(self, draws: int, dispatches: int) -> None:
        self.draws += draws
        self._note("draws", draws)
        self._note("dispatches", dispatches)

    def synchronised(self) -> None:
        self.waits += 1

    def presented(self) -> None:
        self._on_present()

    def swapped(self) -> None:
        self._on_swap()

    def draw_recorded(self, draw: DrawCall) -> None:
        self.devices.add(draw.device)

    def made(self, resource: Resource) -> None:
        content = self.contents[resource]
        content.is_older = resource.is_older and not self.is_from_start
        if not content.is_older:
            content.made, content.born = current_stack(), self.frame
            self.last_making_frame = self.frame
        self.devices.add(resource.device)
        self.memory.add(content)

    def resized(self, resource: Resource) -> None:
        self.memory.resize(self.contents[resource])

    def storage_replaced(self, resource: Resource, level: int) -> None:
        content = self.contents[resource]
        self._discard(content.release(level))
        content.born = self.frame
        self.frame_work += 1

    def freed(self, resource: Resource) -> None:
        if content := self.contents.pop(resource, None):
            self.memory.remove(content)
            digests = content.release()
            if resource.state is not State.LOST:
                self._discard(digests)

    def dropped(self, resource: Resource) -> None:
        if resource.state is State.LIVE:
            self.contents[resource].seal()
        else:
            self.contents.pop(resource, None)

    def mipmaps_built(self, texture: Resource) -> None:
        content = self.contents[texture]
        rendered_by = content.rendered_by
        content.touch()
        for level in {level for level, _ in content.shadows} - {0}:
            content.forget(level)
        content.rendered_by = rendered_by

    def overwritten(self, resource: Resource, level: int | None = None, box: BlockBox = BlockBox()) -> None:  # noqa: B008
        if content := self.contents.get(resource):
            content.forget(level, box)

    def storage_overwritten(self) -> None:
        for content in list(self.contents.values()):
            if content.resource.is_storage:
                if content.shadows:
                    why = "a bind group or a bundle from before the recording may write to storage"
                    self.not_followed("GPUQueue.submit", why)
                content.forget()

    def not_followed(self, call: str, reason: str) -> None:
        self._unfollowed[call] += 1
        self.frame_work += 1
        if self._unfollowed[call] <= MOST_LOCATED:
            self.gaps[Gap("calls", f"{call} in {user_site(current_stack())}: {reason}.")] = None

    def lost_track(self, error: Exception | None = None) -> None:
        # Such calls come in thousands, and mostly leave nothing to forget.
        if self._may_know_content:
            self._may_know_content = False
            for content in list(self.contents.values()):
                content.forget()

    def pass_recorded(self, render_pass: Pass) -> None:
        for target in render_pass.targets[:1]:
            self._note_stack(self.contents[target])

    def pass_began(self, render_pass: Pass) -> None:
        self._note("passes", 1)
        self._passes[render_pass] = OpenPass([self.contents[it] for it in render_pass.targets], self.frame)

    def may_repeat(self, render_pass: Pass) -> bool:
        return self._passes[render_pass].may_repeat

    def pass_read(self, render_pass: Pass, inputs: Iterable[Resource]) -> None:
        self._passes[render_pass].read(self.contents[each] for each in inputs)

    def pass_ended(self, render_pass: Pass) -> None:
        targets = [self.contents[each] for each in render_pass.targets]
        if self._passes.pop(render_pass).end(render_pass, targets, self.frame) and targets:
            self._sight(targets[0], "rerendered", 1, targets[0].size)

    def end_frame(self) -> None:
        for content in self._resent:
            symptom = "sent-per-use" if content.revisited else "resent"
            self._sight(content, symptom, content.redundant_calls, content.redundant_bytes)
            content.redundant_calls = content.redundant_bytes = 0
        for alike, uploads in self._recreated.items():
            contents, wasted = [each for each, _ in uploads], sum(payload for _, payload in uploads)
            self._sight(contents[0], "recreated", len(uploads), wasted, len(set(contents)), alike)
        for digest, size in self._recipient_sizes.items():
            buffers = self._recipients[digest]
            extra = len(set(buffers)) - 1
            self._sight(buffers[rules.SHARED_MIN_BUFFERS - 1], "split-group", extra, extra * size, extra + 1)
        for count, totals in self._calls.values():
            add_calls(self.activity, count, *totals)
        self.memory.backdate(chain(self.timeline.frames, self._batch))
        self._batch.append(
            self.activity | {"live_bytes": self.memory.bytes, "live_objects": self.memory.objects}
        )
        self.activity = empty_frame()
        for this_frames in (
            self._calls,
            self._resent,
            self._recreated,
            self._recipients,
            self._recipient_sizes,
        ):
            this_frames.clear()
        self.frame += 1
        self._stack_stage = 1 if self.frames < self.settings.wanted_warm_up else 2
        if self.frames <= self.settings.wanted_warm_up or len(self._batch) == rules.BATCH_FRAMES:
            self.end_batch()

    @property
    def frames(self) -> int:
        return len(self.timeline.frames) + len(self._batch)

    @property
    def frame_is_empty(self) -> bool:
        return not (self._calls or any(self.activity.values()) or self.last_making_frame == self.frame)

    def end_batch(self) -> None:
        if not self._batch:
            return
        sightings = []
        for (_, symptom), (content, (frames, times, wasted, resources)) in self._sightings.items():
            resource, stack = content.resource, content.stack
            described = resource.kind, resource.role, content.size, resource.label
            sightings.append(
                Sighting(symptom, *described, stack, frames, times, wasted, resources, content.made)
            )
        self.timeline.add(self._batch, sightings, self.memory.take_allocations())
        self._batch, self._sightings = [], {}

    def restart(self) -> None:
        """What were taken for frames so far become set-up, in the first frame of a new timeline."""
        self.end_batch()
        self.activity = total([*self.timeline.frames, self.activity])
        self.timeline = Timeline(self.settings)

    def _note(self, measure: str, amount: int) -> None:
        self.activity[measure] += amount
        self.frame_work += amount > 0

    def _note_stack(self, content: Content) -> None:
        """A stack is expensive, so a resource's is taken once in the warm-up and once after it."""
        if content.stack_stage != self._stack_stage:
            content.stack_stage, content.stack = self._stack_stage, current_stack()

    def _new_shadow(
        self, count: Count | None, content: Content, image: Image, grid: Grid, size: int
    ) -> Shadow | None:
        """`size` is that of the upload which needs it."""
        given_up = image in content.shadows
        self.frame_work += given_up
        self.loaded += content.frame < 0 and not given_up
        content.touch()
        shadow = self.shadows.allocate(content, image, grid, self.frame)
        if calls := self._calls.get(id(count)):
            calls[1][UNCHECKED] += given_up or not shadow
        elif given_up or not shadow:
            self.activity["unchecked_bytes"] += size
        return shadow

    def _staged(
        self, source: Resource, start: int, size: int, *, has_padding: bool = False
    ) -> memoryview | None:
        """The padding between rows may never have been written."""
        content = self.contents.get(source)
        if not (content and content.is_staging and (shadow := content.shadows.get(BUFFER))):
            return None
        shadow.last_frame = self.frame
        if has_padding and not content.is_gpu_written:
            return shadow.view(start, size)
        known = shadow.read(BlockBox(start, 0, 0, size, 1, 1))
        return memoryview(known) if known else None

    def _note_redundant(self, count: Count | None, payload: int) -> None:
        """A copy, a mapping or a uniform has no count."""
        if calls := self._calls.get(id(count)):
            calls[1][REDUNDANT] += 1
        else:
            self.activity["redundant_calls"] += 1
            self.activity["redundant_bytes"] += payload

    def _discard(self, digests: list[int]) -> None:
        for digest in digests:
            self._discards.add(digest, self.frame)

    def _note_change(
        self, count: Count | None, content: Content, image: Image, box: BlockBox, payload: int, changed: int
    ) -> bool:
        """Returns whether it gave new storage what the application had discarded."""
        if content.born != self.frame and (changed != UNKNOWN or content.is_gpu_written):
            content.last_change = image, box, content.version
            return False
        if not (digest := content.digest(image, box)):
            return False
        content.note_fill(image, box, digest)
        if not self._discards.claim(digest, self.frame):
            return False
        self._note_redundant(count, payload)
        self._note_stack(content)
        resource = content.resource
        alike = resource.kind, resource.role, content.size, label_pattern(resource.label), content.stack
        self._recreated[alike].append((content, payload))
        return True

    def _judge(
        self, count: Count | None, content: Content, place: object, payload: int, changed: int, is_whole: bool
    ) -> None:
        if content.frame != self.frame:
            content.frame, content.first_place, content.revisited = self.frame, place, False
        elif changed == 0 and place in (content.first_place, content.last_place):
            content.revisited = True
        content.last_place, self._may_know_content = place, True
        self.frame_work += changed != UNKNOWN
        if changed == 0:
            self._note_redundant(count, payload)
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

    def _sight(
        self,
        content: Content,
        symptom: str,
        times: int,
        wasted: int,
        resources: int = 1,
        alike: object = None,
    ) -> None:
        """`alike` stands for resources that replace one another from frame to frame."""
        _, sums = self._sightings.setdefault((alike or content, symptom), (content, [0, 0, 0, resources]))
        sums[0] |= 1 << len(self._batch)
        sums[1] += times
        sums[2] += wasted
        if resources > sums[3]:
            sums[3] = resources
