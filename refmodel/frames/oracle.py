"""The `frame` profile: the FRAME clauses.

The model keeps a scene, and draws it in plain Python, which gives each frame's pictures. For each of two
backends a `FrameReader` says how much of each resource the frame may send, and a `RoomKeeper` how much in
all. A limit holds trivially for uploads that the harness cannot see, so some frames also ask for evidence.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from refmodel.core.conditions.texels import ShowsColumns
from refmodel.core.conditions.traffic import (
    BytesOfAll,
    BytesOfBuffer,
    BytesOfTexture,
    BytesOfUniform,
    BytesOfUniformCalls,
    InstancesInto,
    Limited,
    NothingRepeated,
    SomeOf,
)
from refmodel.core.conditions.values import Equals
from refmodel.core.expectations import THE_REST, Condition, Expectation, PlannedStep, Role
from refmodel.core.observations import DRAWS, ERROR, PICTURES, UPLOADS
from refmodel.core.steps import (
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
from refmodel.frames.limits import FrameReader, Limit, maps_of, meshes_drawn
from refmodel.frames.requests import floats, host_texels, scene_request
from refmodel.frames.room import Room, RoomKeeper
from refmodel.frames.scene import MATRIX_BYTES, ModelScene, draw
from refmodel.frames.scene_builder import QUAD_WIDTH, SceneBuilder

NO_ERROR = Expectation("FRAME-8", Equals(ERROR, None), "error")


@dataclass
class _Backend:
    reader: FrameReader = field(default_factory=FrameReader)
    keeper: RoomKeeper = field(default_factory=RoomKeeper)
    frames: list[int] = field(default_factory=list)
    """The steps in which it drew."""
    passes_drawn: set[int] = field(default_factory=set)
    last_pictures: dict[int, bytes] = field(default_factory=dict)
    """By pass, those of its last frame."""
    changes: list[Step] = field(default_factory=list)
    """Since its last frame."""
    has_idled: bool = False
    """Until then, what it sends in every frame could not be told from what it sends for a change."""


class FrameOracle:
    builder: SceneBuilder
    scene: ModelScene

    def __init__(self) -> None:
        self.needs: set[str] = set()
        self.backends = (_Backend(), _Backend())

    def plan(self, index: int, step: Step) -> PlannedStep:
        require(isinstance(step, MakeScene) == (index == 0), "a program has one scene, first")
        if isinstance(step, DrawFrame):
            return self._frame(index, step)
        for backend in self.backends:
            backend.reader.hear()
            backend.changes.append(step)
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
        if step.buffer in self.builder.slots:
            require(start % MATRIX_BYTES == stop % MATRIX_BYTES == 0, "matrices are edited whole")
            data = self.builder.moved(step.buffer, range(start // MATRIX_BYTES, stop // MATRIX_BYTES))
        else:
            data = self.builder.unlike(buffer.data[start:stop])
        buffer.data[start:stop] = data
        for _ in range(step.times):
            buffer.history.record(None if step.length is None else range(start, stop))
        return data

    def _frame(self, index: int, step: DrawFrame) -> PlannedStep:
        known = range(len(self.scene.passes))
        passes = tuple(known) if step.passes is None else step.passes
        require(0 < len(passes) == len(set(passes).intersection(known)), "a frame lists its passes, once")
        scene, backend = self.scene, self.backends[step.reader]
        pictures = {each: draw(scene, scene.passes[each]) for each in passes}
        limits, drawn = backend.reader.draw(scene, passes), meshes_drawn(scene, passes)
        is_idle = any(limit.clause == "FRAME-7" for limit in limits)
        require(1 <= step.times <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        require(is_idle or step.times == 1, "only an idle frame is repeated")
        by_content = [each for limit in limits for each in self._resource_is_within(limit, step.times)]
        expectations = [NO_ERROR, *self._pictures_are_right(step.reader, pictures), *by_content]
        expectations += _frame_is_within_its_room(
            backend, passes, backend.keeper.room(scene, drawn, limits), step.times
        )
        # Two backends may share what one of them has sent.
        is_alone = not self.backends[1 - step.reader].frames
        if is_alone and not backend.frames:
            expectations += self._first_evidence(by_content, drawn)
        if len(backend.changes) == 1 and pictures.keys() == backend.last_pictures.keys():
            if backend.has_idled:
                expectations += _nothing_is_sent_twice(backend)
            if is_alone and pictures != backend.last_pictures:
                expectations += _evidence_of(backend.changes[0], by_content)
        backend.has_idled |= is_idle
        backend.frames.append(index)
        backend.passes_drawn.update(passes)
        backend.last_pictures, backend.changes = pictures, []
        return PlannedStep(replace(step, passes=passes), expectations, "FRAME-8", earlier_clause="FRAME-2")

    def _first_evidence(self, limits: list[Expectation], drawn: list[str]) -> Iterator[Expectation]:
        """These are known only by their content or size, so one that is never recognised has no limit."""
        maps = [name for name in maps_of(self.scene, drawn) if self.scene.maps[name].kind != "host"]
        for name in ("shared", *maps):
            yield _evidence(next(each for each in limits if each.subject == name))

    def _pictures_are_right(self, reader: int, pictures: dict[int, bytes]) -> Iterator[Expectation]:
        """A quad's columns show different inputs, so a wrong column tells which clause is broken."""
        scene = self.scene
        for position, (index, picture) in enumerate(pictures.items()):
            columns = {"FRAME-1": list(range(0, scene.width, QUAD_WIDTH)), "FRAME-4": []}
            for mesh in (scene.meshes[name] for name in scene.passes[index]):
                quads = [slot * QUAD_WIDTH for slot in self.builder.slots[mesh.matrices]]
                columns["FRAME-4"] += [quad + column for quad in quads for column in (1, 2)]
                if map := scene.materials[mesh.material].map:
                    clause = "FRAME-5" if scene.maps[map].kind == "target" else "FRAME-6"
                    columns.setdefault(clause, []).extend(quad + 3 for quad in quads)
            for clause, shown in columns.items():
                yield Expectation(clause, ShowsColumns(PICTURES, position, picture, shown), reader)

    def _resource_is_within(self, limit: Limit, times: int) -> Iterator[Expectation]:
        scene, (clause, name, most) = self.scene, limit
        if name in scene.buffers:
            sent = BytesOfBuffer(UPLOADS, name, most, bytes(scene.buffers[name].data))
            yield Expectation(clause, sent, name, needs="regional-updates" if clause == "FRAME-1" else None)
        elif name in scene.maps:
            size, is_target = (scene.maps[name].width, scene.maps[name].height), clause == "FRAME-5"
            if is_target:
                yield Expectation(clause, InstancesInto(DRAWS, name, times * most, size), name)
            yield Expectation(clause, BytesOfTexture(UPLOADS, name, 0 if is_target else most, size), name)
        elif name == "shared":
            content = struct.pack("<4f", *floats(scene.shared))
            yield Expectation(clause, BytesOfUniform(UPLOADS, name, most, content), name)
        else:
            yield Expectation(clause, BytesOfAll(UPLOADS, name, most), "idle")


