"""Texture, and the world that numbers and bills textures."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from refmodel.core.history import MODEL_DEPTH, History
from refmodel.core.region import InvalidRegion, Region, bounding_box, is_inside
from refmodel.textures.source import TextureSource, byte_length, describe, validate


@dataclass
class World:
    """One process's ids (TEX-1) and totals (TEX-16). Make your own to start from nothing."""

    history_depth: int | None = MODEL_DEPTH
    textures_made: int = 0
    texture_memory_bytes: int = 0
    live_texture_count: int = 0
    dimensions: Collection[str] = ()
    """Those of "cube", "array" and "3d" that its textures take (TEX-18)."""


_default_world = World()


def texture_memory_bytes() -> int:
    return _default_world.texture_memory_bytes


def live_texture_count() -> int:
    return _default_world.live_texture_count


def _described(field: str) -> Any:
    return property(lambda texture: getattr(describe(texture.source), field))


class Texture:
    width: int = _described("width")
    height: int = _described("height")
    dimension: str = _described("dimension")
    color_space: str = _described("color_space")
    role: str | None = _described("role")
    filter: str = _described("filter")
    min_filter: str = _described("min_filter")
    wrap: str = _described("wrap")
    mipmaps: bool = _described("mipmaps")
    anisotropy: int = _described("anisotropy")
    layers: int = _described("layers")

    def __init__(self, source: TextureSource, world: World = _default_world) -> None:
        validate(source, world.dimensions)
        world.textures_made += 1
        world.live_texture_count += 1
        self._id = f"texture-{world.textures_made}"
        self._world = world
        self._source = source
        self._history = History[Region](world.history_depth)
        self._disposed = False
        self._billed = 0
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
    def data(self) -> Any:
        return None if self._disposed else self._source.data

    @property
    def byte_length(self) -> int:
        return 0 if self._disposed else byte_length(describe(self._source))

    @property
    def source(self) -> TextureSource:
        return self._source

    @source.setter
    def source(self, source: TextureSource) -> None:
        validate(source, self._world.dimensions)
        self._source = source
        self._announce(None)

    def mark_dirty(self, region: Region | None = None) -> None:
        if region is not None and not is_inside(region, self._source.width, self._source.height, self.layers):
            raise InvalidRegion(f"{region} is not whole numbers inside {self.width}×{self.height}")
        self._announce(region)

    def get_dirty_region(self, since: int) -> Region | None:
        regions = self._history.parts_since(since)
        return None if regions is None else bounding_box(regions)

    def dispose(self) -> None:
        if not self._disposed:
            self._disposed = True
            self._world.live_texture_count -= 1
            self._announce(None)

    def _announce(self, region: Region | None) -> None:
        self._history.record(region)
        self._bill()

    def _bill(self) -> None:
        # TEX-17: refund what was billed, which the source may no longer describe.
        size = self.byte_length
        self._world.texture_memory_bytes += size - self._billed
        self._billed = size
