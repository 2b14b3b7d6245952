"""The steps of the content and lifetime profiles, as docs/programs.md spells them out."""

from typing import Literal, NotRequired, TypedDict

from conformance.harness.python.engine.rows import Data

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
    data: list[Data]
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
    data: Data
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
    data: Data
    announced: bool


class WriteStep(TypedDict):
    op: Literal["write"]
    name: str
    offset: int
    length: int
    unit: str
    data: Data


class SamplingStep(TypedDict):
    op: Literal["sampling"]
    name: str
    sampling: SamplingFields


class Reads(TypedDict, total=False):
    """A buffer has the first two, and a texture the rest."""

    role: str
    bytes: int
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
    untilSteady: NotRequired[int]
    cycles: NotRequired["list[list[EngineStep]]"]


class IdleStep(TypedDict):
    op: Literal["idle"]
    frames: int
    seconds: NotRequired[int]


class CollectStep(TypedDict):
    op: Literal["collect"]
    frames: int


Definition = TextureStep | BufferStep | TargetStep
ResourceStep = Definition | UpdateStep | WriteStep | SamplingStep | DisposeStep
EngineStep = (
    ResourceStep | DrawStep | LoseStep | RestoreStep | CloseStep | RepeatStep | IdleStep | CollectStep
)
