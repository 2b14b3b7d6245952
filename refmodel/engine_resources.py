"""Carries out a program's steps on the model of an engine's resources."""

import struct
from dataclasses import dataclass, field
from typing import TypeVar

from refmodel.engine_requests import (
    BufferRequest,
    DrawRequest,
    ReadsBuffer,
    ReadsTexture,
    SamplingRequest,
    TargetRequest,
    WriteRequest,
)
from refmodel.engine_steps import (
    RGBA8,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    Draw,
    Element,
    Role,
    SetSampling,
    Update,
    Write,
)
from refmodel.engine_textures import MAX_SIDE, MAX_TEXELS, EngineTexture
from refmodel.steps import InvalidProgram, Lose, Restore, Step, pattern, require

ELEMENT_CODES = {
    "float32": "f",
    "uint8": "B",
    "int8": "b",
    "uint16": "H",
    "int16": "h",
    "uint32": "I",
    "int32": "i",
}
ELEMENTS: dict[Role, tuple[Element, ...]] = {
    "vertex": ("float32", "uint8", "int8", "uint16", "int16", "uint32", "int32"),
    "index": ("uint16", "uint32"),
    "uniform": ("float32", "uint32", "int32"),
}
VERTICES = 64
MAX_ELEMENTS = 4096


class EngineBuffer:
    def __init__(self, step: DefineBuffer) -> None:
        require(step.element in ELEMENTS[step.role], f"a {step.role} buffer has no {step.element} elements")
        require(1 <= step.length <= MAX_ELEMENTS, f"a buffer has 1 to {MAX_ELEMENTS} elements")
        require(step.role != "uniform" or step.length % 4 == 0, "uniform data is a multiple of 16 bytes")
        self.step, self.code = step, ELEMENT_CODES[step.element]
        self.content = bytearray(self._elements(step.data, step.length))

    def write(self, step: Write) -> WriteRequest:
        is_inside = 0 <= step.offset < step.offset + step.length <= self.step.length
        require(is_inside, "the range must be inside the buffer")
        data, start = self._elements(step.data, step.length), step.offset * struct.calcsize(self.code)
        self.content[start : start + len(data)] = data
        return WriteRequest(step.name, step.offset, step.length, step.unit, data)

    def _elements(self, seed: int, count: int) -> bytes:
        if self.step.role == "index":
            return struct.pack(f"<{count}{self.code}", *(each % VERTICES for each in pattern(seed, count)))
        if self.code == "f":
            return struct.pack(f"<{count}f", *((each - 64) / 7 for each in pattern(seed, count)))
        return pattern(seed, count * struct.calcsize(self.code))


Resource = EngineTexture | EngineBuffer | DefineTarget
Wanted = TypeVar("Wanted", EngineTexture, EngineBuffer, DefineTarget)


@dataclass
class Resources:
    by_name: dict[str, Resource] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    is_lost: bool = False

    def named(self, name: str, kind: type[Wanted]) -> Wanted:
        if not isinstance(resource := self.by_name.get(name), kind):
            raise InvalidProgram(f"there is no resource {name!r} of the kind that this step needs")
        return resource

    def apply(self, step: Step) -> Step:
        """Returns the step spelt out."""
        if isinstance(step, Lose | Restore):
            require(step == (Restore() if self.is_lost else Lose()), "losses and restores must alternate")
            self.is_lost = not self.is_lost
            self.kinds.add("loss")
            return step
        if self.is_lost:
            self.kinds.add("while-lost")
        match step:
            case DefineTexture():
                return self._define_texture(step)
            case DefineBuffer():
                return self._define_buffer(step)
            case DefineTarget():
                is_small = max(step.width, step.height) <= MAX_SIDE and step.width * step.height <= MAX_TEXELS
                require(min(step.width, step.height) >= 1 and is_small, "a target is limited like a texture")
                self.kinds.add("render-targets")
                return TargetRequest(step.name, bool(self._replace(step.name, step)), step.width, step.height)
            case Update():
                return self.named(step.name, EngineTexture).update(step)
            case Write():
                return self.named(step.name, EngineBuffer).write(step)
            case SetSampling():
                texture = self.named(step.name, EngineTexture)
                texture.set_sampling(step.sampling)
                self.kinds.update(["sampling-changes", *texture.kinds()])
                return SamplingRequest(step.name, texture.sampling)
            case Draw():
                require(not self.is_lost, "nothing is drawn while the context is lost")
                return DrawRequest(step.name, step.through, self._reads(step))
            case DisposeResource():
                require(step.name in self.by_name, f"there is no resource {step.name!r}")
                _leave_source(self.by_name.pop(step.name))
                return step
        raise InvalidProgram("this profile has no such step")

    def _define_texture(self, step: DefineTexture) -> Step:
        texture = EngineTexture(
            step, None if step.source_of is None else self.named(step.source_of, EngineTexture)
        )
        if earlier := self._replace(step.name, texture):
            require(earlier.step.dimension == step.dimension, "a texture keeps its dimension")
            require(step.source_of is None, "only a new texture takes another's source")
            is_shared_canvas = earlier.step.source == "canvas" and earlier.source.textures
            require(not is_shared_canvas, "a canvas that another texture shows is not resized")
        self.kinds.update(texture.kinds())
        return texture.request(redefines=bool(earlier))

    def _define_buffer(self, step: DefineBuffer) -> Step:
        buffer = EngineBuffer(step)
        earlier = self._replace(step.name, buffer)
        require(not earlier or earlier.step.role == step.role, "a buffer keeps its role")
        self.kinds.update([f"{step.role}-buffers", *["views"] * (step.source == "view")])
        array, data = f"{step.element.title()}Array", bytes(buffer.content)
        return BufferRequest(step.name, bool(earlier), step.role, array, data, step.source, step.in_place)

    def _replace(self, name: str, resource: Wanted) -> Wanted | None:
        earlier = self.named(name, type(resource)) if name in self.by_name else None
        if earlier:
            self.kinds.add("redefinition")
            _leave_source(earlier)
        self.by_name[name] = resource
        return earlier

    def _reads(self, step: Draw) -> ReadsTexture | ReadsBuffer | None:
        if step.through is None and isinstance(buffer := self.by_name.get(step.name), EngineBuffer):
            return ReadsBuffer(buffer.step.role)
        texture = self.named(step.name, EngineTexture)
        if step.through is None:
            reads = ReadsTexture(texture.step.dimension, len(texture.sizes), texture.encoding.scalar)
            return reads if texture.levels else None
        target = self.named(step.through, DefineTarget)
        require(fits_target(texture), "only a 2D rgba8unorm texture with data is drawn through a target")
        require(
            texture.sizes[0] == (target.width, target.height, 1), "the target must have the texture's size"
        )
        return ReadsTexture("2d", 1, "float")


def fits_target(texture: EngineTexture) -> bool:
    return (texture.step.dimension, texture.step.format) == ("2d", RGBA8) and bool(texture.levels)


def _leave_source(resource: Resource) -> None:
    if isinstance(resource, EngineTexture):
        resource.source.textures.remove(resource)
