"""Spells out a scene for a target. docs/targets.md describes the fields."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from refmodel.core.steps import Step
from refmodel.frames.scene import Map, Mesh, ModelScene


@dataclass(frozen=True)
class BufferRequest:
    data: bytes
    usage: str


@dataclass(frozen=True)
class ImageRequest:
    width: int
    height: int
    data: bytes


@dataclass(frozen=True)
class TargetRequest:
    height: int
    mesh: str


@dataclass(frozen=True)
class MaterialRequest:
    color: tuple[float, ...]
    map: str | None
    joins_shared_group: bool


@dataclass(frozen=True)
class SceneRequest(Step):
    op = "scene"
    width: int
    shared: tuple[float, ...]
    buffers: Mapping[str, BufferRequest]
    hosts: Mapping[str, ImageRequest]
    atlases: Mapping[str, ImageRequest]
    targets: Mapping[str, TargetRequest]
    materials: Mapping[str, MaterialRequest]
    meshes: Mapping[str, Mesh]
    passes: Sequence[Sequence[str]]


def scene_request(scene: ModelScene) -> SceneRequest:
    def maps(kind: str) -> list[tuple[str, Map]]:
        return [(name, map) for name, map in scene.maps.items() if map.kind == kind]

    return SceneRequest(
        scene.width,
        floats(scene.shared),
        {
            name: BufferRequest(bytes(each.data), "dynamic" if each.dynamic else "static")
            for name, each in scene.buffers.items()
        },
        {name: ImageRequest(map.width, map.height, host_texels(map)) for name, map in maps("host")},
        {name: ImageRequest(map.width, map.height, _bc1_blocks(map)) for name, map in maps("atlas")},
        {name: TargetRequest(map.height, map.mesh) for name, map in maps("target")},
        {
            name: MaterialRequest(floats(each.color), each.map, each.joins_shared_group)
            for name, each in scene.materials.items()
        },
        scene.meshes,
        scene.passes,
    )


def floats(color: bytes) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in color)


def host_texels(map: Map) -> bytes:
    return map.color * (map.width * map.height)


def _bc1_blocks(map: Map) -> bytes:
    red, green, blue, _ = map.color
    endpoint = (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3
    return struct.pack("<HHI", endpoint, 0, 0) * (map.width * map.height // 16)
