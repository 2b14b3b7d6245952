"""Python engines of other designs than the built-in one, which are right too."""

from collections import deque

from OpenGL import GL

from backends.cache import DISPOSED
from backends.gl import ModernglEngine
from backends.gl.engine_textures import GL_FORMATS
from backends.resources.textures import TextureResource
from backends.targets.moderngl import ModernglTarget
from backends.targets.wgpu import WgpuTarget
from backends.webgpu import WgpuEngine
from evidence.faults.catalogue import Absent, Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)
PROFILES = ["content", "lifetime"]
POOL_SIZE = 8


def upload(engine, resource):
    engine.live[resource] = None
    if not engine._is_lost:
        engine._current_storage(resource)
    return resource


@catalogue.right("Uploads are made at once", "moderngl", PROFILES)
class _(ModernglEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.live = {}

    def create(self, description):
        return upload(self, super().create(description))

    def update(self, resource, change):
        super().update(resource, change)
        upload(self, resource)

    def announce(self, resource, change):
        super().announce(resource, change)
        upload(self, resource)

    def redefine(self, resource, description):
        super().redefine(resource, description)
        upload(self, resource)

    def restore(self, gpu):
        super().restore(gpu)
        for resource in self.live:
            upload(self, resource)

    def dispose(self, resource):
        super().dispose(resource)
        del self.live[resource]


@catalogue.right("Everything is uploaded at each use", "wgpu", PROFILES)
class _(WgpuEngine):
    def _current_storage(self, resource):
        resource.mark_stale()
        return super()._current_storage(resource)


@catalogue.right("Each update gets new storage, and the old is freed by dropping it", "wgpu", PROFILES)
class _(WgpuEngine):
    def update(self, resource, change):
        super().update(resource, change)
        self._storages.pop(resource, None)

    def announce(self, resource, change):
        super().announce(resource, change)
        self._storages.pop(resource, None)


@catalogue.right("Storage comes from a bounded pool", "moderngl", PROFILES)
class _(ModernglEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.pool = []

    def _allocate(self, layout):
        for storage in self.pool:
            if storage.made_for == layout:
                self.pool.remove(storage)
                return storage
        storage = super()._allocate(layout)
        storage.made_for = layout
        return storage

    def _evict(self, resource):
        if resource in self._storages:
            self.pool.append(self._storages.pop(resource))
        if len(self.pool) > POOL_SIZE:
            self.pool.pop(0).release()

    def lost(self):
        super().lost()
        self.pool.clear()

    def close(self):
        super().close()
        while self.pool:
            self.pool.pop().release()


@catalogue.right("Storage and its resource are freed two frames late", "wgpu", PROFILES)
class _(WgpuEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.frame, self.retired = 0, deque()

    def _evict(self, resource):
        if resource in self._storages:
            self.retired.append((self.frame + 2, self._storages.pop(resource), resource))

    def draw(self, resource, through=None):
        self.frame += 1
        while self.retired and self.retired[0][0] <= self.frame:
            self.retired.popleft()[1].release()
        return super().draw(resource, through)

    def lost(self):
        super().lost()
        self.retired.clear()

    def close(self):
        super().close()
        while self.retired:
            self.retired.pop()[1].release()


@catalogue.right("Changes come only by update", "wgpu", PROFILES)
class _(WgpuEngine):
    announce = Absent()


@catalogue.right("Changes come only by announce", "moderngl", PROFILES)
class _(ModernglEngine):
    update = Absent()


class GeneratesOnTheGpu(TextureResource):
    def _generate_levels(self, storage):
        if not self.layout.format.startswith("rgba8unorm"):
            return super()._generate_levels(storage)
        storage._bind()
        return GL.glGenerateMipmap(storage._target)


WIDER = {"rgb8unorm": GL.GL_RGBA8, "r16float": GL.GL_R32F, "rg32float": GL.GL_RGBA32F, "r8uint": GL.GL_R32UI}
catalogue.right("The driver makes the levels, and some formats are stored wider", "moderngl", PROFILES)(
    GeneratesOnTheGpu,
    Replacement(
        GL_FORMATS, GL_FORMATS | {name: (stored, *GL_FORMATS[name][1:]) for name, stored in WIDER.items()}
    ),
)


class ModernglCacheOnly(ModernglTarget):
    moderngl_engine = kinds = Absent()


class WgpuCacheOnly(WgpuTarget):
    wgpu_engine = kinds = Absent()


catalogue.right("A cache is the engine, with its own words for a disposed texture", "moderngl", PROFILES)(
    ModernglCacheOnly, Replacement(DISPOSED, "this texture is gone")
)
catalogue.right("The built-in cache is the engine", "wgpu", PROFILES)(WgpuCacheOnly)
