"""The scene of the `frame` profile, on the CPU. Any number of renderers may read one."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from backends.history import History
from conformance.adapter import ByteRange, Color, Image, MeshDescription, SceneDescription

COLOR_STRIDE = 4
MATRIX_STRIDE = 64
WRITE_ALIGNMENT = 4

Item = TypeVar("Item")


class Buffer:
    """Bytes held by reference, with the history of the ranges announced in them."""

    def __init__(self, data: bytearray) -> None:
        self.data = data
        self._history: History[ByteRange] = History()

    @property
    def version(self) -> int:
        return self._history.version

    def mark_dirty(self, byte_range: ByteRange | None = None) -> None:
        if byte_range is None:
            self._history.record_whole()
        elif 0 <= byte_range.offset <= byte_range.offset + byte_range.length <= len(self.data):
            self._history.record_part(byte_range)
        else:
            raise ValueError(f"{byte_range!r} is not inside a buffer of {len(self.data)} bytes")

    def dirty_span(self, since: int | None) -> slice:
        """What a reader at version `since` lacks, rounded out to whole words. None has read nothing."""
        ranges = None if since is None else self._history.parts_since(since)
        if ranges is None:
            return slice(0, len(self.data))
        start = min((part.offset for part in ranges if part.length), default=0)
        stop = max((part.offset + part.length for part in ranges if part.length), default=0)
        return slice(start - start % WRITE_ALIGNMENT, stop + -stop % WRITE_ALIGNMENT)


class ColorUniform(Buffer):
    def __init__(self, color: Color) -> None:
        super().__init__(bytearray(struct.pack("4f", *color)))

    def set(self, color: Color) -> None:
        packed = struct.pack("4f", *color)
        if packed != self.data:
            self.data[:] = packed
            self.mark_dirty()


@dataclass(eq=False)
class Host:
    image: Image
    version: int = 0


@dataclass(eq=False)
class Atlas:
    image: Image


@dataclass(eq=False)
class Target:
    """Something drawn to: a render target, or the picture of a pass."""

    width: int
    height: int
    meshes: "list[Mesh]"


@dataclass(eq=False)
class Material:
    color: ColorUniform
    map: Host | Atlas | Target | None


@dataclass(eq=False)
class Mesh:
    count: int
    colors: Buffer
    matrices: Buffer
    material: Material


class Scene:
    """Usage hints and `joins_shared_group` change nothing: each uniform has a buffer of its own."""

    def __init__(self, description: SceneDescription) -> None:
        width = description.width
        self.shared = ColorUniform(description.shared)
        self._buffers = {name: _buffer(name, item.data) for name, item in description.buffers.items()}
        self._hosts = {name: Host(image) for name, image in description.hosts.items()}
        atlases = {name: Atlas(image) for name, image in description.atlases.items()}
        targets = {name: Target(width, item.height, []) for name, item in description.targets.items()}
        maps: dict[str, Host | Atlas | Target] = {**self._hosts, **atlases, **targets}
        self._materials = {
            name: Material(
                ColorUniform(item.color), None if item.map is None else _find("map", maps, item.map)
            )
            for name, item in description.materials.items()
        }
        meshes = {name: self._mesh(name, item) for name, item in description.meshes.items()}
        for name, item in description.targets.items():
            mesh = _find("mesh", meshes, item.mesh)
            if isinstance(mesh.material.map, Target):
                raise ValueError(f"target {name!r} shows mesh {item.mesh!r}, whose map is a target too")
            targets[name].meshes.append(mesh)
        self.passes = [
            Target(width, 1, [_find("mesh", meshes, name) for name in names]) for names in description.passes
        ]

    def mark_buffer_dirty(self, name: str, byte_range: ByteRange | None = None) -> None:
        _find("buffer", self._buffers, name).mark_dirty(byte_range)

    def mark_host_frame(self, name: str) -> None:
        _find("host source", self._hosts, name).version += 1

    def set_shared(self, color: Color) -> None:
        self.shared.set(color)

    def set_material_color(self, name: str, color: Color) -> None:
        _find("material", self._materials, name).color.set(color)

    def _mesh(self, name: str, item: MeshDescription) -> Mesh:
        colors = _find("buffer", self._buffers, item.colors)
        matrices = _find("buffer", self._buffers, item.matrices)
        capacity = min(len(colors.data) // COLOR_STRIDE, len(matrices.data) // MATRIX_STRIDE)
        if not 0 <= item.count <= capacity:
            raise ValueError(f"mesh {name!r} has {item.count} instances, but its buffers hold {capacity}")
        return Mesh(item.count, colors, matrices, _find("material", self._materials, item.material))


def _buffer(name: str, data: bytearray) -> Buffer:
    if not data or len(data) % WRITE_ALIGNMENT:
        raise ValueError(f"buffer {name!r} has {len(data)} bytes, not a positive multiple of 4")
    return Buffer(data)


def _find(kind: str, items: Mapping[str, Item], name: str) -> Item:
    if name not in items:
        raise ValueError(f"the scene has no {kind} named {name!r}")
    return items[name]
