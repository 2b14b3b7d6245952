"""The harness's listener: it keeps what a target uploads and draws, as the protocol reports it."""

import weakref
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count as numbers
from typing import Any, TypedDict

from conformance.adapter import Bound
from conformance.observe.python.events import DrawCall, Listener, TextureWrite
from conformance.observe.python.resources import Device, Records, Resource
from conformance.observe.python.watcher import Watcher
from refmodel import Count

GL_TEXEL_BYTES = 4


class Upload(TypedDict, total=False):
    to: str
    data: str
    size: list[int]
    bytes: int
    into: int
    offset: int | None
    digest: int


@dataclass
class Traffic:
    uploads: list[Upload] = field(default_factory=list)
    draws: list[dict[str, object]] = field(default_factory=list)
    has_allocated: bool = False
    sampled: list[Bound] = field(default_factory=list)
    """The textures that the last draw could sample."""

    def texture_bytes(self) -> int:
        return sum(upload["bytes"] for upload in self.uploads if upload.get("size"))


Accounts = Callable[[Device | None], Traffic]


class TrafficListener(Listener):
    wants_inputs = True

    def __init__(self) -> None:
        self._accounts: Accounts | None = None
        self._follower = Listener()
        # They live as long as their bind group, as they do in the driver.
        self._members: Records[tuple[Sequence[Any], Sequence[Any]]] = Records()
        self._identities: weakref.WeakKeyDictionary[Resource, int] = weakref.WeakKeyDictionary()
        self._unused_identities = numbers()

    @contextmanager
    def recording(self, into: Accounts) -> Iterator[None]:
        self._accounts = into
        try:
            yield
        finally:
            self._accounts = None

    @contextmanager
    def forwarding(self, follower: Listener) -> Iterator[None]:
        """It hears of draws and of the lives of resources."""
        self._follower = follower
        try:
            yield
        finally:
            self._follower = Listener()

    def sampled_by(self, draw: DrawCall) -> list[Bound]:
        members = list(filter(None, map(self._members.get, draw.groups)))
        sampler = next((sampler for _, samplers in members for sampler in samplers), None)
        return [Bound(view.texture, sampler, view) for views, _ in members for view in views]

    def made(self, resource: Resource) -> None:
        self._follower.made(resource)

    def freed(self, resource: Resource) -> None:
        self._follower.freed(resource)

    def dropped(self, resource: Resource) -> None:
        self._follower.dropped(resource)

    def shaders_ran(self, draws: int, dispatches: int) -> None:
        self._follower.shaders_ran(draws, dispatches)

    def buffer_written(self, count: Count | None, buffer: Resource, offset: int, data: memoryview) -> None:
        self._note_bytes(buffer, offset, data)

    def chunks_written(
        self, count: Count | None, buffer: Resource, chunks: Sequence[tuple[int, memoryview]]
    ) -> None:
        self.mapping_written(buffer, memoryview(b"".join(data for _, data in chunks)))

    def mapping_written(self, buffer: Resource, data: memoryview) -> None:
        self._note_bytes(buffer, None, data)

    def _note_bytes(self, buffer: Resource, offset: int | None, data: memoryview) -> None:
        if self._accounts:
            upload = Upload(to="buffer", data=data.hex(), into=self._identity(buffer), offset=offset)
            self._accounts(buffer.device).uploads.append(upload)

    def _identity(self, resource: Resource) -> int:
        return self._identities.setdefault(resource, next(self._unused_identities))

    def immediates_written(self, size: int) -> None:
        self.uniform_written(memoryview(bytes(size)))

    def uniform_written(self, data: memoryview) -> None:
        if self._accounts:
            self._accounts(None).uploads.append({"to": "uniform", "data": data.hex()})

    def texture_written(self, count: Count | None, write: TextureWrite) -> None:
        self.texture_copy_recorded(write)

    def texture_copy_recorded(self, write: TextureWrite) -> None:
        texture, level, grid, box, rows, is_compressed, _ = write
        if self._accounts:
            # GL converts texels as it takes them, so each counts as the RGBA8 that the profiles speak of.
            unit = GL_TEXEL_BYTES if texture.device.api == "moderngl" and not is_compressed else grid.unit
            size, payload = (
                [] if level else list(texture.extent[:2]),
                box.width * box.height * box.depth * unit,
            )
            upload = Upload(to="texture", size=size, bytes=payload, into=self._identity(texture))
            if rows:
                upload["digest"] = zlib.crc32(rows.data, zlib.crc32(repr((level, box, rows[1:])).encode()))
            self._accounts(texture.device).uploads.append(upload)

    def storage_replaced(self, resource: Resource, level: int) -> None:
        if self._accounts and resource.kind == "texture" and level == 0:
            self._accounts(resource.device).has_allocated = True

    def group_made(self, group: object, views: Sequence[Any], samplers: Sequence[Any]) -> None:
        self._members.put(group, (views, samplers))

    def draw_recorded(self, draw: DrawCall) -> None:
        self._follower.draw_recorded(draw)
        if not self._accounts or draw.instances is None:
            return
        traffic = self._accounts(draw.device)
        if draw.target_size:
            traffic.draws.append({"size": list(draw.target_size[:2]), "instances": draw.instances})
        traffic.sampled = self.sampled_by(draw)

    def lost_track(self, error: Exception | None = None) -> None:
        """What was not observed must not pass."""
        self._follower.lost_track(error)
        if self._accounts and error:
            raise error


TRAFFIC = TrafficListener()
WATCHER = Watcher(TRAFFIC)
