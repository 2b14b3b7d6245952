"""What the audit knows each buffer and texture to hold, and the capped store of their shadows."""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from conformance.audit import rules
from conformance.audit.python.shadow import Shadow
from conformance.audit.sightings import Stack
from conformance.observe.python.resources import BlockBox, Grid, Resource

Image = tuple[int, object]
"""A level, and the encoding that it is uploaded in. Each has a shadow of its own."""
BUFFER: Image = 0, None

_versions = count()


@dataclass(eq=False, slots=True, weakref_slot=True)
class Content:
    resource: Resource
    version: int = field(default_factory=_versions.__next__)
    rendered_by: object = None
    """The render pass that left the present content, if one did."""
    rendered_in: int = -1
    """The frame of the last pass on it."""
    is_rendered_often: bool = False
    """Whether any frame has had two passes on it."""
    shadows: dict[Image, Shadow | None] = field(default_factory=dict)
    """None where a shadow was given up for the cap's sake."""
    made: Stack = ()
    is_older: bool = False
    """Than the recording."""
    live_bytes: int | None = None
    """What it adds to live memory, while it does."""
    born: int = -1
    """The frame in which its storage was made or orphaned."""
    is_gpu_written: bool = False
    is_staging: bool = False
    """Whether it is filled through a mapping, so that a copy from it is an upload."""
    fills: dict[tuple[Image, BlockBox], tuple[int, int]] = field(default_factory=dict)
    """The uploads to new storage: the digest of each, and the version that it left."""
    last_change: tuple[Image, BlockBox, int] | None = None
    """The last of the other uploads, and the version that it left. It is digested only if it is discarded."""
    sealed: list[int] = field(default_factory=list)
    # This frame's uploads, kept by the ledger.
    frame: int = -1
    first_place: object = None
    last_place: object = None
    revisited: bool = False
    redundant_calls: int = 0
    redundant_bytes: int = 0
    stack: Stack = ()
    stack_stage: int = 0

    @property
    def size(self) -> int:
        """Of level 0, which is what a finding quotes. No copy may write depth, so its unit is 0."""
        width, height, depth, unit = self.resource.grid()
        return width * height * depth * (unit or 4)

    def touch(self) -> None:
        self.version = next(_versions)
        self.rendered_by = None

    def forget(self, level: int | None = None, box: BlockBox = BlockBox()) -> None:  # noqa: B008
        """The GPU wrote here."""
        self.touch()
        self.is_gpu_written = True
        for (own_level, _), shadow in self.shadows.items():
            if shadow and level in (None, own_level):
                shadow.forget(box)

    def forget_other_encodings(self, image: Image, grid: Grid, box: BlockBox) -> None:
        for other, shadow in self.shadows.items():
            if shadow and other[0] == image[0] and other != image:
                shadow.forget(box if shadow.grid[:3] == grid[:3] else BlockBox())

    def digest(self, image: Image, box: BlockBox) -> int | None:
        """None for what is unknown, and for zeros, which any new storage may be given."""
        shadow = self.shadows.get(image)
        held = shadow.read(box) if shadow else None
        return hash((image[1], box[3:], held)) if held and held != bytes(len(held)) else None

    def note_fill(self, image: Image, box: BlockBox, digest: int) -> None:
        if len(self.fills) < rules.RECREATED_MOST_KEPT:
            self.fills[image, box] = digest, self.version

    def seal(self) -> None:
        """No upload can follow, so only the digests are still needed."""
        self.sealed = self.release()

    def release(self, level: int | None = None) -> list[int]:
        """The storage is gone. Returns the digests of the uploads that it still held."""
        digests = [*self.sealed, *self._intact_uploads(level)]
        self.touch()
        self.is_gpu_written, self.sealed = False, []
        self.fills = {place: fill for place, fill in self.fills.items() if level not in (None, place[0][0])}
        self.shadows = {image: it for image, it in self.shadows.items() if level not in (None, image[0])}
        return digests

    def _intact_uploads(self, level: int | None) -> Iterator[int]:
        intact = {
            place: digest
            for place, (digest, version) in self.fills.items()
            if level in (None, place[0][0]) and (version == self.version or digest == self.digest(*place))
        }
        yield from intact.values()
        if self.last_change:
            image, box, version = self.last_change
            is_intact = version == self.version and level in (None, image[0]) and (image, box) not in intact
            if is_intact and (digest := self.digest(image, box)):
                yield digest


class ShadowStore:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = self.peak = 0
        self._owners: weakref.WeakKeyDictionary[Shadow, tuple[weakref.ref[Content], Image]] = (
            weakref.WeakKeyDictionary()
        )

    def allocate(self, content: Content, image: Image, grid: Grid, frame: int) -> Shadow | None:
        """None when the cap leaves no room."""
        memory = grid.width * grid.height * grid.depth * (grid.unit + 1)
        shadow = content.shadows[image] = Shadow(grid) if self._make_room(memory, frame) else None
        if shadow:
            self._owners[shadow] = weakref.ref(content), image
            self.held += memory
            self.peak = max(self.peak, self.held)
            weakref.finalize(shadow, self._freed, memory)
        return shadow

    def _freed(self, size: int) -> None:
        self.held -= size

    def _make_room(self, size: int, frame: int) -> bool:
        """Gives up shadows that were idle for a frame, so that assets make way for what keeps changing."""
        if size <= self.limit < self.held + size:
            for owner, image in [
                place for shadow, place in self._owners.items() if shadow.last_frame < frame - 1
            ]:
                if self.held + size > self.limit and (content := owner()):
                    content.shadows[image] = None
        return self.held + size <= self.limit
