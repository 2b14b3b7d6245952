"""The `frame` profile: the FRAME clauses."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace

from refmodel.conditions.texels import ShowsColumns
from refmodel.conditions.traffic import (
    BytesOfAll,
    BytesOfBuffer,
    BytesOfTexture,
    BytesOfUniform,
    InstancesInto,
)
from refmodel.expectations import Expectation, PlannedStep
from refmodel.frame import FrameReader, Limit
from refmodel.observations import DRAWS, PICTURES, UPLOADS
from refmodel.scene import MATRIX_BYTES, Scene, draw
from refmodel.scene_builder import QUAD_WIDTH, SLOTS_PER_INSTANCE, SceneBuilder
from refmodel.scene_requests import floats, host_texels, scene_request
from refmodel.steps import (
    MAX_TIMES,
    DrawFrame,
    EditBuffer,
    InvalidProgram,
    MakeScene,
    PaintHost,
    SetMaterial,
    SetShared,
    Step,
    require,
)


class FrameOracle:
    builder: SceneBuilder
    scene: Scene

    def __init__(self) -> None:
        self.needs: set[str] = set()
        self.readers = (FrameReader(), FrameReader())

    def plan(self, index: int, step: Step) -> PlannedStep:
        require(isinstance(step, MakeScene) == (index == 0), "a program has one scene, first")
        if isinstance(step, DrawFrame):
            return self._frame(step)
        for reader in self.readers:
            reader.hear()
        match step:
            case MakeScene():
                self.builder = SceneBuilder(step)
                self.scene = self.builder.scene
                if any(map.kind == "atlas" for map in self.scene.maps.values()):
                    self.needs.add("compressed-textures")
                return PlannedStep(scene_request(self.scene), [], "FRAME-1")
            case EditBuffer():
                return PlannedStep(replace(step, data=self._edit(step)), [], "FRAME-1")
            case SetShared():
                self.scene.shared = self.builder.recolored(self.scene.shared, step.channel)
                return PlannedStep(replace(step, color=floats(self.scene.shared)), [], "FRAME-4")
            case SetMaterial() if material := self.scene.materials.get(step.material):
                material.color = self.builder.recolored(material.color, step.channel)
                return PlannedStep(replace(step, color=floats(material.color)), [], "FRAME-4")
            case PaintHost() if (host := self.scene.maps.get(step.host)) and host.kind == "host":
                host.color, host.version = self.builder.opaque_color(), host.version + 1
                return PlannedStep(replace(step, data=host_texels(host)), [], "FRAME-6")
        raise InvalidProgram(
            "the frame profile has no such step, or the scene no such material or host source"
        )

    def _edit(self, step: EditBuffer) -> bytes:
        require(step.buffer in self.scene.buffers, f"there is no buffer {step.buffer!r}")
        require((step.offset is None) == (step.length is None), "offset and length go together")
        require(1 <= step.times <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        buffer, start = self.scene.buffers[step.buffer], step.offset or 0
        stop = len(buffer.data) if step.length is None else start + step.length
        require(0 <= start < stop <= len(buffer.data), "the range must be inside the buffer")
        if step.buffer in self.builder.first_slots:
            require(start % MATRIX_BYTES == stop % MATRIX_BYTES == 0, "matrices are edited whole")
            data = self.builder.moved(step.buffer, range(start // MATRIX_BYTES, stop // MATRIX_BYTES))
        else:
            data = self.builder.unlike(buffer.data[start:stop])
        buffer.data[start:stop] = data
        for _ in range(step.times):
            buffer.history.record(None if step.length is None else range(start, stop))
        return data

    def _frame(self, step: DrawFrame) -> PlannedStep:
        known = range(len(self.scene.passes))
        passes = tuple(known) if step.passes is None else step.passes
        require(0 < len(passes) == len(set(passes).intersection(known)), "a frame lists its passes, once")
        expectations = list(self._pictures(step.reader, passes))
        for limit in self.readers[step.reader].draw(self.scene, passes):
            expectations += self._traffic(limit)
        return PlannedStep(replace(step, passes=passes), expectations, "FRAME-2")

    def _pictures(self, reader: int, passes: Sequence[int]) -> Iterator[Expectation]:
        """A quad's columns show different inputs, so a wrong column tells which clause is broken."""
        scene = self.scene
        for position, index in enumerate(passes):
            columns = {"FRAME-1": list(range(0, scene.width, QUAD_WIDTH)), "FRAME-4": []}
            for mesh in (scene.meshes[name] for name in scene.passes[index]):
                first = self.builder.first_slots[mesh.matrices] * QUAD_WIDTH
                quads = range(first, first + mesh.count * SLOTS_PER_INSTANCE * QUAD_WIDTH, QUAD_WIDTH)
                columns["FRAME-4"] += [quad + column for quad in quads for column in (1, 2)]
                if map := scene.materials[mesh.material].map:
                    clause = "FRAME-5" if scene.maps[map].kind == "target" else "FRAME-6"
                    columns.setdefault(clause, []).extend(quad + 3 for quad in quads)
            picture = draw(scene, scene.passes[index])
            for clause, shown in columns.items():
                yield Expectation(clause, ShowsColumns(PICTURES, position, picture, shown), reader)

    def _traffic(self, limit: Limit) -> Iterator[Expectation]:
        scene, (clause, name, most) = self.scene, limit
        if name in scene.buffers:
            sent = BytesOfBuffer(UPLOADS, name, most, bytes(scene.buffers[name].data))
            yield Expectation(clause, sent, name, needs="regional-updates" if clause == "FRAME-1" else None)
        elif name in scene.maps:
            size, is_target = (scene.maps[name].width, scene.maps[name].height), clause == "FRAME-5"
            if is_target:
                yield Expectation(clause, InstancesInto(DRAWS, name, most, size), name)
            yield Expectation(clause, BytesOfTexture(UPLOADS, name, 0 if is_target else most, size), name)
        elif name == "shared":
            content = struct.pack("<4f", *floats(scene.shared))
            yield Expectation(clause, BytesOfUniform(UPLOADS, name, most, content), name)
        else:
            yield Expectation(clause, BytesOfAll(UPLOADS, name, most), "idle")
