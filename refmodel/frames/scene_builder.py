"""Builds the model's scene from a `scene` step, and makes up the contents of its changes."""

import struct

from refmodel.core.steps import InvalidProgram, MakeScene, MaterialOutline, pattern, require
from refmodel.frames.scene import (
    COLOR_BYTES,
    MATRIX_BYTES,
    Buffer,
    Map,
    Material,
    Mesh,
    ModelScene,
    column_of,
)

QUAD_WIDTH = 4
SLOTS_PER_INSTANCE = 2
MAX_SHOWN_INSTANCES = 256
MAX_INSTANCES = 1 << 15
IMAGE_MAPS = ("host", "host2", "atlas", "atlas2")


class SceneBuilder:
    """Makes contents and sizes that tell which resource an upload belongs to."""

    def __init__(self, step: MakeScene) -> None:
        self.serial = 0
        self._past_colors: set[bytes] = set()
        self.slots: dict[str, range] = {}
        """For each buffer of matrices, the places in a picture that its instances may take."""
        self._shown_every: dict[str, int] = {}
        passes = [list(step.meshes)] if step.passes is None else list(map(list, step.passes))
        self.scene = scene = ModelScene(0, self.color(), {}, {}, {}, {}, passes)
        for name in step.meshes:
            self._add_mesh(name, step)
        for name, buffer in scene.buffers.items():
            buffer.data[:] = (
                self.matrices(name, range(len(buffer.data) // MATRIX_BYTES))
                if name in self.slots
                else self.noise(len(buffer.data))
            )
        for name in step.dynamic:
            require(name in scene.buffers, f"there is no buffer {name!r}")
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

    def moved(self, name: str, instances: range) -> bytes:
        """Matrices that put these instances in the slot that the first of them is not in."""
        slot = column_of(self.scene.buffers[name], instances[0]) // QUAD_WIDTH % SLOTS_PER_INSTANCE
        return self.matrices(name, instances, 1 - slot)

    def matrices(self, name: str, instances: range, slot: int = 0) -> bytes:
        """Each instance is in one of its two slots. The z scale only makes each matrix unique."""
        matrices = bytearray()
        for index in instances:
            self.serial += 1
            shown, skipped = divmod(index, self._shown_every[name])
            first_slot = -SLOTS_PER_INSTANCE if skipped else self.slots[name][SLOTS_PER_INSTANCE * shown]
            column = (first_slot + slot) * QUAD_WIDTH
            matrices += struct.pack(
                "<16f", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 + self.serial / 8191, 0, column, 0, 0, 1
            )
        return bytes(matrices)

    def _add_mesh(self, name: str, step: MakeScene) -> None:
        scene, outline, count = self.scene, step.meshes[name], step.meshes[name].count
        mesh = Mesh(count, f"{outline.colors or name}.colors", f"{name}.matrices", outline.material or name)
        scene.meshes[name] = mesh
        # A reader of a target sees only its first column, so a mesh with no neighbours stands there.
        is_in_a_pass = any(name in names for names in scene.passes)
        first_slot = scene.width // QUAD_WIDTH if is_in_a_pass else 0
        require(1 <= count <= MAX_INSTANCES, f"a mesh has 1 to {MAX_INSTANCES} instances")
        require(outline.every >= 1, "every must be 1 or more")
        slots = SLOTS_PER_INSTANCE * len(range(0, count, outline.every))
        self.slots[mesh.matrices] = range(first_slot, first_slot + slots)
        self._shown_every[mesh.matrices] = outline.every
        scene.width += slots * QUAD_WIDTH
        widest = MAX_SHOWN_INSTANCES * SLOTS_PER_INSTANCE * QUAD_WIDTH
        require(scene.width <= widest, f"a scene shows 1 to {MAX_SHOWN_INSTANCES} instances")
        scene.buffers[mesh.matrices] = Buffer(bytearray(MATRIX_BYTES * count))
        colors = scene.buffers.setdefault(mesh.colors, Buffer(bytearray())).data
        colors += bytes(max(COLOR_BYTES * count - len(colors), 0))
        if mesh.material not in scene.materials:
            given = step.materials.get(mesh.material, MaterialOutline())
            scene.materials[mesh.material] = Material(self.color(), given.map, given.joins_shared_group)

    def _map(self, name: str) -> Map:
        scene = self.scene
        if name in IMAGE_MAPS:
            second = IMAGE_MAPS.index(name) % 2
            if name.startswith("host"):
                return Map("host", 5 + 2 * second, 3, self.opaque_color())
            return Map("atlas", 12 + 8 * second, 8, bytes((255, 255 * second, 0, 255)))
        mesh = name.removesuffix(".target")
        require(mesh != name and mesh in scene.meshes, f"unknown map {name!r}")
        own_map = scene.materials[scene.meshes[mesh].material].map
        require(own_map in (None, *IMAGE_MAPS), "a target's mesh cannot read a target")
        return Map("target", scene.width, 2 + len(scene.maps), mesh=mesh)
