"""What the profiles need of a watched context or device. Each API has one class that gives it."""

from collections.abc import Collection, Hashable, Sequence
from itertools import accumulate, pairwise
from math import ceil, prod
from typing import Any, NamedTuple, Protocol

from conformance.adapter import Bound
from conformance.harness.python.rows import JsonData, packed
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.observe.python.events import DrawCall
from conformance.observe.python.resources import Resource, State
from refmodel.resources.requests import Reads, ReadsTexture

TEXEL_BYTES = 16
# More than a program may give a texture, so only wrong storage is this large.
MAX_TEXELS = 1 << 23
# A target has several of each API. The first four are for two readers, without a loss and with one.
ENGINE_SLOT = 4


class Driver(NamedTuple):
    name: str
    features: Collection[str]
    longest_side: int
    is_wgpu_on_opengl: bool = False


class Held(NamedTuple):
    """A buffer, texture or renderbuffer that has not been freed."""

    origin: str
    """What it is, and where it was made."""
    size: int


def require_readable(sizes: Sequence[Sequence[int]]) -> None:
    if sum(map(prod, sizes)) > MAX_TEXELS:
        raise Unfollowed(f"cannot read back storage of {'×'.join(map(str, sizes[0]))}")


def require_frame_size(size: Sequence[int], width: int, height: int) -> None:
    if tuple(size[:2]) != (width, height):
        raise Unfollowed(f"show() returned a texture of {size[0]}×{size[1]} for a frame of {width}×{height}")


def split_levels(texels: memoryview, sizes: Sequence[Sequence[int]]) -> list[JsonData]:
    ends = pairwise(accumulate((prod(size) * TEXEL_BYTES for size in sizes), initial=0))
    return [
        packed(texels[start:end], size[0] * TEXEL_BYTES)
        for (start, end), size in zip(ends, sizes, strict=True)
    ]


def within_lod_range(
    sizes: list[list[int]], least: float, most: float
) -> tuple[list[list[int]], Observation]:
    """Less the levels that a mip filter cannot reach. A sampler held to level 0 shows in `minFilter`."""
    if 0.5 <= most < len(sizes):
        sizes = sizes[: ceil(most) + 1]
    return sizes, {"leastLod": least} if least > 0 else {}


class Gpu(Protocol):
    @property
    def handle(self) -> object:
        """The context or device, as the target gets it."""

    @property
    def driver(self) -> Driver: ...
    def activate(self) -> None:
        """Makes it current, with a new context or device if the last one was lost."""

    def open(self) -> None:
        """Also forgets what an earlier program left behind."""

    def discard(self) -> None:
        """The next `open` gives one that no engine has used, if it is the harness's to replace."""

    def lose(self) -> None: ...
    def finish(self) -> None:
        """The program is over. Completes the observations, which may have waited for one read-back."""

    def raise_pending_error(self) -> None: ...
    def bound_by(self, draw: DrawCall, reads: Reads) -> list[Bound]:
        """The textures, or the buffers of the role, that a watched draw had bound."""

    def targets_of(self, draw: DrawCall) -> Collection[Hashable]:
        """The identities of the textures that it draws into."""

    def identity_of(self, bound: Bound) -> Hashable: ...
    def unheard_storage(self, heard: Collection[Resource], *, is_thorough: bool) -> list[Held]:
        """What the engine holds besides. Those that it has freed unheard are marked so. Raises Unseen."""

    def other_objects(self) -> dict[str, int]:
        """How many there are of each type that is no storage. Only the difference of two counts tells."""

    def state_of(self, bound: Bound) -> State | None:
        """None if the watcher did not see it being made."""

    def read_texture(self, bound: Bound, reads: ReadsTexture) -> Observation: ...
    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation: ...
    def read_frame(self, shown: object, width: int, height: int) -> bytes:
        """RGBA8 from the top row down, of what `show` returned. Raises Unfollowed."""

    def inspect(self, use: Bound, probes: list[list[float]], seen: Observation) -> None:
        """For `cache`: the texels as they are stored, and what a shader samples at each probe."""

    def read_pictures(self, textures: list[Any], seen: Observation) -> None: ...
