"""A Texture for the `texture` profile, using only the standard library.

Run: gpuconform certify examples/texture.py:Texture
"""

from collections import deque
from dataclasses import dataclass
from itertools import count
from typing import Any, ClassVar, NamedTuple

HISTORY_DEPTH = 16
FILTERS = ("nearest", "linear")
MIP_FILTERS = tuple(f"{within}-mipmap-{between}" for within in FILTERS for between in FILTERS)
WORDS = {
    "dimension": ("2d",),
    "role": ("color", "data"),
    "color_space": ("srgb", "linear"),
    "filter": FILTERS,
    "min_filter": FILTERS + MIP_FILTERS,
    "wrap": ("clamp-to-edge", "repeat", "mirrored-repeat"),
}


class Region(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Description:
    """A source's fields as last announced, with the defaults filled in."""

    width: int
    height: int
    dimension: str
    role: str | None
    color_space: str
    filter: str
    min_filter: str
    wrap: str
    mipmaps: bool
    anisotropy: int


def require_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def validate(source: Any) -> None:
    if source.dimension in ("cube", "array", "3d"):
        raise ValueError(f"NOT_IMPLEMENTED: {source.dimension} textures")
    for field, words in WORDS.items():
        if getattr(source, field) not in (None, *words):
            raise ValueError(f"{field} must be one of {words}, not {getattr(source, field)!r}")
    require_whole("width", source.width, 1)
    require_whole("height", source.height, 1)
    if source.anisotropy is not None:
        require_whole("anisotropy", source.anisotropy, 1)
    if source.data is not None and memoryview(source.data).nbytes != 4 * source.width * source.height:
        raise ValueError("data must hold four bytes for each texel")
    if source.min_filter in MIP_FILTERS and not source.mipmaps:
        raise ValueError(f"min_filter {source.min_filter} needs mipmaps")


def describe(source: Any) -> Description:
    validate(source)
    magnify = source.filter or "linear"
    return Description(
        width=source.width,
        height=source.height,
        dimension="2d",
        role=source.role,
        color_space=source.color_space or ("srgb" if source.role == "color" else "linear"),
        filter=magnify,
        min_filter=source.min_filter or (f"{magnify}-mipmap-{magnify}" if source.mipmaps else magnify),
        wrap=source.wrap or "clamp-to-edge",
        mipmaps=bool(source.mipmaps),
        anisotropy=source.anisotropy or 1,
    )


def bounding_box(regions: list[Region]) -> Region:
    left = min(region.x for region in regions)
    top = min(region.y for region in regions)
    right = max(region.x + region.width for region in regions)
    bottom = max(region.y + region.height for region in regions)
    return Region(left, top, right - left, bottom - top)


class Texture:
    _serials: ClassVar = count(1)
    _live: ClassVar[set["Texture"]] = set()

    def __init__(self, source: Any) -> None:
        self._description = describe(source)
        self._source = source
        # The regions of the latest versions, oldest first. A change to the whole texture empties it.
        self._history: deque[Region] = deque(maxlen=HISTORY_DEPTH)
        self.id = f"texture-{next(self._serials)}"
        self.version = 0
        self._live.add(self)

    def __getattr__(self, field: str) -> Any:
        return getattr(self._description, field)

    @property
    def source(self) -> Any:
        return self._source

    @source.setter
    def source(self, source: Any) -> None:
        self._description = describe(source)
        self._source = source
        self._announce_everything()

    @property
    def disposed(self) -> bool:
        return self not in self._live

    @property
    def data(self) -> Any:
        return None if self.disposed else self._source.data

    @property
    def byte_length(self) -> int:
        if self.disposed:
            return 0
        width, height = self._description.width, self._description.height
        levels = max(width, height).bit_length() if self.mipmaps else 1
        return sum(4 * max(width >> level, 1) * max(height >> level, 1) for level in range(levels))

    def mark_dirty(self, region: Region | None = None) -> None:
        if region is not None:
            self._require_inside(region)
        self._description = describe(self._source)
        if region is None:
            self._announce_everything()
        else:
            self._history.append(region)
            self.version += 1

    def get_dirty_region(self, since: int) -> Region | None:
        behind = self.version - since
        return bounding_box(list(self._history)[-behind:]) if 0 < behind <= len(self._history) else None

    def dispose(self) -> None:
        if not self.disposed:
            self._live.remove(self)
            self._announce_everything()

    # The totals are derived from the live textures, so they cannot drift (TEX-17).
    @classmethod
    def texture_memory_bytes(cls) -> int:
        return sum(texture.byte_length for texture in cls._live)

    @classmethod
    def live_texture_count(cls) -> int:
        return len(cls._live)

    def _announce_everything(self) -> None:
        self._history.clear()
        self.version += 1

    def _require_inside(self, region: Region) -> None:
        for field in Region._fields:
            require_whole(field, getattr(region, field), 0)
        if region.x + region.width > self.width or region.y + region.height > self.height:
            raise ValueError(f"{region} is outside the texture")
