"""Carries out a program's steps on the model of an engine's resources."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import prod
from typing import ClassVar, TypeVar

from refmodel.core.ladders import Ladder, Reach
from refmodel.core.rows import length_of
from refmodel.core.steps import InvalidProgram, Lose, Restore, Step, require
from refmodel.resources.buffers import EngineBuffer
from refmodel.resources.meshes import EngineMesh
from refmodel.resources.requests import (
    BufferRequest,
    DrawRequest,
    ReadsBuffer,
    ReadsTexture,
    SamplingRequest,
    TargetRequest,
    TextureRequest,
    UpdateRequest,
    WriteRequest,
)
from refmodel.resources.steps import (
    RGBA8,
    ChangeMesh,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Idle,
    SetSampling,
    Update,
    Write,
)
from refmodel.resources.textures import MAX_SIDE, MAX_TEXELS, EngineTexture

MAX_IDLE_FRAMES, MAX_IDLE_SECONDS = 10_000, 86_400

Resource = EngineTexture | EngineBuffer | EngineMesh | DefineTarget
Wanted = TypeVar("Wanted", EngineTexture, EngineBuffer, EngineMesh, DefineTarget)


@dataclass
class Resources:
    TARGET_KIND: ClassVar[str] = "render-targets"
    ARE_TEXTURES_OPAQUE: ClassVar[bool] = False

    by_name: dict[str, Resource] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    is_lost: bool = False
    reach: Reach = field(default_factory=Reach)
    _since_drawn: defaultdict[str, Counter[Ladder]] = field(default_factory=lambda: defaultdict(Counter))

    def named(self, name: str, kind: type[Wanted]) -> Wanted:
        if not isinstance(resource := self.by_name.get(name), kind):
            raise InvalidProgram(f"there is no resource {name!r} of the kind that this step needs")
        return resource

    def apply(self, step: Step) -> Step:
        """Returns the step spelt out."""
        request = self._request(step)
        self._climb(step)
        self.reach["uploaded-bytes"] = self.reach.get("uploaded-bytes", 0) + bytes_given(request)
        return request

    def _request(self, step: Step) -> Step:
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
                self.kinds.add(self.TARGET_KIND)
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
            case DrawResource():
                require(not self.is_lost, "nothing is drawn while the context is lost")
                reads = self._reads(step)
                return DrawRequest(step.name, step.through, reads if step.read else None)
            case DisposeResource():
                require(step.name in self.by_name, f"there is no resource {step.name!r}")
                _leave_source(self.by_name.pop(step.name))
                return step
            case Idle():
                require(not self.is_lost, "nothing is drawn while the context is lost")
                require(1 <= step.frames <= MAX_IDLE_FRAMES, f"it has 1 to {MAX_IDLE_FRAMES} frames")
                require(0 <= step.seconds <= MAX_IDLE_SECONDS, f"it has 0 to {MAX_IDLE_SECONDS} seconds")
                return step
        raise InvalidProgram("this profile has no such step")

    def _climb(self, step: Step) -> None:
        climb = self.reach.climb
        match step:
            case DefineTexture():
                climb("texels", prod(self.named(step.name, EngineTexture).sizes[0]))
                climb("side", max(step.width, step.height))
                if step.dimension in ("array", "3d"):
                    climb("layers", step.layers)
            case DefineTarget():
                climb("texels", step.width * step.height)
                climb("side", max(step.width, step.height))
            case DefineBuffer():
                climb("buffer-bytes", len(self.named(step.name, EngineBuffer).content))
                if step.role == "index":
                    climb("index", step.vertices - 1)
            case Update() | Write() | ChangeMesh():
                self._since_drawn[step.name]["changes"] += 1
            case Idle():
                for name in self.by_name:
                    self._since_drawn[name].update({"idle-frames": step.frames, "idle-seconds": step.seconds})
            case DrawResource():
                climb("resources", len(self.by_name))
                for ladder, rung in self._since_drawn.pop(step.name, Counter()).items():
                    climb(ladder, rung)
            case DisposeResource():
                self._since_drawn.pop(step.name, None)

    def _define_texture(self, step: DefineTexture) -> Step:
        sharing = None if step.source_of is None else self.named(step.source_of, EngineTexture)
        texture = EngineTexture(step, sharing, is_opaque=self.ARE_TEXTURES_OPAQUE and not step.translucent)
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
        self.kinds.add(f"{step.role}-buffers")
        if step.source == "view":
            self.kinds.add("views")
        return buffer.request(redefines=bool(earlier))

    def _replace(self, name: str, resource: Wanted) -> Wanted | None:
        earlier = self.named(name, type(resource)) if name in self.by_name else None
        if earlier:
            self.kinds.add("redefinition")
            _leave_source(earlier)
        self.by_name[name] = resource
        return earlier

    def _reads(self, step: DrawResource) -> ReadsTexture | ReadsBuffer | None:
        if step.through is None and isinstance(buffer := self.by_name.get(step.name), EngineBuffer):
            return ReadsBuffer(buffer.step.role, len(buffer.content))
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


def bytes_given(request: Step) -> int:
    if isinstance(request, TextureRequest):
        return sum(map(length_of, request.data))
    if isinstance(request, BufferRequest | UpdateRequest | WriteRequest):
        return length_of(request.data)
    return 0


def fits_target(texture: EngineTexture) -> bool:
    return (texture.step.dimension, texture.step.format) == ("2d", RGBA8) and bool(texture.levels)


def _leave_source(resource: Resource) -> None:
    if isinstance(resource, EngineTexture):
        resource.source.textures.remove(resource)
