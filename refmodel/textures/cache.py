"""What one backend's cache must and may do at each use: CACHE-1 to CACHE-13."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from refmodel.core.region import BYTES_PER_TEXEL, Region, row_slices
from refmodel.textures.source import Description, describe
from refmodel.textures.texture import Texture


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
    is_description_open: bool = False
    """A backend that restores at once has read fields that were never announced (CACHE-13)."""


@dataclass
class _Held:
    texture: Texture
    version: int
    description: Description
    images: list[bytearray]
    restored_as: list[Description]
    """The fields at each loss since the last announcement."""
    heard: list[bytearray] = field(default_factory=list)
    """What a backend would hold that uploaded everything at an announcement or a loss since its last use."""

    def outcome(self, occasion: Occasion) -> Outcome:
        is_open = any(each != self.description for each in self.restored_as)
        return Outcome(
            occasion, self.description, tuple(map(bytes, self.images)), is_description_open=is_open
        )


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
        held.restored_as.clear()
        if region is None:
            held.images, held.heard = [], [bytearray(texels)]
            return
        for row in row_slices(region, texture.source.width):
            for image in (*held.images, *held.heard):
                image[row] = texels[row]
        if texels not in held.heard:
            held.heard.append(bytearray(texels))

    def lose(self) -> None:
        """A backend may restore now or at the next use, from the source or from a copy of what it held."""
        self._lost |= self._held.keys()
        for held in self._held.values():
            held.heard.append(bytearray(texels_of(held.texture)))
            held.restored_as.append(describe(held.texture.source))

    def occasion(self, texture: Texture) -> Occasion:
        held = self._held.get(texture.id)
        if texture.disposed:
            return Occasion.DISPOSED
        if held is None:
            return Occasion.FIRST_USE
        if texture.id in self._lost:
            return Occasion.AFTER_LOSS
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
            return held.outcome(occasion)
        images, region, restored_as = [texels_of(texture)], None, []
        if earlier := self._held.get(texture.id):
            images += map(bytes, earlier.heard)
            restored_as = earlier.restored_as
            if _storage(earlier.description) == _storage(description):
                images += map(bytes, earlier.images)
            if occasion is Occasion.REGIONAL_UPDATE:
                region = texture.get_dirty_region(earlier.version)
        distinct = list(map(bytearray, dict.fromkeys(images)))
        held = _Held(texture, texture.version, description, distinct, restored_as)
        self._held[texture.id] = held
        self._lost.discard(texture.id)
        return replace(held.outcome(occasion), upload_limit=len(images[0]), region=region)


def texels_of(texture: Texture) -> bytes:
    size = BYTES_PER_TEXEL * texture.source.width * texture.source.height
    return bytes(size if texture.data is None else texture.data)


def _storage(description: Description) -> tuple[int, int, bool, str]:
    return description.width, description.height, description.mipmaps, description.color_space
