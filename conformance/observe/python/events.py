"""What a watcher tells its listener, in the same terms for every API."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from conformance.observe.python.resources import BlockBox, Device, Grid, Resource, byte_range
from refmodel import Count


class Rows(NamedTuple):
    data: memoryview
    start: int
    row_stride: int
    image_stride: int


class Layout(NamedTuple):
    """As `Rows`, of texels that lie in a buffer."""

    start: int
    row_stride: int
    image_stride: int


class Uniform(NamedTuple):
    program: tuple[int, int]
    """Its context and its name."""
    locations: range
    name: str = ""


class TextureWrite(NamedTuple):
    texture: Resource
    level: int
    grid: Grid
    box: BlockBox
    rows: Rows | None = None
    """None where the texels come from a buffer, or lie as GL's unpack state says."""
    is_compressed: bool = False
    encoding: object = None
    """GL converts what it is sent, so equal bytes are equal texels only if this is equal too."""


class BoundBuffer(NamedTuple):
    role: str
    handle: Any
    offset: int


class Firsts(NamedTuple):
    """Where a draw begins in its buffers."""

    vertex: int = 0
    instance: int = 0
    index_byte: int | None = 0
    """None for a draw that has no indices."""


class DrawCall(NamedTuple):
    device: Device
    target_size: Sequence[int] | None
    instances: int | None
    """None where only the GPU knows."""
    bound: Collection[Resource]
    """Its targets, its vertices and all that its shaders can reach, freed or not."""
    groups: Iterable[object] = ()
    """Its bind groups, as `group_made` named them."""
    buffers: Sequence[BoundBuffer] = ()
    """wgpu-py's own objects, if the watcher was asked to name them."""
    firsts: Firsts = Firsts()
    """Of a GL draw, whose `buffers` are left for the listener to ask GL about."""
    targets: Collection[Resource] = ()
    """Of a wgpu-py draw. GL can be asked."""


@dataclass(eq=False)
class Pass:
    targets: Sequence[Resource]
    fingerprint: int = 0
    """Of its commands and their state, apart from what its inputs hold."""
    is_repeatable: bool = True
    """Whether running it again would leave the same result and have no other effect."""


class Listener:
    """Override the events that matter. A `count` is the call's by SPEC.md, or None if it has none."""

    wants_inputs = False
    """Whether a draw of raw GL should name what it has bound, which takes many queries."""

    def made(self, resource: Resource) -> None:
        """Or seen for the first time, if it is older than the watcher."""

    def resized(self, resource: Resource) -> None: ...
    def storage_replaced(self, resource: Resource, level: int) -> None: ...
    def freed(self, resource: Resource) -> None: ...
    def dropped(self, resource: Resource) -> None:
        """Nothing refers to it any more. If it stays live, it has leaked."""

    def upload_called(self, count: Count | None) -> None:
        """Before the call, which counts whatever becomes of it (CNT-2). The other events follow success."""

    def buffer_written(
        self, count: Count | None, buffer: Resource, offset: int, data: memoryview
    ) -> None: ...
    def chunks_written(
        self, count: Count | None, buffer: Resource, chunks: Sequence[tuple[int, memoryview]]
    ) -> None: ...
    def texture_written(self, count: Count | None, write: TextureWrite) -> None: ...
    def texture_copy_recorded(self, write: TextureWrite) -> None:
        """From a buffer. It takes effect when it is submitted, as `texture_copied`."""

    def mapping_written(self, buffer: Resource, data: memoryview) -> None: ...
    def mapping_filled(self, buffer: Resource, offset: int, data: memoryview, *, is_new: bool) -> None:
        """It follows `mapping_written`. `is_new` is for the mapping that the buffer was made with."""

    def range_mapped(self, size: int) -> None:
        """For writing. What it holds when it is unmapped is reported as written, with no count."""

    def buffer_copied(self, source: Resource, start: int, buffer: Resource, offset: int, size: int) -> None:
        self.overwritten(buffer, 0, byte_range(offset, size))

    def texture_copied(self, source: Resource, layout: Layout, write: TextureWrite) -> None:
        """From a buffer."""
        self.overwritten(write.texture, write.level, write.box)

    def uniform_set(self, uniform: Uniform, data: memoryview) -> None:
        """Beside the next two, for a listener that follows each uniform."""

    def uniform_written(self, data: memoryview) -> None: ...
    def immediates_written(self, size: int) -> None:
        """Or a uniform's value, where only its size is known."""

    def mipmaps_built(self, texture: Resource) -> None: ...
    def overwritten(self, resource: Resource, level: int | None = None, box: BlockBox = BlockBox()) -> None:  # noqa: B008
        """With bytes that the watcher did not see."""

    def storage_overwritten(self) -> None:
        """Shaders ran with bindings older than the watcher, so any that they may write is in doubt."""

    def not_followed(self, call: str, reason: str) -> None:
        """Its effect is not in the other events."""

    def lost_track(self, error: Exception | None = None) -> None:
        """A call could not be followed, and may have written anywhere."""

    def group_made(self, group: object, views: Sequence[Any], samplers: Sequence[Any]) -> None:
        """The views and samplers are wgpu-py's own, and the watcher does not keep them."""

    def draw_recorded(self, draw: DrawCall) -> None: ...
    def pass_recorded(self, render_pass: Pass) -> None: ...
    def pass_began(self, render_pass: Pass) -> None:
        """GL runs what is recorded at once, and wgpu when it is submitted."""

    def may_repeat(self, render_pass: Pass) -> bool:
        """Whether a pass that has begun is worth the queries that would tell if it repeats another."""
        return False

    def pass_read(self, render_pass: Pass, inputs: Iterable[Resource]) -> None: ...
    def pass_ended(self, render_pass: Pass) -> None: ...
    def shaders_ran(self, draws: int, dispatches: int) -> None: ...
    def synchronised(self) -> None:
        """Work was submitted, waited for or read back."""

    def presented(self) -> None: ...
    def swapped(self) -> None: ...
