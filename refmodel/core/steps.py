"""The steps that programs are made of. docs/programs.md says what each one does."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from hashlib import shake_128
from typing import ClassVar, Literal

from refmodel.core.overloads import BoundCall, bind

MAX_TIMES = 1000

Reader = Literal[0, 1]
Context = Literal["first", "second", "webgl1"]
OtherKind = Literal["storage", "mipmap", "copy", "uniform", "map"]
Texels = int | tuple[int, int, int, int] | bytes
"""A number that picks a pattern, a colour, or the bytes themselves."""


class InvalidProgram(ValueError):
    """The program is malformed, or does something whose outcome SPEC.md leaves wholly open."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InvalidProgram(message)


def pattern(seed: int, size: int) -> bytes:
    return shake_128(str(seed).encode()).digest(size)


@dataclass(frozen=True)
class Step:
    op: ClassVar[str]


@dataclass(frozen=True)
class Destination:
    """The texture that a call writes into."""

    format: int
    sized: bool
    width: int
    height: int
    depth: int


@dataclass(frozen=True)
class Call(Step):
    """An upload call, with arguments in the form that `count_call` takes."""

    call: str
    args: Sequence[object]
    storage: str | Destination | None = None
    unpack: Mapping[str, int] | None = None
    pixel_buffer: bool = False
    unbound: bool = False
    keywords: int = 0
    borrowed: bool = False
    on: Context = "first"

    def bound(self) -> BoundCall:
        return bind({"call": self.call, "args": self.args})


@dataclass(frozen=True)
class Install(Step):
    op = "install"
    on: Context = "first"


@dataclass(frozen=True)
class Lose(Step):
    op = "lose"
    on: Context = "first"
    reader: Reader = 0


@dataclass(frozen=True)
class Restore(Step):
    op = "restore"
    on: Context = "first"


@dataclass(frozen=True)
class OtherCall(Step):
    op = "other"
    what: OtherKind
    on: Context = "first"


@dataclass(frozen=True)
class Special:
    tag: Literal["undefined", "NaN", "Infinity"]


Value = bool | int | float | str | Special
"""What a program may put in a source or a region. A value of the wrong type must be refused."""


@dataclass(frozen=True)
class Source:
    width: Value
    height: Value
    data: Texels | Special | None = None
    data_length: int | None = None
    """Makes data of this length, whether or not it fits."""
    dimension: Value | None = None
    color_space: Value | None = None
    role: Value | None = None
    filter: Value | None = None
    min_filter: Value | None = None
    wrap: Value | None = None
    mipmaps: Value | None = None
    anisotropy: Value | None = None
    layers: Value | None = None


@dataclass(frozen=True)
class Area:
    """A region that has not been checked yet."""

    x: Value
    y: Value
    width: Value
    height: Value
    z: Value | None = None
    layers: Value | None = None


@dataclass(frozen=True)
class TextureStep(Step):
    texture: str
    _: KW_ONLY
    label: str | None = None
    """Names the version that the texture has after this step."""


@dataclass(frozen=True)
class SourceStep(TextureStep):
    source: Source | None = None
    source_of: str | None = None


class Create(SourceStep):
    op = "create"


class Assign(SourceStep):
    op = "assign"


@dataclass(frozen=True)
class Paint(TextureStep):
    op = "paint"
    region: Area | None = None
    data: Texels | None = None


@dataclass(frozen=True)
class Mark(TextureStep):
    op = "mark"
    region: Area | None = None
    data: Texels | None = None
    times: int = 1


@dataclass(frozen=True)
class SetFields(TextureStep):
    op = "set"
    fields: Mapping[str, bool | int | str | None]


@dataclass(frozen=True)
class Ask(TextureStep):
    op = "ask"
    since: str
    ahead: int = 0


class Dispose(TextureStep):
    op = "dispose"


class Read(TextureStep):
    op = "read"


Probe = tuple[float, float, float]
"""u, v and the level of detail."""


@dataclass(frozen=True)
class Use(TextureStep):
    op = "use"
    reader: Reader = 0
    sample: bool | tuple[Probe, ...] = False
    probes: tuple[Probe, ...] = ()
    times: int = 1


@dataclass(frozen=True)
class Prepare(TextureStep):
    op = "prepare"
    reader: Reader = 0


@dataclass(frozen=True)
class MeshOutline:
    count: int = 1
    colors: str | None = None
    material: str | None = None
    every: int = 1
    """One instance in so many is in the picture. The others lie to its left."""


@dataclass(frozen=True)
class MaterialOutline:
    map: str | None = None
    joins_shared_group: bool = False


@dataclass(frozen=True)
class MakeScene(Step):
    op = "scene"
    meshes: Mapping[str, MeshOutline]
    materials: Mapping[str, MaterialOutline] = field(default_factory=dict)
    passes: Sequence[Sequence[str]] | None = None
    dynamic: tuple[str, ...] = ()


@dataclass(frozen=True)
class EditBuffer(Step):
    op = "edit"
    buffer: str
    offset: int | None = None
    length: int | None = None
    times: int = 1
    data: bytes | None = None


@dataclass(frozen=True)
class SetShared(Step):
    op = "shared"
    channel: int | None = None
    color: tuple[float, ...] | None = None


@dataclass(frozen=True)
class SetMaterial(Step):
    op = "material"
    material: str
    channel: int | None = None
    color: tuple[float, ...] | None = None


@dataclass(frozen=True)
class PaintHost(Step):
    op = "host"
    host: str
    data: bytes | None = None


@dataclass(frozen=True)
class DrawFrame(Step):
    op = "frame"
    passes: tuple[int, ...] | None = None
    reader: Reader = 0
    times: int = 1
