"""What can be seen after a step. docs/programs.md says what each field holds."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

from refmodel.core.region import Box, Region
from refmodel.core.rows import Data

# It is invariant, or mypy would compare any field with any value, as two objects.
Seen = TypeVar("Seen")


class Field(Generic[Seen]):
    """One part of an observation, and its type. An optional field that is not reported reads as None."""

    def __init__(self, name: str, *, is_optional: bool = False) -> None:
        self.name, self.is_optional = name, is_optional


AnyField = Field[Any]


class Malformed(Exception):
    """A field is missing, or holds what it cannot hold."""


class Observation(Protocol):
    """Each field is read by itself, so a malformed one fails only the clauses that depend on it."""

    def __getitem__(self, field: Field[Seen], /) -> Seen:
        """Raises Malformed."""

    def has(self, field: AnyField, /) -> bool: ...

    def at(self, step: int, /) -> "Observation":
        """The observation of an earlier step of the same program."""


@dataclass(frozen=True)
class BufferUpload:
    to: Literal["buffer", "uniform"]
    data: bytes
    into: int | None = None
    """The identity of the buffer."""
    offset: int | None = None


@dataclass(frozen=True)
class TextureUpload:
    to: Literal["texture"]
    size: tuple[int, ...]
    """Empty unless it went to level 0 of a 2D texture."""
    bytes: int
    into: int | None = None
    digest: int | None = None
    """Of the place and the texels, where those could be read."""


@dataclass(frozen=True)
class SeenDraw:
    size: tuple[int, ...]
    instances: int


# Every profile
ERROR = Field[object]("error", is_optional=True)
UNCAUGHT = Field[object]("uncaught", is_optional=True)
"""An error that no caller got, so that not even a step which may throw may have it."""
UNSEEN = Field[object]("unseen", is_optional=True)
"""Why the step could not be observed. Nothing is known from there on."""

# counters
CALLS = Field[int]("calls")
BYTES = Field[int]("bytes")
BUFFER_BYTES = Field[int]("buffer")
TEXTURE_BYTES = Field[int]("texture")
COUNTERS = Field[tuple[int, int, int, int]]("counters")
FORWARDING = Field[str]("forwarding")
EFFECTS = Field[str]("effects")
WRAPPERS = Field[str]("wrappers")
INVENTED = Field[list[str]]("invented")
COUNTER_NAMES = {
    CALLS.name: "gpu.uploadCalls",
    BYTES.name: "gpu.uploadBytes",
    BUFFER_BYTES.name: "gpu.uploadBytes.buffer",
    TEXTURE_BYTES.name: "gpu.uploadBytes.texture",
}
"""By the field that says what a step added, in the order of `COUNTERS`."""

# texture
MEMORY = Field[int]("memory")
LIVE = Field[int]("live")
ID = Field[str]("id")
DISPOSED = Field[bool]("disposed")
BYTE_LENGTH = Field[int]("byteLength")
VERSION_ADDED = Field[int]("versionAdded")
VERSION_MOVED_BY_READING = Field[bool]("versionMovedByReading")
DATA = Field[str]("data")
SOURCE_HELD = Field[bool]("sourceHeld")
SOURCE_INTACT = Field[bool]("sourceIntact")
REGION = Field[Region | None]("region")
BOX = Field[Box | None]("region")
LAYERS = Field[int]("layers")
PROPERTIES: dict[str, AnyField] = {
    "color_space": Field[str]("colorSpace"),
    "min_filter": Field[str]("minFilter"),
    "width": Field[int]("width"),
    "height": Field[int]("height"),
    "dimension": Field[str]("dimension"),
    "role": Field[str | None]("role"),
    "filter": Field[str]("filter"),
    "wrap": Field[str]("wrap"),
    "mipmaps": Field[bool]("mipmaps"),
    "anisotropy": Field[int]("anisotropy"),
}
"""By the attribute of a source that each one describes."""

# cache
UPLOADED = Field[int]("uploaded")
SKIPPED = Field[object]("skipped", is_optional=True)
SIZES = Field[list[tuple[int, ...]]]("sizes")
TEXELS = Field[list[bytes]]("texels")
SRGB = Field[bool]("srgb")
FILTER = Field[str]("filter")
MIN_FILTER = Field[str]("minFilter")
WRAP = Field[tuple[str, str]]("wrap")
ANISOTROPY = Field[float]("anisotropy")
MAX_ANISOTROPY = Field[float]("maxAnisotropy")
BINDS_NO_SAMPLER = Field[object]("bindsNoSampler", is_optional=True)
SAMPLES = Field[bytes]("samples")
REALLOCATED = Field[bool]("reallocated")
DIRTY_BYTES = Field[int | None]("dirtyBytes")
VERSION = Field[float | str]("version")
RESIDENT_VERSION = Field[float | str]("residentVersion")
RESIDENT_BYTES = Field[int]("residentBytes")

# frame
PICTURES = Field[list[bytes]]("pictures")
UPLOADS = Field[list[BufferUpload | TextureUpload]]("uploads")
DRAWS = Field[list[SeenDraw]]("draws")

# content and lifetime
FREED = Field[bool]("freed")
VALUES = Field[list[Data]]("values")
WRAPS = Field[tuple[str, ...]]("wrap")
BUFFERS = Field[list[Data]]("buffers")
READ_BYTES = Field[int]("readBytes")
LEAST_LOD = Field[object]("leastLod", is_optional=True)
LIVE_BYTES = Field[list[int]]("liveBytes")
LIVE_OBJECTS = Field[list[int]]("liveObjects")
RETAINED = Field[list[str]]("retained")
LEFT_BYTES = Field[int]("leftBytes")
LEFT_OBJECTS = Field[int]("leftObjects")
LEAKED = Field[list[str] | None]("leaked", is_optional=True)
OTHER_OBJECTS = Field[list[int]]("otherObjects")
OTHERS_LEAKED = Field[list[str] | None]("othersLeaked", is_optional=True)
HEAP_BYTES = Field[list[int]]("heapBytes")
LEAKS_BEHIND: dict[AnyField, Field[list[str] | None]] = {
    **dict.fromkeys((LIVE_BYTES, LIVE_OBJECTS, LEFT_BYTES, LEFT_OBJECTS), LEAKED),
    OTHER_OBJECTS: OTHERS_LEAKED,
}
"""For each amount, the field that says what it is made of."""

# picture
PIXELS = Field[Data]("pixels")
STYLES = Field[list[str] | None]("styles", is_optional=True)
