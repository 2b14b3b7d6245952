"""Faults in how optimised Python engines keep storage. Each shows only from some size, count or age on."""

from dataclasses import replace

from backends.gl import ModernglEngine
from backends.resources.buffers import BufferResource
from backends.resources.layouts import TargetLayout, TextureLayout
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.arena import ArenaEngine, Slot
from evidence.faults.optimised.mixing import mixed_into
from evidence.faults.optimised.pool import PoolingEngine
from evidence.faults.optimised.residency import UnloadingEngine
from evidence.faults.optimised.reuse import ReusingEngine
from evidence.faults.optimised.sizes import KIB, MIB, storage_bytes

catalogue = Catalogue(__name__)


def are_large_textures(old, new, least_bytes):
    return (
        isinstance(old, TextureLayout)
        and isinstance(new, TextureLayout)
        and storage_bytes(old) >= least_bytes
    )


class SlotWithShortOffset(Slot):
    def binding(self):
        return replace(super().binding(), offset=self.offset & 0xFFFF)


@catalogue.fault("CONT-9", "An offset in the arena is bound in 16 bits", "wgpu")
@mixed_into(WgpuEngine)
class _(ArenaEngine):
    def _take(self, block, offset, size):
        super()._take(block, offset, size)
        return SlotWithShortOffset(block, offset)


@catalogue.fault("LIFE-1", "The pool's bound counts texels, not bytes", "moderngl")
@mixed_into(ModernglEngine)
class _(PoolingEngine):
    def _cost(self, layout):
        if isinstance(layout, TextureLayout):
            return layout.width * layout.height * layout.layers
        return super()._cost(layout)


@catalogue.fault("LIFE-1", "Render targets do not count towards the pool's bound", "wgpu")
@mixed_into(WgpuEngine)
class _(PoolingEngine):
    def _cost(self, layout):
        return 0 if isinstance(layout, TargetLayout) else super()._cost(layout)

    def _release_oldest(self):
        self._pool.sort(key=lambda storage: not self._cost(self._layouts[storage]))
        super()._release_oldest()


@catalogue.fault("CONT-5", "A texture of 1 MiB that is redefined shorter keeps its storage", "moderngl")
@mixed_into(ModernglEngine)
class _(ReusingEngine):
    def _fits(self, old, new):
        if are_large_textures(old, new, MIB) and new.height < old.height:
            new = replace(new, height=old.height)
        return super()._fits(old, new)


@catalogue.fault("CONT-5", "A texture of 64 KiB keeps its storage when only sRGB changes", "wgpu")
@mixed_into(WgpuEngine)
class _(ReusingEngine):
    def _fits(self, old, new):
        if are_large_textures(old, new, 64 * KIB):
            old, new = (replace(each, format=each.format.removesuffix("-srgb")) for each in (old, new))
        return super()._fits(old, new)


@catalogue.fault("CONT-11", "A texture that was idle for 600 frames comes back empty", "wgpu")
@mixed_into(WgpuEngine)
class _(UnloadingEngine):
    idle_frames = 600

    def _refill(self, resource):
        super()._refill(resource)
        if isinstance(resource, TextureResource):
            resource._stale = {}


@catalogue.fault("CONT-11", "A texture that was idle for a minute comes back without its updates", "moderngl")
@mixed_into(ModernglEngine)
class _(UnloadingEngine):
    idle_seconds = 60

    def _refill(self, resource):
        super()._refill(resource)
        if isinstance(resource, TextureResource):
            for level, source in resource._sources.items():
                whole = resource.layout.whole(level)
                resource._store(level, whole, resource._shaped(source, whole))


@catalogue.fault("CONT-8", "A texture that was idle for 30 minutes loses its sampling", "moderngl")
@mixed_into(ModernglEngine)
class _(UnloadingEngine):
    idle_seconds = 30 * 60

    def _refill(self, resource):
        super()._refill(resource)
        resource._is_sampling_stale = False


@catalogue.fault("CONT-9", "A buffer that was pushed out of 256 resident ones comes back empty", "wgpu")
@mixed_into(WgpuEngine)
class _(UnloadingEngine):
    most_resident = 256

    def _refill(self, resource):
        if not isinstance(resource, BufferResource):
            super()._refill(resource)


@catalogue.fault("LIFE-2", "Storage that is pushed out of 128 resident ones is not freed", "moderngl")
@mixed_into(ModernglEngine)
class _(UnloadingEngine):
    most_resident = 128

    def _unload(self, resource):
        del self._storages[resource]
        super()._unload(resource)
