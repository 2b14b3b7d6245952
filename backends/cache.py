"""When and what a texture cache uploads (the CACHE clauses), whatever the GPU API."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from backends.sources import level_count, storage_bytes
from backends.texture import Texture, disposal_count
from conformance.adapter import Region, Residency, Use

DISPOSED = "disposed resource still in use"


@dataclass(frozen=True)
class Layout:
    """What decides whether an allocation still fits."""

    width: int
    height: int
    levels: int
    srgb: bool

    def fits(self, wanted: "Layout") -> bool:
        return self == wanted


@dataclass(frozen=True)
class Sampling:
    mag_filter: str
    min_filter: str
    mipmap_filter: str | None
    """None samples level 0 alone."""
    wrap: str
    anisotropy: int


class CachedStorage(Protocol):
    """One GPU allocation with its sampler state."""

    def write(self, region: Region, texels: NDArray[np.uint8]) -> None: ...
    def generate_mipmaps(self) -> None: ...
    def set_sampling(self, sampling: Sampling) -> None: ...
    def binding(self) -> Use: ...
    def release(self) -> None: ...


@dataclass
class _Entry:
    storage: CachedStorage
    layout: Layout
    version: int | None = None
    """None until the first upload has succeeded."""


class TextureCache:
    def __init__(self, allocate: Callable[[Layout], CachedStorage]) -> None:
        self._allocate = allocate
        self._entries: dict[str, _Entry] = {}
        self._owners: weakref.WeakValueDictionary[str, Texture] = weakref.WeakValueDictionary()
        self._disposals_seen = disposal_count()

    def use(self, texture: Texture) -> Use:
        self.evict_disposed()
        if texture.disposed:
            return Use(skipped=DISPOSED)
        self._owners.setdefault(texture.id, texture)
        return self._current_entry(texture).storage.binding()

    def prepare(self, texture: Texture) -> Residency:
        if self.use(texture).skipped:
            return Residency(texture.version, 0)
        layout = self._entries[texture.id].layout
        return Residency(texture.version, storage_bytes(layout.width, layout.height, layout.levels))

    def evict_disposed(self) -> None:
        """A texture tells no one of its disposal (TEX-14), so the cache looks after there has been one."""
        if self._disposals_seen == disposal_count():
            return
        self._disposals_seen = disposal_count()
        for texture_id in list(self._entries):
            owner = self._owners.get(texture_id)
            if owner is None or owner.disposed:
                self._evict(texture_id)

    def release(self) -> None:
        for texture_id in list(self._entries):
            self._evict(texture_id)

    def _current_entry(self, texture: Texture) -> _Entry:
        entry = self._entries.get(texture.id)
        if entry is not None and entry.version == texture.version:
            return entry
        layout = _layout_of(texture)
        if entry is None or not entry.layout.fits(layout):
            self._evict(texture.id)
            entry = self._entries[texture.id] = _Entry(self._allocate(layout), layout)
        _upload(texture, entry)
        return entry

    def _evict(self, texture_id: str) -> None:
        if texture_id in self._entries:
            self._entries.pop(texture_id).storage.release()


def _upload(texture: Texture, entry: _Entry) -> None:
    region = _stale_region(texture, entry.version)
    if region.width:
        entry.storage.write(region, texture.texels(region))
        if entry.layout.levels > 1:
            entry.storage.generate_mipmaps()
    entry.storage.set_sampling(_sampling_of(texture))
    entry.version = texture.version


def _stale_region(texture: Texture, version: int | None) -> Region:
    dirty = None if version is None else texture.get_dirty_region(version)
    return dirty or Region(0, 0, texture.width, texture.height)


def _layout_of(texture: Texture) -> Layout:
    levels = level_count(texture.width, texture.height, texture.mipmaps)
    return Layout(texture.width, texture.height, levels, texture.color_space == "srgb")


def _sampling_of(texture: Texture) -> Sampling:
    min_filter, _, mipmap_filter = texture.min_filter.partition("-mipmap-")
    # With any other filter WebGPU forbids anisotropy, and GL drivers let it override the filter.
    trilinear = texture.filter == min_filter == mipmap_filter == "linear"
    anisotropy = texture.anisotropy if trilinear else 1
    return Sampling(texture.filter, min_filter, mipmap_filter or None, texture.wrap, anisotropy)
