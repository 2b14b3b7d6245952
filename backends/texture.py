"""A versioned RGBA8 texture on the CPU (the TEX clauses). It needs no GPU library."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from backends.history import History
from backends.sources import (
    BYTES_PER_TEXEL,
    TextureError,
    field,
    level_count,
    storage_bytes,
    validate_source,
    whole_number,
)
from conformance.adapter import Region, TextureSource

__all__ = ["Region", "Texture", "TextureError", "TextureSource", "live_texture_count", "texture_memory_bytes"]

_serial_numbers = itertools.count(1)
# What each live texture was last billed, so that an edit in place cannot make the totals drift.
_billed_bytes: dict[str, int] = {}
_disposals = 0


def texture_memory_bytes() -> int:
    return sum(_billed_bytes.values())


def live_texture_count() -> int:
    return len(_billed_bytes)


def disposal_count() -> int:
    """Of the whole process. While it stands still, a cache has nothing to free."""
    return _disposals


class Texture:
    """Holds its source by reference: any object with the attributes of `TextureSource`."""

    def __init__(self, source: Any) -> None:
        validate_source(source)
        self._id = f"texture-{next(_serial_numbers)}"
        self._source = source
        self._history: History[Region] = History()
        self._disposed = False
        self._bill()

    @property
    def id(self) -> str:
        return self._id

    @property
    def version(self) -> int:
        return self._history.version

    @property
    def disposed(self) -> bool:
        return self._disposed

    @property
    def source(self) -> Any:
        return self._source

    @source.setter
    def source(self, source: Any) -> None:
        self._refuse_if_disposed()
        validate_source(source)
        self._source = source
        self._history.record_whole()
        self._bill()

    @property
    def width(self) -> int:
        return int(self._source.width)

    @property
    def height(self) -> int:
        return int(self._source.height)

    @property
    def data(self) -> Any:
        return field(self._source, "data")

    @property
    def dimension(self) -> str:
        return "2d"

    @property
    def role(self) -> str | None:
        role: str | None = field(self._source, "role")
        return role

    @property
    def color_space(self) -> str:
        return str(field(self._source, "color_space", "srgb" if self.role == "color" else "linear"))

    @property
    def filter(self) -> str:
        return str(field(self._source, "filter", "linear"))

    @property
    def min_filter(self) -> str:
        derived = f"{self.filter}-mipmap-{self.filter}" if self.mipmaps else self.filter
        return str(field(self._source, "min_filter", derived))

    @property
    def wrap(self) -> str:
        return str(field(self._source, "wrap", "clamp-to-edge"))

    @property
    def mipmaps(self) -> bool:
        return bool(field(self._source, "mipmaps"))

    @property
    def anisotropy(self) -> int:
        return int(field(self._source, "anisotropy", 1))

    @property
    def byte_length(self) -> int:
        if self._disposed:
            return 0
        return storage_bytes(self.width, self.height, level_count(self.width, self.height, self.mipmaps))

    def texels(self, region: Region) -> NDArray[np.uint8]:
        """The region as a contiguous array of rows, columns and channels; zeros without `data`."""
        if self.data is None:
            return np.zeros((region.height, region.width, BYTES_PER_TEXEL), np.uint8)
        flat = np.ascontiguousarray(memoryview(self.data)).view(np.uint8)
        image = flat.reshape(self.height, self.width, BYTES_PER_TEXEL)
        rows = slice(region.y, region.y + region.height)
        columns = slice(region.x, region.x + region.width)
        return np.ascontiguousarray(image[rows, columns])

    def mark_dirty(self, region: Region | None = None) -> None:
        """Announces new texels in `region`, or anywhere, and any other edit of the source."""
        self._refuse_if_disposed()
        if region is None:
            self._history.record_whole()
        else:
            self._history.record_part(self._checked_copy(region))
        self._bill()

    def get_dirty_region(self, since: int) -> Region | None:
        """The bounding box of what was announced after version `since`; None means everything."""
        regions = self._history.parts_since(since)
        return None if regions is None else _bounding_box(regions)

    def dispose(self) -> None:
        global _disposals
        if self._disposed:
            return
        _disposals += 1
        self._disposed = True
        # Lets go of the data without altering a source that other textures may share.
        self._source = TextureSource(self.width, self.height)
        self._history.record_whole()
        del _billed_bytes[self._id]

    def _bill(self) -> None:
        _billed_bytes[self._id] = self.byte_length

    def _refuse_if_disposed(self) -> None:
        if self._disposed:
            raise TextureError(f"{self._id} is disposed")

    def _checked_copy(self, region: Region) -> Region:
        x, y, width, height = (
            whole_number(f"the region's {name}", field(region, name), 0)
            for name in ("x", "y", "width", "height")
        )
        if x + width > self.width or y + height > self.height:
            raise TextureError(f"{region!r} is not inside the {self.width}×{self.height} texture")
        return Region(x, y, width, height)


def _bounding_box(regions: Sequence[Region]) -> Region:
    filled = [region for region in regions if region.width and region.height]
    if not filled:
        return Region(0, 0, 0, 0)
    left = min(region.x for region in filled)
    top = min(region.y for region in filled)
    right = max(region.x + region.width for region in filled)
    bottom = max(region.y + region.height for region in filled)
    return Region(left, top, right - left, bottom - top)
