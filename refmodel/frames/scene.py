"""The scene of the frame profile, and the pictures that it draws."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from refmodel.core.history import History

COLOR_BYTES = 4
MATRIX_BYTES = 64
TRANSLATION_X = 48
CLEAR = bytes(COLOR_BYTES)


@dataclass
class Buffer:
    data: bytearray
    dynamic: bool = False
    history: History[range] = field(default_factory=lambda: History(depth=None))


@dataclass
class Map:
    """A host source or atlas of one colour, or a render target that shows a mesh."""

    kind: Literal["host", "atlas", "target"]
    width: int
    height: int
    color: bytes = CLEAR
    mesh: str = ""
    version: int = 0


@dataclass
class Material:
    color: bytes
    map: str | None = None
    joins_shared_group: bool = False


@dataclass
class Mesh:
    count: int
    colors: str
    matrices: str
    material: str


@dataclass
class ModelScene:
    width: int
    shared: bytes
    buffers: dict[str, Buffer]
    maps: dict[str, Map]
    materials: dict[str, Material]
    meshes: dict[str, Mesh]
    passes: list[list[str]]


def column_of(matrices: Buffer, instance: int) -> int:
    """Where the instance's quad starts. The suite's matrices only move a quad along x."""
    return int(struct.unpack_from("<f", matrices.data, instance * MATRIX_BYTES + TRANSLATION_X)[0])


def draw(scene: ModelScene, meshes: Sequence[str]) -> bytes:
    picture = bytearray(CLEAR * scene.width)
    for name in meshes:
        mesh = scene.meshes[name]
        material = scene.materials[mesh.material]
        other_columns = scene.shared + material.color + _first_texel(scene, material.map)
        colors, matrices = scene.buffers[mesh.colors].data, scene.buffers[mesh.matrices]
        for index in range(mesh.count):
            column = column_of(matrices, index)
            if column < 0:
                continue
            quad = colors[index * COLOR_BYTES : (index + 1) * COLOR_BYTES] + other_columns
            picture[column * COLOR_BYTES : column * COLOR_BYTES + len(quad)] = quad
    return bytes(picture)


def _first_texel(scene: ModelScene, name: str | None) -> bytes:
    if name is None:
        return CLEAR
    map = scene.maps[name]
    return draw(scene, [map.mesh])[:COLOR_BYTES] if map.kind == "target" else map.color
