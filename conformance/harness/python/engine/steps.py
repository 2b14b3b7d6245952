"""The steps of the content and lifetime profiles, as docs/programs.md spells them out."""

from typing import Literal, TypedDict

Dimension = Literal["2d", "array", "cube", "3d"]
Scalar = Literal["float", "uint", "sint"]


class SamplingFields(TypedDict):
    filter: str
    minFilter: str
    wrap: list[str]


class TextureStep(TypedDict):
    op: Literal["texture"]
    name: str
    redefines: bool
    dimension: Dimension
    format: str
    width: int
    height: int
    layers: int
    mipmaps: str
    flipY: bool
    premultiply: bool
    sampling: SamplingFields
    source: str
    data: list[str]
    sourceOf: str | None
    array: str
    block: list[int]
    inPlace: bool


class BufferStep(TypedDict):
    op: Literal["buffer"]
    name: str
    redefines: bool
    role: str
    array: str
    data: str
    source: str
    inPlace: bool


class TargetStep(TypedDict):
    op: Literal["target"]
    name: str
    redefines: bool
    width: int
    height: int


class UpdateStep(TypedDict):
    op: Literal["update"]
    name: str
    level: int
    x: int
    y: int
    z: int
    width: int
    height: int
    layers: int
    data: str
    announced: bool


class WriteStep(TypedDict):
    op: Literal["write"]
    name: str
    offset: int
    length: int
    unit: str
    data: str


class SamplingStep(TypedDict):
    op: Literal["sampling"]
    name: str
    sampling: SamplingFields


class Reads(TypedDict, total=False):
    """A buffer has only the role, and a texture has the rest."""

    role: str
    dimension: Dimension
    levels: int
    scalar: Scalar


class DrawStep(TypedDict):
    op: Literal["draw"]
    name: str
    through: str | None
    reads: Reads | None


class DisposeStep(TypedDict):
    op: Literal["dispose"]
    name: str


class LoseStep(TypedDict):
    op: Literal["lose"]


class RestoreStep(TypedDict):
    op: Literal["restore"]


class CloseStep(TypedDict):
    op: Literal["close"]


class RepeatStep(TypedDict):
    op: Literal["repeat"]
    steps: "list[EngineStep]"
    times: int


class CollectStep(TypedDict):
    op: Literal["collect"]
    frames: int


Definition = TextureStep | BufferStep | TargetStep
ResourceStep = Definition | UpdateStep | WriteStep | SamplingStep | DisposeStep
EngineStep = ResourceStep | DrawStep | LoseStep | RestoreStep | CloseStep | RepeatStep | CollectStep
