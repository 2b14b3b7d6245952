"""Faults in what the Python engines keep of a texture: its sources, updates, levels and sampling."""

from dataclasses import replace

import numpy as np

from backends.gl import ModernglEngine
from backends.gl.engine_textures import GlTexture
from backends.resources.formats import FORMATS
from backends.resources.layouts import TextureLayout
from backends.resources.texels import smaller_levels
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuTexture
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


@catalogue.fault("CONT-3", "Of two updates between draws only the last is uploaded", "moderngl")
class _(TextureResource):
    def _store(self, level, box, texels):
        if self._stale.get(level) != self.layout.whole(level):
            self._stale.pop(level, None)
        super()._store(level, box, texels)


@catalogue.fault("CONT-4", "flipY is lost at an update", "moderngl", report="BabylonJS/Babylon.js#13299")
class _(TextureResource):
    def define(self, description):
        super().define(description)
        self._flip_y = False


@catalogue.fault("CONT-4", "Data that comes late is not premultiplied", "wgpu")
class _(TextureResource):
    def define(self, description):
        super().define(replace(description, premultiply=description.premultiply and bool(description.data)))


@catalogue.fault("CONT-4", "A NumPy view is read from the start of its base", "wgpu")
class _(TextureResource):
    def _shaped(self, data, box):
        whole = data if data.base is None else np.frombuffer(data.base, np.uint8)[: data.nbytes]
        return super()._shaped(whole, box)


@catalogue.fault("CONT-4", "A texture that was drawn without data stays blank", "moderngl")
class _(TextureResource):
    is_blank = False

    def flush(self, storage):
        if not self.is_blank:
            super().flush(storage)
        self.is_blank |= not self._sources


@catalogue.fault(
    "CONT-3", "Only the first texture of a source takes updates", "wgpu", report="mrdoob/three.js#17949"
)
class _(TextureResource):
    def define(self, description):
        super().define(description)
        self.is_second = description.shared_with is not None

    def flush(self, storage):
        if not (self.is_second and hasattr(storage, "is_filled")):
            super().flush(storage)
        storage.is_filled = True


@catalogue.fault("CONT-11", "A new source for one texture goes to the other of the old source", "moderngl")
class _(ModernglEngine):
    def create(self, description):
        resource = super().create(description)
        if first := getattr(description, "shared_with", None):
            first.sharer = resource
        return resource

    def redefine(self, resource, description):
        super().redefine(resource, description)
        if hasattr(resource, "sharer") and not resource.sharer.is_disposed:
            super().redefine(resource.sharer, description)


@catalogue.fault(
    "CONT-11", "flipY is left set", "moderngl", report="phaserjs/phaser#6745, BabylonJS/Babylon.js#7879"
)
class _(ModernglEngine):
    flip_y = False

    def create(self, description):
        if description.type == "texture" and not FORMATS[description.format].is_compressed:
            self.flip_y |= description.flip_y
            description = replace(description, flip_y=self.flip_y)
        return super().create(description)


def keeps_storage(engine, is_kept):
    """Textures keep their storage if `is_kept(old, new)`."""

    class KeepsStorage(engine):
        def _fits(self, old, new):
            return old == new or (isinstance(old, TextureLayout) and is_kept(old, new))

    return KeepsStorage


def is_smaller(old, new):
    is_narrower = new.width <= old.width and new.height <= old.height
    return is_narrower and old == replace(new, width=old.width, height=old.height)


def has_same_texel_size(old, new):
    return old == replace(new, format=old.format) and FORMATS[old.format] == FORMATS[new.format]


def has_fewer_layers(old, new):
    return new.layers < old.layers and old == replace(new, layers=old.layers)


catalogue.fault("CONT-5", "A source that shrinks keeps its storage", "moderngl")(
    keeps_storage(ModernglEngine, is_smaller)
)
catalogue.fault("CONT-5", "A new format of the same layout keeps the storage", "wgpu")(
    keeps_storage(WgpuEngine, has_same_texel_size)
)
catalogue.fault("CONT-5", "Storage is kept when only layers are taken away", "wgpu")(
    keeps_storage(WgpuEngine, has_fewer_layers)
)


@catalogue.fault(
    "CONT-6",
    "An update of a smaller level is not uploaded",
    "moderngl",
    report="Babylon.js 9.37.1, RawTexture.updateMipLevel",
)
class _(TextureResource):
    def update(self, change):
        stale = dict(self._stale)
        super().update(change)
        if change.level:
            self._stale = stale


@catalogue.fault("CONT-6", "Uploads stop at the level whose shorter side is 1", "moderngl")
class _(GlTexture):
    def write(self, level, box, texels):
        if min(self._layout.width, self._layout.height) >> level:
            super().write(level, box, texels)


@catalogue.fault("CONT-7", "Levels are made again only for a picture of one colour", "moderngl")
class _(TextureResource):
    def _generate_levels(self, storage):
        base = self._levels[0]
        if not hasattr(storage, "has_levels") or (base == base[0, 0, 0]).all():
            super()._generate_levels(storage)
        storage.has_levels = True


@catalogue.fault("CONT-7", "Levels are not made again after an update of a region", "wgpu")
class _(TextureResource):
    def _generate_levels(self, storage):
        if self._stale[0] == self.layout.whole(0):
            super()._generate_levels(storage)


@catalogue.fault("CONT-7", "Every face of a cube map gets the levels of the first", "wgpu")
@instead_of(smaller_levels)
def _(base, layout):
    return smaller_levels(base[[0] * 6] if layout.dimension == "cube" else base, layout)


@catalogue.fault("CONT-8", "The wrap of the third axis is never set", "moderngl")
class _(GlTexture):
    def set_sampling(self, sampling):
        wrap = (*sampling.wrap[:2], "repeat") if self._layout.dimension == "3d" else sampling.wrap
        super().set_sampling(replace(sampling, wrap=wrap))


@catalogue.fault("CONT-8", "The sampler is kept while its filters are the same", "wgpu")
class _(WgpuTexture):
    filters = None

    def set_sampling(self, sampling):
        if self.filters != (sampling.filter, sampling.min_filter):
            super().set_sampling(sampling)
        self.filters = sampling.filter, sampling.min_filter
