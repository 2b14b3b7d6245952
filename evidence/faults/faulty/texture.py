"""Faults in a Python texture's fields, sources and totals."""

import itertools
from unittest.mock import patch

from backends import sources
from backends.sources import (
    _UNIMPLEMENTED_DIMENSIONS,
    _validate_data,
    _validate_words,
    field,
    level_count,
    storage_bytes,
    validate_source,
)
from backends.texture import (
    Texture,
    TextureError,
    TextureSource,
    _billed_bytes,
    _serial_numbers,
    texture_memory_bytes,
)
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement, instead_of

catalogue = Catalogue(__name__)
assign = Texture.source.fset


def lowest_free_numbers():
    while True:
        yield next(n for n in itertools.count(1) if f"texture-{n}" not in _billed_bytes)


catalogue.fault("TEX-1", "An id is reused after a dispose", "python")(
    Replacement(_serial_numbers, lowest_free_numbers())
)
catalogue.fault("TEX-1", "Ids wrap around after 1,000 textures", "python")(
    Replacement(_serial_numbers, (n % 1000 for n in itertools.count(1)))
)


@catalogue.fault("TEX-2", "The texture clamps anisotropy", "python")
class _(Texture):
    @property
    def anisotropy(self):
        return min(super().anisotropy, 16)


@catalogue.fault("TEX-2", "An assignment inherits the wrap that it omits", "python")
class _(Texture):
    inherited = "clamp-to-edge"

    @Texture.source.setter
    def source(self, source):
        wrap = self.wrap
        assign(self, source)
        self.inherited = wrap

    @property
    def wrap(self):
        return field(self.source, "wrap", self.inherited)


@catalogue.fault("TEX-3", 'Role "data" overrides a named colour space', "python")
class _(Texture):
    @property
    def color_space(self):
        return "linear" if self.role == "data" else super().color_space


@catalogue.fault("TEX-3", "The colour space is fixed when the source arrives", "python")
class _(Texture):
    seen = None

    @property
    def color_space(self):
        if self.seen is not self.source:
            self.seen, self.derived = self.source, "srgb" if self.role == "color" else "linear"
        return field(self.source, "color_space", self.derived)


@catalogue.fault("TEX-4", "Nearest with mipmaps blends between levels", "python")
class _(Texture):
    @property
    def min_filter(self):
        return field(
            self.source, "min_filter", f"{self.filter}-mipmap-linear" if self.mipmaps else self.filter
        )


@catalogue.fault("TEX-4", "A 1×1 texture never gets a mipmap filter", "python")
class _(Texture):
    @property
    def min_filter(self):
        if self.width * self.height == 1:
            return field(self.source, "min_filter", self.filter)
        return super().min_filter


@catalogue.fault("TEX-5", "A texture without data has no size", "python")
class _(Texture):
    @property
    def byte_length(self):
        return 0 if self.data is None else super().byte_length


@catalogue.fault("TEX-6", "The chain is taken for 4/3 of the base", "python")
@instead_of(storage_bytes)
def _(width, height, levels):
    return storage_bytes(width, height, 1) * (4 if levels > 1 else 3) // 3


@catalogue.fault("TEX-6", "Every mip level is at base size", "python", report="greggman/webgpu-memory#1")
@instead_of(storage_bytes)
def _(width, height, levels):
    return storage_bytes(width, height, 1) * levels


@catalogue.fault("TEX-6", "Odd sizes get no chain", "python", report="playcanvas/engine#9256")
@instead_of(level_count)
def _(width, height, mipmaps):
    return level_count(width, height, mipmaps and (width * height).bit_count() == 1)


@catalogue.fault("TEX-6", "The chain stops at 12 levels", "python")
@instead_of(level_count)
def _(width, height, mipmaps):
    return min(level_count(width, height, mipmaps), 12)


@catalogue.fault("TEX-7", "Data past 64 KiB is copied", "python")
class _(Texture):
    copied_from = None

    def __init__(self, source):
        super().__init__(source)
        if len(source.data or b"") > 65536:
            self.copied_from, self.copy = source, bytes(source.data)

    @property
    def data(self):
        return self.copy if self.copied_from is self.source else super().data


