"""What one backend's cache must and may do at each use: CACHE-1 to CACHE-13."""

from dataclasses import dataclass, field
from enum import Enum, auto

from refmodel.region import BYTES_PER_TEXEL, Region, row_slices
from refmodel.source import Description, describe
from refmodel.texture import Texture


class Occasion(Enum):
    DISPOSED = auto()
    UP_TO_DATE = auto()
    FIRST_USE = auto()
    AFTER_LOSS = auto()
    NEW_STORAGE = auto()
    WHOLE_UPDATE = auto()
    REGIONAL_UPDATE = auto()


@dataclass(frozen=True)
class Outcome:
    occasion: Occasion
    description: Description
    """As it was at the last upload (CACHE-8)."""
    images: tuple[bytes, ...] = ()
    """Each texel of level 0 is that of one of these. They differ only by unannounced edits (CACHE-4)."""
    upload_limit: int = 0
    region: Region | None = None


@dataclass
class _Held:
    version: int
    description: Description
    images: list[bytearray]
    heard: list[bytearray] = field(default_factory=list)
    """What a backend would hold that uploaded everything at an announcement since its last use."""


@dataclass
class Cache:
    _held: dict[str, _Held] = field(default_factory=dict)
    _lost: set[str] = field(default_factory=set)

    def hear(self, texture: Texture, region: Region | None) -> None:
        """Call after each announcement: from now on the old texels of that region are wrong."""
        held = self._held.get(texture.id)
        if held is None:
            return
        texels = texels_of(texture)
        if region is None:
            held.images, held.heard = [], [bytearray(texels)]
            return
        for row in row_slices(region, texture.source.width):
            for image in (*held.images, *held.heard):
                image[row] = texels[row]
        if texels not in held.heard:
            held.heard.append(bytearray(texels))

    def lose(self) -> None:
        self._lost |= self._held.keys()
        self._held.clear()

    def occasion(self, texture: Texture) -> Occasion:
        held = self._held.get(texture.id)
        if texture.disposed:
            return Occasion.DISPOSED
        if held is None:
            return Occasion.AFTER_LOSS if texture.id in self._lost else Occasion.FIRST_USE
        if held.version == texture.version:
            return Occasion.UP_TO_DATE
        if _storage(held.description) != _storage(describe(texture.source)):
            return Occasion.NEW_STORAGE
        if texture.get_dirty_region(held.version) is None:
            return Occasion.WHOLE_UPDATE
        return Occasion.REGIONAL_UPDATE

    def use(self, texture: Texture) -> Outcome:
        occasion, description = self.occasion(texture), describe(texture.source)
        if occasion is Occasion.DISPOSED:
            return Outcome(occasion, description)
        if occasion is Occasion.UP_TO_DATE:
            held = self._held[texture.id]
            return Outcome(occasion, held.description, tuple(map(bytes, held.images)))
        images, region = [texels_of(texture)], None
        if earlier := self._held.get(texture.id):
            images += map(bytes, earlier.heard)
            if occasion is not Occasion.NEW_STORAGE:
                images += map(bytes, earlier.images)
                region = texture.get_dirty_region(earlier.version)
        images = list(dict.fromkeys(images))
        self._held[texture.id] = _Held(texture.version, description, list(map(bytearray, images)))
        return Outcome(occasion, description, tuple(images), len(images[0]), region)


def texels_of(texture: Texture) -> bytes:
    size = BYTES_PER_TEXEL * texture.source.width * texture.source.height
    return bytes(size if texture.data is None else texture.data)


def _storage(description: Description) -> tuple[int, int, bool, str]:
    return description.width, description.height, description.mipmaps, description.color_space
