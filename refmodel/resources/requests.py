"""The steps of an engine as a target gets them, spelt out. Only what few targets opt in to has a default."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from refmodel.core.encodings import Scalar
from refmodel.core.rows import Data
from refmodel.core.steps import Step
from refmodel.resources.steps import RGBA8, MeshAttribute, ResourceStep


@dataclass(frozen=True)
class FullSampling:
    filter: str
    min_filter: str
    wrap: tuple[str, str, str]


@dataclass(frozen=True)
class TextureRequest(ResourceStep):
    op = "texture"
    redefines: bool
    dimension: str
    format: str
    width: int
    height: int
    layers: int
    mipmaps: str
    flip_y: bool
    premultiply: bool
    sampling: FullSampling
    source: str
    data: Sequence[Data]
    source_of: str | None
    array: str
    block: tuple[int, int, int]
    in_place: bool


@dataclass(frozen=True)
class BufferRequest(ResourceStep):
    op = "buffer"
    redefines: bool
    role: str
    array: str
    data: Data
    source: str
    in_place: bool


@dataclass(frozen=True)
class TargetRequest(ResourceStep):
    op = "target"
    redefines: bool
    width: int
    height: int
    format: str = RGBA8
    depth: bool = False
    samples: int = 1


@dataclass(frozen=True)
class CopyRequest(ResourceStep):
    op = "copy"
    copy_of: str
    source_x: int
    source_y: int
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class UpdateRequest(ResourceStep):
    op = "update"
    level: int
    x: int
    y: int
    z: int
    width: int
    height: int
    layers: int
    data: Data
    announced: bool


@dataclass(frozen=True)
class WriteRequest(ResourceStep):
    op = "write"
    offset: int
    length: int
    unit: str
    data: Data


@dataclass(frozen=True)
class SamplingRequest(ResourceStep):
    op = "sampling"
    sampling: FullSampling


@dataclass(frozen=True)
class ReadsTexture:
    dimension: str
    levels: int
    scalar: Scalar


@dataclass(frozen=True)
class ReadsBuffer:
    role: str
    bytes: int


@dataclass(frozen=True)
class DrawRequest(ResourceStep):
    op = "draw"
    through: str | None
    reads: ReadsTexture | ReadsBuffer | None


@dataclass(frozen=True)
class MeshRequest(ResourceStep):
    op = "mesh"
    redefines: bool
    positions: bytes
    colors: bytes
    color_array: str
    indices: bytes
    index_array: str
    offsets: bytes | None


@dataclass(frozen=True)
class AttributeRequest(ResourceStep):
    op = "attribute"
    attribute: MeshAttribute
    offset: int
    length: int
    data: bytes


@dataclass(frozen=True)
class SpriteRequest:
    name: str
    type: Literal["texture", "mesh", "target"]
    x: int
    y: int
    width: int
    height: int
    tiles: int
    translucent: bool
    style: int


@dataclass(frozen=True)
class LayerRequest:
    name: str
    width: int
    height: int
    sprites: Sequence[SpriteRequest]


@dataclass(frozen=True)
class ShowRequest(Step):
    op = "show"
    width: int
    height: int
    sprites: Sequence[SpriteRequest]
    layers: Sequence[LayerRequest]
    read: bool


@dataclass(frozen=True)
class RepeatRequest(Step):
    op = "repeat"
    steps: Sequence[Step]
    times: int
    until_steady: int | None = None
    """It may end once so many cycles have had no new peak."""
    cycles: Sequence[Sequence[Step]] | None = None
    """The steps of each cycle, if they differ."""


Definition = TextureRequest | BufferRequest | TargetRequest | MeshRequest
Reads = ReadsTexture | ReadsBuffer
