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
    TextureRequest,
    UpdateRequest,
    WriteRequest,
)
from refmodel.resources.steps import (
    RGBA8,
    ChangeMesh,
    Copy,
    DefineBuffer,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Idle,
    ReadBack,
    SetSampling,
    Update,
    Write,
)
from refmodel.resources.targets import fits_target, further_kinds, target_copy, target_request
from refmodel.resources.textures import EngineTexture

MAX_IDLE_FRAMES, MAX_IDLE_SECONDS = 10_000, 86_400
READS_TARGET = ReadsTexture("2d", 1, "float")

Resource = EngineTexture | EngineBuffer | EngineMesh | DefineTarget
Wanted = TypeVar("Wanted", EngineTexture, EngineBuffer, EngineMesh, DefineTarget)


@dataclass
class Resources:
    TARGET_KIND: ClassVar[str] = "render-targets"
    ARE_TEXTURES_OPAQUE: ClassVar[bool] = False

    by_name: dict[str, Resource] = field(default_factory=dict)
    kinds: set[str] = field(default_factory=set)
    is_lost: bool = False
    filled: dict[str, EngineTexture] = field(default_factory=dict)
    """The texture that each render target shows, if it has been drawn or copied into."""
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
            self._forget_what_only_the_gpu_had()
            return step
        if self.is_lost:
            require(not isinstance(step, Copy | ReadBack | Idle), "the context must be restored first")
            self.kinds.add("drawing-while-lost" if isinstance(step, DrawResource) else "while-lost")
        match step:
            case DefineTexture():
                return self._define_texture(step)
            case DefineBuffer():
                return self._define_buffer(step)
            case DefineTarget():
                self.kinds.update([self.TARGET_KIND, *further_kinds(step)])
                self.filled.pop(step.name, None)
                return target_request(step, self._replace(step.name, step))
            case Copy():
                return self._copy(step)
            case ReadBack():
                self.kinds.add(self._kind_of_reading(step.name))
                return step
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
                reads = self._draw(step)
                return DrawRequest(step.name, step.through, reads if step.read and not self.is_lost else None)
            case DisposeResource():
                require(step.name in self.by_name, f"there is no resource {step.name!r}")
                _leave_source(self.by_name.pop(step.name))
                self.filled.pop(step.name, None)
                return step
            case Idle():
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

    def picture_in(self, name: str) -> EngineTexture:
        """What a texture or a render target shows."""
        if isinstance(self.by_name.get(name), DefineTarget):
            require(name in self.filled, f"nothing has been drawn into the target {name!r}")
            return self.filled[name]
        return self.named(name, EngineTexture)

    def _forget_what_only_the_gpu_had(self) -> None:
        self.filled.clear()
        for each in self.by_name.values():
            if isinstance(each, EngineTexture):
                each.forget_copies()

    def _copy(self, step: Copy) -> Step:
        require(step.name != step.copy_of, "nothing is copied into itself")
        if isinstance(target := self.by_name.get(step.name), DefineTarget):
            request = target_copy(step, self.named(step.copy_of, DefineTarget), target)
            self.filled[step.name] = self.picture_in(step.copy_of)
            self.kinds.add("target-copies")
            return request
        self.kinds.add("texture-copies")
        return self.named(step.name, EngineTexture).copy_from(self.named(step.copy_of, EngineTexture), step)

    def _kind_of_reading(self, name: str) -> str:
        resource = self.by_name.get(name)
        if isinstance(resource, EngineBuffer):
            return "buffer-reads"
        picture = self.picture_in(name)
        if isinstance(resource, DefineTarget):
            require(resource.format == RGBA8, "only an RGBA8 target is read back")
            return "target-reads"
        require(picture.is_plain, "only a plain texture is read back")
        return "texture-reads"

    def _draw(self, step: DrawResource) -> ReadsTexture | ReadsBuffer | None:
        """Gives what is to be read back."""
        resource = self.by_name.get(step.name)
        if step.through is None and isinstance(resource, EngineBuffer):
            return ReadsBuffer(resource.step.role, len(resource.content))
        if step.through is None and isinstance(resource, DefineTarget):
            self.picture_in(step.name)
            self.kinds.add("target-copies")
            return READS_TARGET
        texture = self.named(step.name, EngineTexture)
        if step.through is None:
            reads = ReadsTexture(texture.step.dimension, len(texture.sizes), texture.encoding.scalar)
            return reads if texture.levels else None
        target = self.named(step.through, DefineTarget)
        require(
            fits_target(texture, target.format),
            "only a 2D texture with data, of RGBA8 or its format, is drawn through a target",
        )
        require(
            texture.sizes[0] == (target.width, target.height, 1), "the target must have the texture's size"
        )
        if not self.is_lost:
            self.filled[step.through] = texture.snapshot()
        return READS_TARGET


def bytes_given(request: Step) -> int:
    if isinstance(request, TextureRequest):
        return sum(map(length_of, request.data))
    if isinstance(request, BufferRequest | UpdateRequest | WriteRequest):
        return length_of(request.data)
    return 0


def _leave_source(resource: Resource) -> None:
    if isinstance(resource, EngineTexture):
        resource.source.textures.remove(resource)
