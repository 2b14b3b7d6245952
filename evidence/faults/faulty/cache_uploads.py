"""Faults in when and what the Python texture cache uploads."""

from collections import Counter
from unittest.mock import patch

from backends.cache import TextureCache, _Entry, _layout_of, _sampling_of, _stale_region, _upload
from backends.texture import Region, Texture
from conformance.adapter import Residency, Use
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


def whole(texture):
    return Region(0, 0, texture.width, texture.height)


def is_current(cache, texture):
    return texture.id in cache._entries and cache._entries[texture.id].version == texture.version


@catalogue.fault("CACHE-1", "First use is taken as an update", "wgpu", report="pygfx/wgpu-py#811")
@instead_of(_stale_region)
def _(texture, version):
    return _stale_region(texture, (version or 0) if texture.version else None)


@catalogue.fault("CACHE-1", "A texture without data is white", "moderngl")
class _(Texture):
    def texels(self, region):
        return super().texels(region) + 255 if self.data is None else super().texels(region)


@catalogue.fault("CACHE-2", "Uploaded at every use", "moderngl", report="mrdoob/three.js#28701")
class _(TextureCache):
    def _current_entry(self, texture):
        if is_current(self, texture):
            self._entries[texture.id].storage.write(whole(texture), texture.texels(whole(texture)))
        return super()._current_entry(texture)


@catalogue.fault(
    "CACHE-2",
    "A change is uploaded once for each of the next users",
    "moderngl",
    report="mrdoob/three.js#28697",
)
@instead_of(_upload)
def _(texture, entry):
    before = entry.version
    _upload(texture, entry)
    entry.users = getattr(entry, "users", 0) + 1
    if before is not None and entry.users % 4:
        entry.version = before


@catalogue.fault(
    "CACHE-2", "The version is not recorded at creation", "moderngl", report="mrdoob/three.js#20268"
)
@instead_of(_upload)
def _(texture, entry):
    is_new = entry.version is None
    _upload(texture, entry)
    if is_new:
        entry.version = 0


