"""The interface between the harness and a target; docs/targets.md is its manual.

A target needs no base class and no import from here: the harness looks members up by name, and certifies the
profiles whose members it finds. The protocols are for type checkers.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from conformance.kit import Array as Array
from conformance.kit import BufferChange as BufferChange
from conformance.kit import EngineBuffer as EngineBuffer
from conformance.kit import EngineTarget as EngineTarget
from conformance.kit import EngineTexture as EngineTexture
from conformance.kit import Sampling as Sampling
from conformance.kit import TextureChange as TextureChange

Color = tuple[float, float, float, float]


@dataclass
class TextureSource:
    """What the harness hands to `Texture`. `None` means omitted."""

    width: int
    height: int
    data: bytearray | None = None
    dimension: str | None = None
    color_space: str | None = None
    role: str | None = None
    filter: str | None = None
    min_filter: str | None = None
    wrap: str | None = None
    mipmaps: bool | None = None
    anisotropy: int | None = None


@dataclass(frozen=True)
class Region:
    x: int
    y: int
    width: int
    height: int


@dataclass
class LayeredSource(TextureSource):
    """What the harness hands to the `Texture` of a target that has `texture_dimensions`."""

    layers: int | None = None


@dataclass(frozen=True)
class LayeredRegion(Region):
    z: int = 0
    layers: int = 1


@dataclass(frozen=True)
class Use:
    """What a draw with a texture binds, as objects of the GPU library, or why it is skipped."""

    texture: Any = None
    sampler: Any = None
    view: Any = None
    skipped: str | None = None


@dataclass(frozen=True)
class Residency:
    version: int
    bytes: int


@dataclass(frozen=True)
class ByteRange:
    offset: int
    length: int


@dataclass(frozen=True)
class BufferDescription:
    data: bytearray
    usage: str


@dataclass(frozen=True)
class Image:
    """RGBA8 texels for a host source, BC1 blocks for an atlas."""

    width: int
    height: int
    data: bytearray


@dataclass(frozen=True)
class TargetDescription:
    height: int
    mesh: str


@dataclass(frozen=True)
class MaterialDescription:
    color: Color
    map: str | None
    joins_shared_group: bool


@dataclass(frozen=True)
class MeshDescription:
    count: int
    colors: str
    matrices: str
    material: str


@dataclass(frozen=True)
class SceneDescription:
    """A scene of the `frame` profile. SPEC.md says what it draws."""

    width: int
    shared: Color
    buffers: Mapping[str, BufferDescription]
    hosts: Mapping[str, Image]
    atlases: Mapping[str, Image]
    targets: Mapping[str, TargetDescription]
    materials: Mapping[str, MaterialDescription]
    meshes: Mapping[str, MeshDescription]
    passes: Sequence[Sequence[str]]


class Scene(Protocol):
    """Hears of changes. Buffers and host images were already edited in place."""

    def mark_buffer_dirty(self, name: str, byte_range: ByteRange | None = None) -> None: ...
    def mark_host_frame(self, name: str) -> None: ...
    def set_shared(self, color: Color) -> None: ...
    def set_material_color(self, name: str, color: Color) -> None: ...


class CacheRenderer(Protocol):
    def use(self, texture: Any) -> Use | None:
        """On wgpu it may draw with the texture and return None."""

    def prepare_texture(self, texture: Any) -> Residency: ...
    def restore(self, gpu: Any) -> None:
        """The context or device was lost; `gpu` takes its place."""

    def dispose(self) -> None: ...


class FrameRenderer(Protocol):
    def render(self, scene: Any, passes: Sequence[int]) -> Sequence[Any]:
        """Draws one frame, and returns the GPU texture that holds each pass's picture."""

    def dispose(self) -> None: ...


class CountersTarget(Protocol):
    """Also has `wrap_moderngl(ctx)`, `wrap_wgpu(queue)`, or `open_webgl(ctx)` with `wrap_webgl(gl)`."""

    def read_counters(self) -> Mapping[str, int]: ...


class TextureTarget(Protocol):
    """With `moderngl_renderer(ctx)` or `wgpu_renderer(device)` it has the `cache` profile too."""

    Texture: Callable[[TextureSource], Any]

    def texture_memory_bytes(self) -> int: ...
    def live_texture_count(self) -> int: ...


class FrameTarget(Protocol):
    """Also has `moderngl_renderer(ctx)` or `wgpu_renderer(device)`."""

    Scene: Callable[[SceneDescription], Scene]


@dataclass(frozen=True)
class Bound:
    """What an engine's draw binds: a texture or a buffer of the GPU library.

    On GL either may also be the object's GL name, or any object that has it as `glo`.
    """

    texture: Any = None
    sampler: Any = None
    view: Any = None
    buffer: Any = None
    offset: int = 0


class Engine(Protocol):
    """Also has `update(resource, change)` or `announce(resource, change)`, and what its kinds need."""

    def create(self, description: EngineTexture | EngineBuffer | EngineTarget) -> Any: ...
    def draw(self, resource: Any, through: Any) -> Bound | None: ...
    def dispose(self, resource: Any) -> None: ...
    def close(self) -> None: ...


@dataclass(frozen=True)
class BrowserModule:
    """Makes a JavaScript module an installable target: point a `gpuconform.targets` entry point at one."""

    path: Path
    root: Path | None = None
    """The directory served with it; by default its own."""
    imports: Mapping[str, Path] = field(default_factory=dict)
    """Bare import names and their files. Each file's directory is served too.

    A name may also have a package's directory. The module is then built with esbuild.
    """
    name: str | None = None
    """For reports, in place of the module's own."""


class NotInstalled(Exception):
    """What a target needs is missing. The message says what to install, and is all that the user sees."""
