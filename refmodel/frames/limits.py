"""How much one backend may send and draw in each frame: FRAME-1 to FRAME-7."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from refmodel.core.formats import GPU_FORMATS
from refmodel.core.history import REQUIRED_DEPTH
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.frames.scene import Buffer, Map, ModelScene

SHARED_BYTES = 16
WRITE_ALIGNMENT = 4


class Limit(NamedTuple):
    clause: str
    resource: str
    most: int
    """Bytes uploaded, or for FRAME-5 instances drawn."""


@dataclass
class FrameReader:
    """Remembers what one backend has had to take in."""

    _versions: dict[str, int] = field(default_factory=dict)
    _shared_by_pass: dict[int | str, bytes] = field(default_factory=dict)
    _passes_since_change: set[int] = field(default_factory=set)

    def hear(self) -> None:
        """Call after each change to the scene."""
        self._passes_since_change.clear()

    def draw(self, scene: ModelScene, passes: Sequence[int]) -> list[Limit]:
        names = meshes_drawn(scene, passes)
        targets = [name for name in maps_of(scene, names) if scene.maps[name].kind == "target"]
        meshes = [scene.meshes[name] for name in names]

        limits = [limit for item in scene.buffers.items() for limit in self._buffer_limits(*item)]
        limits += [self._map_limit(scene, *item) for item in scene.maps.items()]
        drawn: list[int | str] = [*passes, *targets]
        stale = [key for key in drawn if self._shared_by_pass.get(key) != scene.shared]
        joined = any(material.joins_shared_group for material in scene.materials.values())
        limits.append(Limit("FRAME-4.a" if joined else "FRAME-4", "shared", SHARED_BYTES * len(stale)))
        if self._passes_since_change.issuperset(passes):
            limits.append(Limit("FRAME-7", "everything", 0))

        # What the frame does not use may or may not have been taken in, so it keeps its allowance.
        for name in (name for mesh in meshes for name in (mesh.colors, mesh.matrices)):
            self._versions[name] = scene.buffers[name].history.version
        for name in maps_of(scene, names):
            self._versions[name] = scene.maps[name].version
        self._shared_by_pass.update(dict.fromkeys(stale, scene.shared))
        self._passes_since_change.update(passes)
        return limits

    def _buffer_limits(self, name: str, buffer: Buffer) -> list[Limit]:
        seen = self._versions.get(name)
        if seen == buffer.history.version:
            return [Limit("FRAME-3" if buffer.dynamic else "FRAME-2", name, 0)]
        limits = [Limit("FRAME-2", name, len(buffer.data))]
        ranges = None if seen is None else buffer.history.parts_since(seen)
        if ranges and len(ranges) <= REQUIRED_DEPTH:
            first_word = min(part.start for part in ranges) // WRITE_ALIGNMENT
            end_word = -(-max(part.stop for part in ranges) // WRITE_ALIGNMENT)
            limits.append(Limit("FRAME-1", name, (end_word - first_word) * WRITE_ALIGNMENT))
        return limits

    def _map_limit(self, scene: ModelScene, name: str, map: Map) -> Limit:
        if map.kind == "target":
            return Limit("FRAME-5", name, scene.meshes[map.mesh].count)
        if self._versions.get(name) == map.version:
            return Limit("FRAME-6", name, 0)
        if map.kind == "atlas":
            return Limit("FRAME-6", name, GPU_FORMATS["bc1-rgba-unorm"].bytes_of(map.width, map.height, 1))
        return Limit("FRAME-6", name, BYTES_PER_TEXEL * map.width * map.height)


def meshes_drawn(scene: ModelScene, passes: Sequence[int]) -> list[str]:
    """Those of the passes, and then those of the targets that they read."""
    names = [name for index in passes for name in scene.passes[index]]
    maps = (scene.maps[name] for name in maps_of(scene, names))
    return names + [map.mesh for map in maps if map.kind == "target"]


def maps_of(scene: ModelScene, meshes: Sequence[str]) -> list[str]:
    maps = (scene.materials[scene.meshes[name].material].map for name in meshes)
    return [name for name in dict.fromkeys(maps) if name]
