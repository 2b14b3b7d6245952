"""FRAME."""

import struct
from collections.abc import Iterator

from conformance.judge.planner import PlannedStep, Program, Rule, Step, require
from conformance.judge.scenes import (
    QUAD_WIDTH,
    SLOTS_PER_INSTANCE,
    SceneBuilder,
    description_of,
    floats,
    host_texels,
)
from conformance.judge.textures import MAX_TIMES
from refmodel.frame import FrameReader, Limit
from refmodel.scene import MATRIX_BYTES, TRANSLATION_X, Scene, draw


class FramePlanner:
    builder: SceneBuilder
    scene: Scene

    def __init__(self, program: Program) -> None:
        self.needs: set[str] = set()
        self.readers = (FrameReader(), FrameReader())

    def plan(self, index: int, step: Step) -> PlannedStep:
        operation = step["op"]
        require((operation == "scene") == (index == 0), "a program has one scene, first")
        if operation == "frame":
            return self._frame(step)
        for reader in self.readers:
            reader.hear()
        changes = {
            "scene": (self._scene, "FRAME-1"),
            "edit": (self._edit, "FRAME-1"),
            "shared": (self._shared, "FRAME-4"),
            "material": (self._material, "FRAME-4"),
            "host": (self._host, "FRAME-6"),
        }
        change, clause = changes[operation]
        return PlannedStep(change(step), [], clause)

    def _scene(self, step: Step) -> Step:
        self.builder = SceneBuilder(step)
        self.scene = self.builder.scene
        if any(map.kind == "atlas" for map in self.scene.maps.values()):
            self.needs.add("compressed-textures")
        return {"op": "scene", **description_of(self.scene)}

    def _edit(self, step: Step) -> Step:
        name, is_ranged = step["buffer"], "offset" in step or "length" in step
        buffer = self.scene.buffers[name]
        start, stop = (
            (step["offset"], step["offset"] + step["length"]) if is_ranged else (0, len(buffer.data))
        )
        require(0 <= start < stop <= len(buffer.data), "the range must be inside the buffer")
        if name in self.builder.first_slots:
            require(start % MATRIX_BYTES == stop % MATRIX_BYTES == 0, "matrices are edited whole")
            column = int(struct.unpack_from("<f", buffer.data, start + TRANSLATION_X)[0])
            moved = 1 - column // QUAD_WIDTH % SLOTS_PER_INSTANCE
            data = self.builder.matrices(name, range(start // MATRIX_BYTES, stop // MATRIX_BYTES), moved)
        else:
            data = self.builder.unlike(buffer.data[start:stop])
        buffer.data[start:stop] = data
        require(1 <= step.get("times", 1) <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        for _ in range(step.get("times", 1)):
            buffer.history.record(range(start, stop) if is_ranged else None)
        return {**step, "data": data.hex()}

    def _shared(self, step: Step) -> Step:
        self.scene.shared = self.builder.recolored(self.scene.shared, step.get("channel"))
        return {**step, "color": floats(self.scene.shared)}

    def _material(self, step: Step) -> Step:
        material = self.scene.materials[step["material"]]
        material.color = self.builder.recolored(material.color, step.get("channel"))
        return {**step, "color": floats(material.color)}

    def _host(self, step: Step) -> Step:
        map = self.scene.maps[step["host"]]
        require(map.kind == "host", "only a host source has frames")
        map.color = self.builder.opaque_color()
        map.version += 1
        return {**step, "data": host_texels(map).hex()}

    def _frame(self, step: Step) -> PlannedStep:
        scene, reader = self.scene, step.get("reader", 0)
        passes = step.get("passes", list(range(len(scene.passes))))
        require(reader in (0, 1), "the readers are 0 and 1")
        require(
            passes and len(set(passes)) == len(passes) and min(passes) >= 0, "a frame lists its passes, once"
        )
        rules = list(self._picture_rules(reader, passes))
        for limit in self.readers[reader].draw(scene, passes):
            rules += self._limit_rules(limit)
        return PlannedStep({**step, "passes": passes}, rules, "FRAME-2")

    def _picture_rules(self, reader: int, passes: list[int]) -> Iterator[Rule]:
        """A quad's columns show different inputs, so a wrong column tells which clause is broken."""
        scene = self.scene
        for position, index in enumerate(passes):
            columns: dict[str, list[int]] = {
                "FRAME-1": list(range(0, scene.width, QUAD_WIDTH)),
                "FRAME-4": [],
            }
            for mesh in (scene.meshes[name] for name in scene.passes[index]):
                first = self.builder.first_slots[mesh.matrices] * QUAD_WIDTH
                quads = range(first, first + mesh.count * SLOTS_PER_INSTANCE * QUAD_WIDTH, QUAD_WIDTH)
                columns["FRAME-4"] += [quad + column for quad in quads for column in (1, 2)]
                if map := scene.materials[mesh.material].map:
                    clause = "FRAME-5" if scene.maps[map].kind == "target" else "FRAME-6"
                    columns.setdefault(clause, []).extend(quad + 3 for quad in quads)
            picture = draw(scene, scene.passes[index]).hex()
            for clause, shown in columns.items():
                operand = {"position": position, "picture": picture, "columns": shown}
                yield Rule(clause, "pictures", "showsColumns", operand, reader)

    def _limit_rules(self, limit: Limit) -> Iterator[Rule]:
        scene, (clause, name, most) = self.scene, limit
        bound = {"resource": name, "atMost": most}
        if name in scene.buffers:
            operand = {**bound, "content": scene.buffers[name].data.hex()}
            yield Rule(clause, "uploads", "bytesOfBuffer", operand, name)
        elif name in scene.maps:
            sized = {**bound, "size": [scene.maps[name].width, scene.maps[name].height]}
            if clause == "FRAME-5":
                yield Rule(clause, "draws", "instancesInto", sized, name)
                sized = {**sized, "atMost": 0}
            yield Rule(clause, "uploads", "bytesOfTexture", sized, name)
        elif name == "shared":
            content = struct.pack("<4f", *floats(scene.shared)).hex()
            yield Rule(clause, "uploads", "bytesOfUniform", {**bound, "content": content}, name)
        else:
            yield Rule(clause, "uploads", "bytesOfAll", bound, "idle")