@catalogue.fault("CACHE-2", "The cache holds 64 textures", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        if texture.id not in self._entries and len(self._entries) == 64:
            self._evict(next(iter(self._entries)))
        return super()._current_entry(texture)


@catalogue.fault("CACHE-2", "A texture that sat out 60 uses is evicted", "moderngl")
class _(TextureCache):
    def __init__(self, allocate):
        super().__init__(allocate)
        self.clock, self.last_use = 0, {}

    def _current_entry(self, texture):
        self.clock += 1
        if self.clock - self.last_use.get(texture.id, self.clock) > 60:
            self._evict(texture.id)
        self.last_use[texture.id] = self.clock
        return super()._current_entry(texture)


@catalogue.fault(
    "CACHE-3", "A region is read from the start of the data", "moderngl", report="mrdoob/three.js#32469"
)
class _(Texture):
    def texels(self, region):
        return super().texels(Region(0, region.y, region.width, region.height))


@catalogue.fault("CACHE-3", "The cache is keyed on the source, which textures may share", "moderngl")
class _(TextureCache):
    def __init__(self, allocate):
        super().__init__(allocate)
        self.by_source = {}

    def _current_entry(self, texture):
        # Holding the source keeps its id from being used again.
        _, first = self.by_source.setdefault(id(texture.source), (texture.source, texture))
        is_shared = first.source is texture.source and not first.disposed and first.id in self._entries
        return super()._current_entry(first if is_shared else texture)


@catalogue.fault("CACHE-3", "Versions are compared in 8 bits", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        entry = self._entries.get(texture.id)
        if entry and entry.version % 256 == texture.version % 256:
            return entry
        return super()._current_entry(texture)


@catalogue.fault("CACHE-3", "After the history overflows only its last region is uploaded", "moderngl")
@instead_of(_stale_region)
def _(texture, version):
    overflowed = version is not None and texture.version - version > 32
    return _stale_region(texture, texture.version - 1 if overflowed else version)


@catalogue.fault("CACHE-3", "A source without data leaves the old texels", "moderngl")
@instead_of(_stale_region)
def _(texture, version):
    if texture.data is None and version is not None:
        return Region(0, 0, 0, 0)
    return _stale_region(texture, version)


@catalogue.fault("CACHE-4", "Edits are found by comparing the data", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        data = bytes(texture.data or b"")
        if is_current(self, texture) and self._entries[texture.id].seen != data:
            self._entries[texture.id].version = None
        entry = super()._current_entry(texture)
        entry.seen = data
        return entry


@catalogue.fault("CACHE-4", "The sampler is read at every use", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        if is_current(self, texture):
            self._entries[texture.id].storage.set_sampling(_sampling_of(texture))
        return super()._current_entry(texture)


@catalogue.fault("CACHE-5", "Ranges are ignored", "moderngl", report="mrdoob/three.js#31814")
@instead_of(_stale_region)
def _(texture, version):
    return whole(texture)


@catalogue.fault("CACHE-5", "A region of more than half the texture uploads all of it", "moderngl")
@instead_of(_stale_region)
def _(texture, version):
    region = _stale_region(texture, version)
    return whole(texture) if 2 * region.width * region.height > texture.width * texture.height else region


@catalogue.fault("CACHE-11", "A resident texture is drawn after its dispose", "moderngl")
class _(TextureCache):
    def use(self, texture):
        if texture.disposed and texture.id in self._entries:
            return self._entries[texture.id].storage.binding()
        return super().use(texture)


@catalogue.fault("CACHE-11", "A disposed texture is reported only once", "moderngl")
class _(TextureCache):
    def __init__(self, allocate):
        super().__init__(allocate)
        self.reports = Counter()

    def use(self, texture):
        use = super().use(texture)
        self.reports[texture.id] += texture.disposed
        return Use(skipped="skipped") if self.reports[texture.id] > 1 else use


@catalogue.fault("CACHE-12", "The first reader clears the flag", "moderngl", report="mrdoob/three.js#6800")
class _(TextureCache):
    def _current_entry(self, texture):
        if texture.id in self._entries and texture.uploaded == texture.version:
            return self._entries[texture.id]
        texture.uploaded = texture.version
        return super()._current_entry(texture)


@catalogue.fault("CACHE-12", "Readers share the version that regions are asked from", "moderngl")
@instead_of(_upload)
def _(texture, entry):
    if entry.version is not None:
        entry.version = min(texture.uploaded, texture.version - 1)
    _upload(texture, entry)
    texture.uploaded = texture.version


@catalogue.fault("CACHE-14", "prepare_texture reports the base level alone", "moderngl")
class _(TextureCache):
    def prepare(self, texture):
        residency = super().prepare(texture)
        if texture.disposed:
            return residency
        layout = self._entries[texture.id].layout
        return Residency(residency.version, 4 * layout.width * layout.height)


@catalogue.fault("CACHE-14", "prepare_texture leaves a resident texture stale", "moderngl")
class _(TextureCache):
    def prepare(self, texture):
        if texture.id in self._entries:
            return Residency(texture.version, texture.byte_length)
        return super().prepare(texture)


@catalogue.fault("CACHE-14", "prepare_texture leaves a resized mip chain empty", "moderngl")
class _(TextureCache):
    def prepare(self, texture):
        old, layout = self._entries.get(texture.id), _layout_of(texture)
        if old and texture.mipmaps and not texture.disposed and old.layout != layout:
            self._evict(texture.id)
            storage = self._allocate(layout)
            storage.generate_mipmaps()
            storage.set_sampling(_sampling_of(texture))
            self._entries[texture.id] = _Entry(storage, layout, texture.version)
        return super().prepare(texture)


@catalogue.fault("CACHE-7", "prepare_texture does not rebuild the mips after a region", "moderngl")
class _(TextureCache):
    def prepare(self, texture):
        old = self._entries.get(texture.id)
        if old and old.layout == _layout_of(texture) and texture.get_dirty_region(old.version):
            with patch.object(old.storage, "generate_mipmaps", lambda: None):
                return super().prepare(texture)
        return super().prepare(texture)
