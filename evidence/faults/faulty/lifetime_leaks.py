"""Faults by which the Python engines keep storage that was given up."""

from wgpu import BufferUsage

from backends.cache import TextureCache
from backends.gl import ModernglEngine
from backends.gl.engine import GlRenderTarget
from backends.gl.engine_textures import GlTexture
from backends.resources.layouts import BufferLayout, TargetLayout, TextureLayout
from backends.targets.wgpu import WgpuTarget
from backends.webgpu import WgpuEngine
from evidence.faults.catalogue import Absent, Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)


def keeping(engine):
    """An engine with a list of storage that it frees only when it is closed."""

    class Keeping(engine):
        def __init__(self, gpu):
            super().__init__(gpu)
            self.kept = []

        def lost(self):
            super().lost()
            self.kept.clear()

        def close(self):
            super().close()
            while self.kept:
                self.kept.pop().release()

    return Keeping


def leaking(engine, at_dispose=lambda layout: False, at_redefine=lambda old, new: False):
    class Leaks(keeping(engine)):
        def dispose(self, resource):
            if resource in self._storages and at_dispose(resource.layout):
                self.kept.append(self._storages.pop(resource))
            super().dispose(resource)

        def redefine(self, resource, description):
            old, storage = resource.layout, self._storages.get(resource)
            if storage and at_redefine(old, self.create(description).layout):
                self.kept.append(self._storages.pop(resource))
            super().redefine(resource, description)

    return Replacement(engine, Leaks)


def is_resized(old, new):
    return isinstance(old, TextureLayout) and (old.width, old.height) != (new.width, new.height)


def has_new_format(old, new):
    return isinstance(old, TextureLayout) and old.format != new.format


catalogue.fault("LIFE-1", "Dispose frees nothing", "moderngl", report="maplibre/maplibre-native-qt#257")(
    leaking(ModernglEngine, at_dispose=lambda layout: True)
)
catalogue.fault("LIFE-1", "A disposed index buffer is not freed", "wgpu")(
    leaking(WgpuEngine, at_dispose=lambda layout: getattr(layout, "role", None) == "index")
)
catalogue.fault("LIFE-1", "A disposed cube map is not freed", "wgpu")(
    leaking(WgpuEngine, at_dispose=lambda layout: getattr(layout, "dimension", None) == "cube")
)
catalogue.fault("LIFE-1", "A resize keeps the old storage", "moderngl", report="opensciencemap/vtm#2")(
    leaking(ModernglEngine, at_redefine=is_resized)
)
catalogue.fault("LIFE-1", "A new format keeps the old storage", "wgpu")(
    leaking(WgpuEngine, at_redefine=has_new_format)
)
catalogue.fault("LIFE-1", "A buffer that grows keeps the old storage", "moderngl")(
    leaking(
        ModernglEngine, at_redefine=lambda old, new: isinstance(old, BufferLayout) and new.size > old.size
    )
)
catalogue.fault("LIFE-1", "A resized target keeps the old storage", "wgpu")(
    leaking(WgpuEngine, at_redefine=lambda old, new: isinstance(old, TargetLayout) and old != new)
)


@catalogue.fault("LIFE-1", "A target frees its framebuffer, but not its texture", "moderngl")
class _(GlRenderTarget):
    def release(self):
        self._scope.release()
        self._framebuffer.release()


@catalogue.fault("LIFE-1", "Each update leaves a staging buffer", "wgpu")
class _(WgpuEngine):
    def update(self, resource, change):
        super().update(resource, change)
        if not self._is_lost:
            staging = self._gpu.create_buffer(size=256, usage=BufferUsage.COPY_SRC)
            vars(self).setdefault("staging", []).append(staging)


class RestoresOnceMoreEachTime(keeping(ModernglEngine)):
    """As when a listener is added again at each restore."""

    listeners = 0

    def restore(self, gpu):
        super().restore(gpu)
        placeholder = TextureLayout("2d", "rgba8unorm", 1, 1, 1, 1)
        self.listeners += 1
        self.kept += [self._allocate(placeholder) for _ in range(self.listeners)]


catalogue.fault("LIFE-1", "Each restore makes one more placeholder than the last", "moderngl")(
    Replacement(ModernglEngine, RestoresOnceMoreEachTime)
)


class CacheOnly(WgpuTarget):
    wgpu_engine = kinds = Absent()


class NeverLooksForDisposals(TextureCache):
    def evict_disposed(self):
        pass

    def use(self, texture):
        if texture.disposed:
            self._evict(texture.id)
        return super().use(texture)


catalogue.fault("LIFE-1", "A cache frees a disposed texture only at its next use", "wgpu")(
    CacheOnly, NeverLooksForDisposals
)


@catalogue.fault("LIFE-2", "Close frees textures and targets, but no buffers", "moderngl")
class _(ModernglEngine):
    def close(self):
        for resource in list(self._storages):
            if not isinstance(resource.layout, BufferLayout):
                self._evict(resource)


@catalogue.fault("LIFE-2", "Close forgets what was to be freed at the next frame", "moderngl")
class _(ModernglEngine):
    retired = ()

    def dispose(self, resource):
        if resource in self._storages:
            self.retired += (self._storages.pop(resource),)
        super().dispose(resource)

    def draw(self, resource, through=None):
        for storage in self.retired:
            storage.release()
        self.retired = ()
        return super().draw(resource, through)

    def lost(self):
        super().lost()
        self.retired = ()


@catalogue.fault("LIFE-2", "Close leaves the last target, which the device refers to", "wgpu")
class _(WgpuEngine):
    def close(self):
        for resource in list(self._storages):
            if isinstance(resource.layout, TargetLayout):
                self._gpu.last_target = self._storages.pop(resource)
        super().close()


@catalogue.fault("LIFE-2", "A 3D texture is never deleted", "moderngl")
class _(GlTexture):
    def release(self):
        if self._layout.dimension != "3d":
            super().release()
