"""A texture of any dimension and format, on the host."""

from math import prod
from typing import Protocol

import numpy as np

from backends.resources.formats import FORMATS
from backends.resources.layouts import TexelBox, TextureLayout
from backends.resources.resource import Resource, Storage, bytes_of
from backends.resources.texels import OPAQUE, Texels, premultiplied, smaller_levels
from conformance.adapter import Array, EngineTexture, Sampling, TextureChange
from conformance.kit import CopyRegion

_FILTERS = ("nearest", "linear")
_MIN_FILTERS = (*_FILTERS, *(f"{within}-mipmap-{between}" for within in _FILTERS for between in _FILTERS))
_WRAPS = ("clamp-to-edge", "repeat", "mirrored-repeat")


class TextureStorage(Storage, Protocol):
    def write(self, level: int, box: TexelBox, texels: Texels) -> None: ...
    def set_sampling(self, sampling: Sampling) -> None: ...


class TextureResource(Resource):
    layout: TextureLayout

    def define(self, description: EngineTexture) -> None:
        _validate(description)
        layout = _layout_of(description)
        _validate_levels(description, layout)
        self.set_sampling(description.sampling)
        self.layout = layout
        self._flip_y, self._premultiply = description.flip_y, description.premultiply
        self._generates_levels = description.mipmaps == "generated"
        self._sources = dict(enumerate(description.data))
        given = range(1 if self._generates_levels else layout.levels)
        self._levels = [np.zeros(layout.shape(layout.whole(level)), np.uint8) for level in given]
        self.mark_stale()
        for level, data in self._sources.items():
            self._store(level, layout.whole(level), self._shaped(data, layout.whole(level)))

    @property
    def is_premultiplied(self) -> bool:
        return self._premultiply

    def set_sampling(self, sampling: Sampling) -> None:
        _require_word("filter", sampling.filter, _FILTERS)
        _require_word("min_filter", sampling.min_filter, _MIN_FILTERS)
        for wrap in sampling.wrap:
            _require_word("wrap", wrap, _WRAPS)
        self._sampling, self._is_sampling_stale = sampling, True

    def update(self, change: TextureChange) -> None:
        box = self._box_of(change)
        if change.data is None:
            raise ValueError("an update needs data; announce an edit in place")
        self._store(change.level, box, self._shaped(change.data, box))
        if box == self.layout.whole(change.level):
            self._sources.setdefault(change.level, change.data)

    def announce(self, change: TextureChange) -> None:
        box = self._box_of(change)
        if change.level not in self._sources:
            raise ValueError(f"level {change.level} has no array yet that could be edited in place")
        source = self._shaped(self._sources[change.level], self.layout.whole(change.level))
        self._store(change.level, box, source[self.layout.slices(box)])

    def copy_from(self, source: "TextureResource", region: CopyRegion) -> None:
        """On the host, so that the copy outlives a loss."""
        size = region.width, region.height, 1
        taken = source._box_of(TextureChange(0, region.source_x, region.source_y, 0, *size))
        box = self._box_of(TextureChange(0, region.x, region.y, 0, *size))
        self._store(0, box, source._levels[0][source.layout.slices(taken)])

    def read(self) -> bytes:
        return self._levels[0].tobytes()

    def mark_stale(self) -> None:
        self._stale = {level: self.layout.whole(level) for level in range(len(self._levels))}
        self._is_sampling_stale = True

    def flush(self, storage: TextureStorage) -> None:
        for level, box in self._stale.items():
            storage.write(level, box, self._levels[level][self.layout.slices(box)])
        if self._stale and self._generates_levels:
            self._generate_levels(storage)
        if self._is_sampling_stale:
            storage.set_sampling(self._sampling)
        self._stale, self._is_sampling_stale = {}, False

    def _generate_levels(self, storage: TextureStorage) -> None:
        for level, texels in enumerate(smaller_levels(self._levels[0], self.layout), 1):
            storage.write(level, self.layout.whole(level), texels)

    def _store(self, level: int, box: TexelBox, texels: Texels) -> None:
        """`box` is in the source's rows, which a flip turns over."""
        if self._flip_y:
            box = box._replace(y=self.layout.whole(level).height - box.y - box.height)
            texels = texels[:, ::-1]
        if self._premultiply:
            texels = premultiplied(texels, self.layout.format)
        self._levels[level][self.layout.slices(box)] = texels
        self._stale[level] = self._stale.get(level, box).union(box)

    def _shaped(self, data: Array, box: TexelBox) -> Texels:
        _require_length(data, self.layout, box)
        return bytes_of(data).reshape(self.layout.shape(box))

    def _box_of(self, change: TextureChange) -> TexelBox:
        if change.level not in range(len(self._levels)):
            raise ValueError(f"level {change.level} is not among the {len(self._levels)} that can be changed")
        box = TexelBox(change.x, change.y, change.z, change.width, change.height, change.layers)
        whole, format = self.layout.whole(change.level), FORMATS[self.layout.format]
        if min(box[3:]) < 1 or whole.union(box) != whole:
            raise ValueError(f"{box} is not a part of level {change.level}, which is {_size(whole)}")
        ends = (box.x + box.width) % whole.width, (box.y + box.height) % whole.height
        if any(x % format.block_width or y % format.block_height for x, y in (box[:2], ends)):
            raise ValueError(f"{box} cuts through blocks of {self.layout.format}")
        return box


def _layout_of(description: EngineTexture) -> TextureLayout:
    size = description.width, description.height, description.layers
    longest = max(size if description.dimension == "3d" else size[:2])
    levels = 1 if description.mipmaps == "none" else longest.bit_length()
    return TextureLayout(description.dimension, description.format, *size, levels)


def _validate(description: EngineTexture) -> None:
    _require_word("dimension", description.dimension, ("2d", "array", "cube", "3d"))
    _require_word("format", description.format, tuple(FORMATS))
    _require_word("mipmaps", description.mipmaps, ("none", "generated", "supplied"))
    box = TexelBox(0, 0, 0, description.width, description.height, description.layers)
    only_sizes = {"2d": (box.width, box.height, 1), "cube": (box.width, box.width, 6)}
    if min(box[3:]) < 1 or only_sizes.get(description.dimension, box[3:]) != box[3:]:
        raise ValueError(f"a {description.dimension} texture cannot be {_size(box)}")
    if description.premultiply and description.format not in OPAQUE:
        raise ValueError(f"only {', '.join(OPAQUE)} can be premultiplied, not {description.format}")
    if FORMATS[description.format].is_compressed and (
        description.flip_y or description.mipmaps == "generated"
    ):
        raise ValueError(
            f"{description.format} is compressed, so it cannot be flipped or given generated levels"
        )


def _validate_levels(description: EngineTexture, layout: TextureLayout) -> None:
    needed = layout.levels if description.mipmaps == "supplied" else 1
    if len(description.data) not in (0, needed):
        raise ValueError(f"data must hold {needed} arrays or none, not {len(description.data)}")
    for level, data in enumerate(description.data):
        _require_length(data, layout, layout.whole(level))


def _require_length(data: Array, layout: TextureLayout, box: TexelBox) -> None:
    if data.nbytes != (needed := prod(layout.shape(box))):
        raise ValueError(f"data has {data.nbytes} bytes, but {_size(box)} of {layout.format} takes {needed}")


def _require_word(name: str, word: str, words: tuple[str, ...]) -> None:
    if word not in words:
        raise ValueError(f"{name} must be one of {', '.join(words)}, not {word!r}")


def _size(box: TexelBox) -> str:
    return f"{box.width}×{box.height}×{box.layers}"
