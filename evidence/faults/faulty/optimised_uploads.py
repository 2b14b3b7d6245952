"""Faults in how optimised Python engines upload. Each shows only from some size or count on."""

from backends.gl.engine import GlBuffer
from backends.gl.engine_textures import GlTexture
from backends.resources.buffers import BufferResource
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuTexture
from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.chunks import ChunkedBuffer, ChunkedTexture
from evidence.faults.optimised.dirty_lists import ListedRanges, ListedRegions
from evidence.faults.optimised.indices import LARGEST_NARROW, NarrowedIndices
from evidence.faults.optimised.mixing import mixed_into
from evidence.faults.optimised.repeats import HashedTexture
from evidence.faults.optimised.ring import StagingEngine
from evidence.faults.optimised.sizes import KIB, MIB
from evidence.faults.optimised.zeros import BlankTexture

catalogue = Catalogue(__name__)


@catalogue.fault("CONT-1", "Rows that do not fill a last band of 1 MiB are dropped", "moderngl")
@mixed_into(GlTexture)
class _(ChunkedTexture):
    def _bands(self, rows, rows_per_band):
        return super()._bands(rows, rows_per_band)[: max(1, rows // rows_per_band)]


@catalogue.fault("CONT-3", "A region's later bands of 64 KiB are placed from the level's top", "moderngl")
@mixed_into(GlTexture)
class _(ChunkedTexture):
    band_bytes = 64 * KIB

    def _place(self, box, layers, rows, columns):
        if rows.start > 0:
            box = box._replace(y=0)
        return super()._place(box, layers, rows, columns)


@catalogue.fault("CONT-1", "Columns past 4096 land on the first ones", "moderngl")
@mixed_into(GlTexture)
class _(ChunkedTexture):
    def _place(self, box, layers, rows, columns):
        return super()._place(box, layers, rows, columns)._replace(x=box.x)


@catalogue.fault("CONT-1", "Each batch of 64 layers starts at the first layer", "moderngl")
@mixed_into(GlTexture)
class _(ChunkedTexture):
    def _place(self, box, layers, rows, columns):
        return super()._place(box, layers, rows, columns)._replace(z=box.z)


@catalogue.fault("CONT-9", "A range's later chunks of 64 KiB are placed from the buffer's start", "moderngl")
@mixed_into(GlBuffer)
class _(ChunkedBuffer):
    chunk_bytes = 64 * KIB

    def _place(self, offset, chunk):
        return chunk.start or offset


@catalogue.fault("CONT-9", "Bytes that do not fill a last chunk of 4 MiB are dropped", "moderngl")
@mixed_into(GlBuffer)
class _(ChunkedBuffer):
    chunk_bytes = 4 * MIB

    def _chunks(self, size):
        return super()._chunks(size)[: max(1, size // self.chunk_bytes)]


@catalogue.fault("CONT-9", "A list of 32 dirty ranges takes no more", "wgpu")
@mixed_into(BufferResource)
class _(ListedRanges):
    def _collapsed(self, ranges):
        return ranges[: self.most_ranges]


@catalogue.fault("CONT-9", "When over 8 ranges are merged, a nested one cuts the outer one short", "wgpu")
@mixed_into(BufferResource)
class _(ListedRanges):
    most_ranges = 8

    def _joined(self, first, second):
        return slice(first.start, second.stop)


@catalogue.fault("CONT-3", "The region that overflows a list of 64 is left out of their bounds", "wgpu")
@mixed_into(TextureResource)
class _(ListedRegions):
    def _collapsed(self, boxes):
        return super()._collapsed(boxes[:-1])


@catalogue.fault("CONT-3", "From 64 KiB on, only every 16th row is hashed", "moderngl")
@mixed_into(GlTexture)
class _(HashedTexture):
    def _digest(self, texels):
        if texels.nbytes >= 64 * KIB:
            texels = texels[:, ::16]
        return super()._digest(texels)


@catalogue.fault("CONT-3", "An update too small to hash leaves the hash of 4 KiB or more", "moderngl")
@mixed_into(GlTexture)
class _(HashedTexture):
    least_hashed_bytes = 4 * KIB

    def _forget(self, level):
        pass


@catalogue.fault("CONT-3", "64 KiB of zeros are skipped, though the texture is no longer blank", "wgpu")
@mixed_into(WgpuTexture)
class _(BlankTexture):
    least_scanned_bytes = 64 * KIB

    def _is_blank(self):
        return True


@catalogue.fault("CONT-9", "Indices are narrowed if they are few, whatever their values", "moderngl")
@mixed_into(BufferResource)
class _(NarrowedIndices):
    def _fits(self, indices):
        return len(indices) <= LARGEST_NARROW


@catalogue.fault("CONT-3", "Once a ring of 16 MiB has wrapped, it is read but never written", "wgpu")
@mixed_into(WgpuEngine)
class _(StagingEngine):
    uploads_per_lap = None
    is_writable = True

    def _rewind(self):
        super()._rewind()
        self.is_writable = False

    def _put(self, data):
        return super()._put(data) if self.is_writable else self._head


@catalogue.fault("CONT-3", "After 1,024 uploads, a ring's copies read from its start", "wgpu")
@mixed_into(WgpuEngine)
class _(StagingEngine):
    total = 0

    def _put(self, data):
        offset = super()._put(data)
        self.total += 1
        return offset if self.total <= self.uploads_per_lap else 0
