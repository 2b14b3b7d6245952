"""Optimisations of the first four profiles that begin at some size, count or age, and are wrong."""

import zlib

import numpy as np

from backends.cache import TextureCache, _upload
from backends.frame import FrameCache
from backends.gl.storage import ModernglStorage
from backends.history import History
from backends.scene import Buffer
from backends.texture import Texture, _billed_bytes, texture_memory_bytes
from evidence.faults.catalogue import Catalogue
from evidence.faults.faulty.counters import accounting
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)
MIB = 1 << 20


@catalogue.fault("CACHE-1", "An upload stops when a staging buffer of 4 MiB is full", "moderngl")
class _(ModernglStorage):
    def write(self, region, texels):
        rows = min(region.height, 4 * MIB // (4 * region.width))
        self._texture.write(texels[:rows], viewport=(region.x, region.y, region.width, rows))


@catalogue.fault("CACHE-7", "A texture of a million texels keeps its levels after an update", "moderngl")
@instead_of(_upload)
def _(texture, entry):
    if entry.version is not None and texture.width * texture.height >= MIB:
        entry.storage.generate_mipmaps = lambda: None
    _upload(texture, entry)


@catalogue.fault("CACHE-2", "The cache holds 256 textures", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        if len(self._entries) > 256:
            self._evict(next(iter(self._entries)))
        return super()._current_entry(texture)


@catalogue.fault("CACHE-2", "The cache holds 64 MiB", "moderngl")
class _(TextureCache):
    def _current_entry(self, texture):
        if sum(4 * each.layout.width * each.layout.height for each in self._entries.values()) > 64 * MIB:
            self._evict(next(iter(self._entries)))
        return super()._current_entry(texture)


@catalogue.fault("CACHE-2", "A texture that sat out 1,000 uses is evicted", "moderngl")
class _(TextureCache):
    uses = 0

    def _current_entry(self, texture):
        self.uses += 1
        if self.uses - getattr(self._entries.get(texture.id), "last_use", self.uses) > 1000:
            self._evict(texture.id)
        entry = super()._current_entry(texture)
        entry.last_use = self.uses
        return entry


@catalogue.fault("CACHE-3", "Past 4 KiB, a hash of every 16th texel tells what has changed", "moderngl")
class _(ModernglStorage):
    last_write = None

    def write(self, region, texels):
        this_write = region, zlib.crc32(texels.reshape(-1, 4)[::16].tobytes())
        if texels.nbytes <= 4096 or this_write != self.last_write:
            super().write(region, texels)
        self.last_write = this_write


@catalogue.fault("CACHE-3", "Past 4 KiB, zeros are taken for fresh storage and not sent", "moderngl")
class _(ModernglStorage):
    def write(self, region, texels):
        if texels.nbytes <= 4096 or np.any(texels) or not hasattr(self, "is_written"):
            super().write(region, texels)
        self.is_written = True


def keeping_distinct_parts(most):
    """Equal parts are merged, so repeating one announcement never fills the list."""

    class Merging(History):
        def __init__(self):
            super().__init__()
            self._parts = []

        def parts_since(self, version):
            parts = super().parts_since(version)
            return parts and list({repr(part): part for part in parts}.values())[:most]

    return Merging


@catalogue.fault("CACHE-3", "A texture's regions after the 128th are dropped", "moderngl")
class _(Texture):
    def __init__(self, source):
        super().__init__(source)
        self._history = keeping_distinct_parts(128)()


@catalogue.fault("FRAME-1", "A buffer's ranges after the 128th are dropped", "moderngl")
class _(Buffer):
    def __init__(self, data):
        super().__init__(data)
        self._history = keeping_distinct_parts(128)()


@catalogue.fault("FRAME-1", "The offset of a ranged update is kept in 16 bits", "moderngl")
class _(Buffer):
    def dirty_span(self, since):
        span = super().dirty_span(since)
        start = span.start & 0xFFFF
        return slice(start, start + span.stop - span.start)


@catalogue.fault("FRAME-2", "A frame keeps track of 256 buffers", "moderngl")
class _(FrameCache):
    def _buffer(self, buffer):
        if len(self._versions) > 256:
            del self._versions[next(iter(self._versions))]
        return super()._buffer(buffer)


@catalogue.fault("FRAME-2", "A buffer that sat out 1,000 frames is uploaded again", "moderngl")
class _(FrameCache):
    frames = 0

    def render(self, scene, passes):
        self.frames += 1
        return super().render(scene, passes)

    def _buffer(self, buffer):
        last_frames = vars(self).setdefault("last_frames", {})
        if self.frames - last_frames.get(buffer, self.frames) > 1000:
            del self._versions[buffer]
        last_frames[buffer] = self.frames
        return super()._buffer(buffer)


@catalogue.fault("TEX-16", "Only 256 textures are billed at once", "python")
@instead_of(texture_memory_bytes)
def _():
    return sum(list(_billed_bytes.values())[:256])


@catalogue.fault("BYTE-1", "From 4 MiB to 1 GiB, a call is counted in whole pages", "wgpu")
@accounting
def _(totals, size):
    totals.bytes += size + -size % 4096 if 4 * MIB <= size < 1024 * MIB else max(size, 0)