@catalogue.fault("TEX-8", "Assigning the source that is held does nothing", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        if source is not self.source:
            assign(self, source)


@catalogue.fault("TEX-8", "A source that is refused for its data is kept", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        self._refuse_if_disposed()
        validate_source(TextureSource(**vars(source) | {"data": None}))
        self._source = source
        assign(self, source)


@catalogue.fault("TEX-9", "Data that is too long is accepted", "python")
@instead_of(_validate_data)
def _(data, width, height):
    _validate_data(data[: storage_bytes(width, height, 1)], width, height)


@catalogue.fault("TEX-9", "With mipmaps, data as long as the chain is accepted", "python")
@instead_of(validate_source)
def _(source):
    def unless_as_long_as_the_chain(data, width, height):
        if len(data) != storage_bytes(width, height, level_count(width, height, source.mipmaps)):
            _validate_data(data, width, height)

    with patch.object(sources, "_validate_data", unless_as_long_as_the_chain):
        validate_source(source)


@catalogue.fault("TEX-9", "A role is matched in any letter case", "python")
@instead_of(_validate_words)
def _(source):
    _validate_words(TextureSource(**vars(source) | {"role": source.role and source.role.lower()}))


@catalogue.fault("TEX-9", "A source of the same size and without data is not checked", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        if (source.width, source.height) == (self.width, self.height) and source.data is None:
            with patch("backends.texture.validate_source"):
                assign(self, source)
        else:
            assign(self, source)


catalogue.fault("TEX-10", '"array" is refused with the wrong error', "python")(
    Replacement(_UNIMPLEMENTED_DIMENSIONS, ("cube", "3d"))
)


@catalogue.fault("TEX-14", "A second dispose throws", "python", report="pixijs/pixijs#3931")
class _(Texture):
    def dispose(self):
        self._refuse_if_disposed()
        super().dispose()


@catalogue.fault("TEX-14", "A dispose takes the data from a shared source", "python")
class _(Texture):
    def dispose(self):
        source = self.source
        super().dispose()
        source.data = None
        self._source = source


@catalogue.fault("TEX-15", "An assignment revives a disposed texture", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        self._disposed = False
        assign(self, source)


@catalogue.fault("TEX-15", "Marking a disposed texture counts it as live again", "python")
class _(Texture):
    def mark_dirty(self, region=None):
        with patch.object(self, "_refuse_if_disposed", lambda: None):
            super().mark_dirty(region)


def total_that_drifts(texture_class):
    return texture_class, Replacement(
        texture_memory_bytes, lambda: texture_memory_bytes() + texture_class.drift
    )


class RefundedTwice(Texture):
    drift = 0

    def __init__(self, source):
        super().__init__(source)
        self.first_size = self.width, self.height

    def dispose(self):
        if not self.disposed and self.first_size != (self.width, self.height):
            RefundedTwice.drift -= storage_bytes(*self.first_size, 1)
        super().dispose()


class RefundedAtPresentSize(Texture):
    drift = 0

    def dispose(self):
        if not self.disposed:
            RefundedAtPresentSize.drift += _billed_bytes[self.id] - self.byte_length
        super().dispose()


catalogue.fault("TEX-16", "The old size is subtracted twice", "python", report="playcanvas/engine#7997")(
    *total_that_drifts(RefundedTwice)
)
catalogue.fault("TEX-17", "A dispose subtracts the present size, not the billed one", "python")(
    *total_that_drifts(RefundedAtPresentSize)
)


@catalogue.fault("TEX-16", "A refused construction is counted as live", "python")
class _(Texture):
    def __init__(self, source):
        try:
            super().__init__(source)
        except TextureError:
            _billed_bytes[f"texture-{next(_serial_numbers)}"] = 0
            raise


@catalogue.fault("TEX-16", "Only 64 textures are billed at once", "python")
@instead_of(texture_memory_bytes)
def _():
    return sum(list(_billed_bytes.values())[:64])
