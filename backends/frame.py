"""What a frame uploads and renders, and in which order (the FRAME clauses), whatever the GPU API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from backends.scene import Atlas, Buffer, Host, Mesh, Scene, Target
from conformance.adapter import Image


@dataclass(frozen=True)
class InstancedDraw:
    """One instanced draw, in objects of the GPU library."""

    count: int
    colors: Any
    matrices: Any
    shared: Any
    material: Any
    map: Any


def viewport_width(target_width: int) -> int:
    """A power of two. It is compiled into the shader, so a few shaders serve targets of every width."""
    return 1 << (target_width - 1).bit_length()


class Painter(Protocol):
    """Performs a frame's GPU calls, and owns what it creates."""

    def create_buffer(self, size: int) -> Any: ...
    def write_buffer(self, buffer: Any, offset: int, data: memoryview) -> None: ...
    def create_texture(self, width: int, height: int) -> Any: ...
    def write_texture(self, texture: Any, image: Image) -> None: ...
    def upload_atlas(self, image: Image) -> Any: ...
    def draw(self, texture: Any, draws: Sequence[InstancedDraw]) -> None: ...
    def release(self) -> None: ...


class FrameCache:
    def __init__(self, painter: Painter) -> None:
        self._painter = painter
        self._objects: dict[Buffer | Host | Atlas | Target, Any] = {}
        self._versions: dict[Buffer | Host, int] = {}
        self._rendered_this_frame: set[Target] = set()

    def render(self, scene: Scene, passes: Sequence[int]) -> list[Any]:
        self._rendered_this_frame.clear()
        return [self._target(scene, scene.passes[index]) for index in passes]

    def release(self) -> None:
        self._painter.release()
        self._objects.clear()
        self._versions.clear()

    def _target(self, scene: Scene, target: Target) -> Any:
        if target not in self._objects:
            self._objects[target] = self._painter.create_texture(target.width, target.height)
        if target not in self._rendered_this_frame:
            draws = [self._draw(scene, mesh) for mesh in target.meshes]
            self._painter.draw(self._objects[target], draws)
            self._rendered_this_frame.add(target)
        return self._objects[target]

    def _draw(self, scene: Scene, mesh: Mesh) -> InstancedDraw:
        return InstancedDraw(
            count=mesh.count,
            colors=self._buffer(mesh.colors),
            matrices=self._buffer(mesh.matrices),
            shared=self._buffer(scene.shared),
            material=self._buffer(mesh.material.color),
            map=self._map(scene, mesh.material.map),
        )

    def _map(self, scene: Scene, source: Host | Atlas | Target | None) -> Any:
        match source:
            case Host():
                return self._host(source)
            case Atlas():
                return self._atlas(source)
            case Target():
                return self._target(scene, source)
        return None

    def _buffer(self, buffer: Buffer) -> Any:
        if buffer not in self._objects:
            self._objects[buffer] = self._painter.create_buffer(len(buffer.data))
        span = buffer.dirty_span(self._versions.get(buffer))
        if span.stop > span.start:
            self._painter.write_buffer(self._objects[buffer], span.start, memoryview(buffer.data)[span])
        self._versions[buffer] = buffer.version
        return self._objects[buffer]

    def _host(self, host: Host) -> Any:
        if host not in self._objects:
            self._objects[host] = self._painter.create_texture(host.image.width, host.image.height)
        if self._versions.get(host) != host.version:
            self._painter.write_texture(self._objects[host], host.image)
            self._versions[host] = host.version
        return self._objects[host]

    def _atlas(self, atlas: Atlas) -> Any:
        if atlas not in self._objects:
            self._objects[atlas] = self._painter.upload_atlas(atlas.image)
        return self._objects[atlas]