def _frame_is_within_its_room(
    backend: _Backend, passes: Sequence[int], room: Room, times: int
) -> Iterator[Expectation]:
    yield _correction("FRAME-2", BytesOfUniformCalls(UPLOADS, "uniform calls", times * room.uniform_calls))
    # The first time, a backend may also send what is its own, such as a quad or a table.
    if backend.has_idled and backend.passes_drawn.issuperset(passes):
        yield _correction("FRAME-2", BytesOfAll(UPLOADS, "all uploads", room.whole))
        if room.ranged < room.whole:
            yield _correction("FRAME-1", BytesOfAll(UPLOADS, "all uploads", room.ranged), "regional-updates")


def _nothing_is_sent_twice(backend: _Backend) -> Iterator[Expectation]:
    """All that this frame sends is for one change, whatever it looks like."""
    [change] = backend.changes
    is_uniform = isinstance(change, SetShared | SetMaterial)
    repeats = NothingRepeated(UPLOADS, tuple(backend.frames), anywhere=not is_uniform)
    yield _correction("FRAME-6" if isinstance(change, PaintHost) else "FRAME-2", repeats)


def _evidence_of(change: Step, limits: list[Expectation]) -> Iterator[Expectation]:
    if isinstance(change, EditBuffer | PaintHost):
        clause = "FRAME-6" if isinstance(change, PaintHost) else "FRAME-2"
        yield _evidence(Expectation(clause, BytesOfAll(UPLOADS, "the change", 0), THE_REST))
    elif change == SetShared():
        yield _evidence(next(each for each in limits if each.subject == "shared"))


def _correction(clause: str, condition: Condition, needs: str | None = None) -> Expectation:
    return Expectation(clause, condition, THE_REST, needs, role=Role.CORRECTION)


def _evidence(limit: Expectation) -> Expectation:
    assert isinstance(limit.condition, Limited)
    seen = SomeOf(limit.condition.field, limit.condition)
    return Expectation(limit.clause, seen, THE_REST, role=Role.EVIDENCE)
