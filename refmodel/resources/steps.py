"""The steps of the content, lifetime and picture profiles. See docs/programs.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from refmodel.core.steps import Step

Dimension = Literal["2d", "array", "cube", "3d"]
Mipmaps = Literal["none", "generated", "supplied"]
ArraySource = Literal["array", "view"]
ImageSource = Literal["canvas", "bitmap", "image", "video-frame"]
Role = Literal["vertex", "index", "uniform", "storage"]
Element = Literal["float32", "uint8", "int8", "uint16", "int16", "uint32", "int32"]
TargetFormat = Literal["rgba8unorm", "rgba16float"]
Unit = Literal["elements", "bytes"]
Fill = Literal["noise", "zeros", "solid"]
MeshAttribute = Literal["positions", "colors", "indices", "offsets"]

RGBA8: Final = "rgba8unorm"
VERTICES = 64


@dataclass(frozen=True)
class Sampling:
    filter: str = "nearest"
    min_filter: str = "nearest"
    wrap: tuple[str, str, str] = ("clamp-to-edge",) * 3


@dataclass(frozen=True)
class UpdateArea:
    x: int
    y: int
    width: int
    height: int
    z: int = 0
    layers: int = 1


@dataclass(frozen=True)
class ResourceStep(Step):
    name: str


@dataclass(frozen=True)
class DefineTexture(ResourceStep):
    op = "texture"
    width: int
    height: int
    layers: int = 1
    """Left out for a cube map."""
    dimension: Dimension = "2d"
    format: str = RGBA8
    mipmaps: Mipmaps = "none"
    data: int | None = 1
    source: ArraySource | ImageSource = "array"
    source_of: str | None = None
    flip_y: bool = False
    premultiply: bool = False
    sampling: Sampling = Sampling()
    in_place: bool = False
    fill: Fill = "noise"
    spot: int | None = None
    """The one cell in which its data differs from that of the same step without this."""
    translucent: bool = False
    """In `picture` any other texture is opaque."""


@dataclass(frozen=True)
class DefineBuffer(ResourceStep):
    op = "buffer"
    role: Role
    element: Element
    length: int
    data: int = 1
    source: ArraySource = "array"
    in_place: bool = False
    fill: Fill = "noise"
    spot: int | None = None
    vertices: int = VERTICES
    """Indices are below this."""


@dataclass(frozen=True)
class DefineTarget(ResourceStep):
    op = "target"
    width: int
    height: int
    format: TargetFormat = RGBA8
    depth: bool = False
    samples: Literal[1, 4] = 1


@dataclass(frozen=True)
class DefineMesh(ResourceStep):
    op = "mesh"
    columns: int
    rows: int = 1
    instances: int = 0
    colors: Literal["float32", "uint8"] = "float32"
    indices: Literal["uint16", "uint32"] = "uint16"
    data: int = 1


@dataclass(frozen=True)
class ChangeMesh(ResourceStep):
    op = "attribute"
    of: MeshAttribute = "colors"
    first: int = 0
    count: int = 1
    """Of instances if it changes offsets, and otherwise of quads."""
    data: int = 2


@dataclass(frozen=True)
class Update(ResourceStep):
    op = "update"
    region: UpdateArea | None = None
    level: int = 0
    data: int = 2
    announced: bool = True
    fill: Fill = "noise"
    spot: int | None = None


@dataclass(frozen=True)
class Write(ResourceStep):
    op = "write"
    offset: int
    length: int
    unit: Unit = "elements"
    data: int = 2
    fill: Fill = "noise"
    spot: int | None = None


@dataclass(frozen=True)
class Copy(ResourceStep):
    op = "copy"
    copy_of: str
    region: UpdateArea | None = None
    """Of the source. It goes to `x` and `y`."""
    x: int = 0
    y: int = 0


class ReadBack(ResourceStep):
    op = "readBack"


@dataclass(frozen=True)
class SetSampling(ResourceStep):
    op = "sampling"
    sampling: Sampling


@dataclass(frozen=True)
class DrawResource(ResourceStep):
    op = "draw"
    through: str | None = None
    read: bool = True
    """Whether what it has bound is read back, which takes far longer than drawing it."""


@dataclass(frozen=True)
class Sprite:
    """A texture, a mesh or a render target in a frame."""

    name: str
    x: int = 0
    y: int = 0
    magnify: int = 1
    minify: int = 1
    tiles: int = 1
    style: int = 0
    times: int = 1
    """Each copy follows the last, in rows that end at the frame's edge."""


@dataclass(frozen=True)
class Layer:
    name: str
    """Of its render target."""
    sprites: tuple[Sprite, ...] = ()


@dataclass(frozen=True)
class Show(Step):
    op = "show"
    width: int
    height: int
    sprites: tuple[Sprite, ...] = ()
    layers: tuple[Layer, ...] = ()
    read: bool = True


class DisposeResource(ResourceStep):
    op = "dispose"


@dataclass(frozen=True)
class Repeat(Step):
    op = "repeat"
    steps: Sequence[Step]
    brief: bool = False
    """It may end once it has settled."""
    resizes: bool = False
    """What it defines has another size in each cycle."""


@dataclass(frozen=True)
class Idle(Step):
    op = "idle"
    frames: int
    seconds: int = 0


@dataclass(frozen=True)
class Collect(Step):
    op = "collect"
    frames: int | None = None
    """The model fills this in."""


@dataclass(frozen=True)
class Close(Step):
    op = "close"
    collect: bool = False
    """Whether its context or device is dropped too, and the garbage collector is run."""
