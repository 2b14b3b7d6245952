"""Builds the model's scene from a `scene` step, and spells it out for a target."""

import struct
from typing import Any

from conformance.judge.planner import InvalidProgram, Step, pattern, require
from refmodel.scene import COLOR_BYTES, Buffer, Map, Material, Mesh, Scene

QUAD_WIDTH = 4
SLOTS_PER_INSTANCE = 2
MAX_INSTANCES = 256
IMAGE_MAPS = ("host", "host2", "atlas", "atlas2")


class SceneBuilder:
    """Makes contents and sizes that tell which resource an upload belongs to."""

    def __init__(self, step: Step) -> None:
        self.serial = 0
        self._past_colors: set[bytes] = set()
        self.first_slots: dict[str, int] = {}
        self.scene = Scene(0, self.color(), {}, {}, {}, {}, step.get("passes", [list(step["meshes"])]))
        for name, mesh in step["meshes"].items():
            self._add_mesh(name, mesh, step.get("materials", {}))
        scene = self.scene
        for name, buffer in scene.buffers.items():
            buffer.data[:] = (
                self.matrices(name, range(len(buffer.data) // 64))
                if name in self.first_slots
                else self.noise(len(buffer.data))
            )
        for name in step.get("dynamic", ()):
            scene.buffers[name].dynamic = True
        for material in scene.materials.values():
            if material.map is not None and material.map not in scene.maps:
                scene.maps[material.map] = self._map(material.map)
        require(scene.passes and all(scene.passes), "a scene needs passes, and a pass needs meshes")
        for names in scene.passes:
            require(
                len(set(names)) == len(names) and set(names) <= scene.meshes.keys(),
                "a pass lists known meshes, once",
            )

    def noise(self, size: int) -> bytes:
        self.serial += 1
        return pattern(self.serial, size)

    def color(self) -> bytes:
        return self.noise(COLOR_BYTES)

    def unlike(self, old: bytes | bytearray) -> bytes:
        """Each byte is far enough from the old one to show in a picture."""
        noise = self.noise(len(old))
        return bytes((before + 8 + step % 240) % 256 for before, step in zip(old, noise, strict=True))

    def recolored(self, old: bytes, channel: int | None) -> bytes:
        """Never a colour that a uniform has had: a backend may or may not notice that."""
        require(channel in (None, *range(COLOR_BYTES)), "a channel is 0 to 3")
        self._past_colors.add(old)
        for _ in range(256):
            new = self.unlike(old)
            if channel is not None:
                new = old[:channel] + new[channel : channel + 1] + old[channel + 1 :]
            if new not in self._past_colors:
                return new
        raise InvalidProgram("this channel has no new value left")

    def opaque_color(self) -> bytes:
        return self.color()[:3] + b"\xff"

    def matrices(self, name: str, instances: range, moved: int = 0) -> bytes:
        """Each instance is in one of its two slots. The z scale only makes each matrix unique."""
        matrices = b""
        for index in instances:
            self.serial += 1
            column = (self.first_slots[name] + SLOTS_PER_INSTANCE * index + moved) * QUAD_WIDTH
            matrices += struct.pack(
                "<16f", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 + self.serial / 8191, 0, column, 0, 0, 1
            )
        return matrices

    def _add_mesh(self, name: str, fields: dict[str, Any], materials: dict[str, Any]) -> None:
        scene, count = self.scene, fields.get("count", 1)
        mesh = Mesh(
            count, f"{fields.get('colors', name)}.colors", f"{name}.matrices", fields.get("material", name)
        )
        scene.meshes[name] = mesh
        # A reader of a target sees only its first column, so a mesh with no neighbours stands there.
        is_in_a_pass = any(name in names for names in scene.passes)
        self.first_slots[mesh.matrices] = scene.width // QUAD_WIDTH if is_in_a_pass else 0
        scene.width += count * SLOTS_PER_INSTANCE * QUAD_WIDTH
        require(
            count >= 1 and scene.width <= MAX_INSTANCES * 8, f"a scene has 1 to {MAX_INSTANCES} instances"
        )
        scene.buffers[mesh.matrices] = Buffer(bytearray(64 * count))
        colors = scene.buffers.setdefault(mesh.colors, Buffer(bytearray())).data
        colors += bytes(max(COLOR_BYTES * count - len(colors), 0))
        if mesh.material not in scene.materials:
            given = materials.get(mesh.material, {})
            scene.materials[mesh.material] = Material(
                self.color(), given.get("map"), given.get("joinsSharedGroup", False)
            )

    def _map(self, name: str) -> Map:
        scene = self.scene
        if name in IMAGE_MAPS:
            second = IMAGE_MAPS.index(name) % 2
            if name.startswith("host"):
                return Map("host", 5 + 2 * second, 3, self.opaque_color())
            return Map("atlas", 12 + 8 * second, 8, bytes((255, 255 * second, 0, 255)))
        mesh = name.removesuffix(".target")
        require(mesh != name, f"unknown map {name!r}")
        own_map = scene.materials[scene.meshes[mesh].material].map
        require(own_map in (None, *IMAGE_MAPS), "a target's mesh cannot read a target")
        return Map("target", scene.width, 2 + len(scene.maps), mesh=mesh)


def floats(color: bytes) -> list[float]:
    return [channel / 255 for channel in color]


def description_of(scene: Scene) -> dict[str, Any]:
    def maps(kind: str) -> list[tuple[str, Map]]:
        return [(name, map) for name, map in scene.maps.items() if map.kind == kind]

    return {
        "width": scene.width,
        "shared": floats(scene.shared),
        "buffers": {
            name: {"data": buffer.data.hex(), "usage": "dynamic" if buffer.dynamic else "static"}
            for name, buffer in scene.buffers.items()
        },
        "hosts": {name: _image(map, host_texels(map)) for name, map in maps("host")},
        "atlases": {name: _image(map, _bc1_blocks(map)) for name, map in maps("atlas")},
        "targets": {name: {"height": map.height, "mesh": map.mesh} for name, map in maps("target")},
        "materials": {
            name: {"color": floats(each.color), "map": each.map, "joinsSharedGroup": each.joins_shared_group}
            for name, each in scene.materials.items()
        },
        "meshes": {name: vars(mesh) for name, mesh in scene.meshes.items()},
        "passes": scene.passes,
    }


def host_texels(map: Map) -> bytes:
    return map.color * (map.width * map.height)


def _bc1_blocks(map: Map) -> bytes:
    red, green, blue, _ = map.color
    endpoint = (red >> 3) << 11 | (green >> 2) << 5 | blue >> 3
    return struct.pack("<HHI", endpoint, 0, 0) * (map.width * map.height // 16)


def _image(map: Map, data: bytes) -> dict[str, Any]:
    return {"width": map.width, "height": map.height, "data": data.hex()}
