"""Python engines with the optimisations of optimised/, which are right at every size, count and age."""

from backends.gl import ModernglEngine
from backends.gl.engine import GlBuffer
from backends.gl.engine_textures import GlTexture
from backends.resources.buffers import BufferResource
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuTexture
from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.arena import ArenaEngine
from evidence.faults.optimised.chunks import ChunkedBuffer, ChunkedTexture
from evidence.faults.optimised.dirty_lists import ListedRanges, ListedRegions
from evidence.faults.optimised.indices import NarrowedIndices
from evidence.faults.optimised.mixing import mixed
from evidence.faults.optimised.pool import PoolingEngine
from evidence.faults.optimised.repeats import HashedTexture
from evidence.faults.optimised.residency import UnloadingEngine
from evidence.faults.optimised.reuse import ReusingEngine
from evidence.faults.optimised.ring import StagingEngine
from evidence.faults.optimised.zeros import BlankTexture

catalogue = Catalogue(__name__)
PROFILES = ["content", "lifetime"]


class Unloading(UnloadingEngine):
    most_resident, idle_frames, idle_seconds = 128, 600, 60


catalogue.right("Uploads are listed, hashed and chunked, and indices are narrowed", "moderngl", PROFILES)(
    mixed(ModernglEngine, ReusingEngine),
    mixed(TextureResource, ListedRegions),
    mixed(BufferResource, NarrowedIndices, ListedRanges),
    mixed(GlTexture, HashedTexture, ChunkedTexture),
    mixed(GlBuffer, ChunkedBuffer),
)
catalogue.right("Uploads pass through a ring, and small buffers share an arena", "wgpu", PROFILES)(
    mixed(WgpuEngine, ArenaEngine, StagingEngine)
)
catalogue.right("Idle storage goes to a pool of 64 MiB, and blank storage gets no zeros", "wgpu", PROFILES)(
    mixed(WgpuEngine, Unloading, PoolingEngine), mixed(WgpuTexture, BlankTexture)
)
