"""Faults by which the Python engines free too early, keep host objects, or fail to give something up."""

from backends.gl import ModernglEngine
from backends.resources.buffers import BufferResource
from backends.webgpu import WgpuEngine
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


@catalogue.fault(
    "LIFE-3",
    "Disposing of one texture frees the other of its source",
    "moderngl",
    report="mrdoob/three.js#17949",
)
class _(ModernglEngine):
    def create(self, description):
        resource = super().create(description)
        first = getattr(description, "shared_with", None)
        resource.source_key = first.source_key if first else object()
        return resource

    def dispose(self, resource):
        super().dispose(resource)
        for other, storage in self._storages.items():
            if other.source_key is resource.source_key:
                storage.release()


@catalogue.fault("LIFE-3", "Disposing of a texture frees the target that it was drawn through", "wgpu")
class _(WgpuEngine):
    def draw(self, resource, through=None):
        bound = super().draw(resource, through)
        if through:
            resource.attachment = self._storages[through]
        return bound

    def dispose(self, resource):
        super().dispose(resource)
        if hasattr(resource, "attachment"):
            resource.attachment.release()


@catalogue.fault("LIFE-3", "Disposing of a buffer frees the others of its role", "wgpu")
class _(WgpuEngine):
    def dispose(self, resource):
        super().dispose(resource)
        for other, storage in self._storages.items():
            if isinstance(other, BufferResource) and other.layout.role == getattr(
                resource.layout, "role", ""
            ):
                storage.release()


@catalogue.fault(
    "LIFE-4", "A listener for losses is never removed", "moderngl", report="mrdoob/three.js#33680"
)
class _(ModernglEngine):
    listeners = ()

    def create(self, description):
        resource = super().create(description)
        self.listeners += (resource.mark_stale,)
        return resource


@catalogue.fault("LIFE-4", "A map keeps whatever was drawn", "wgpu", report="mrdoob/three.js#32131")
class _(WgpuEngine):
    def draw(self, resource, through=None):
        vars(self).setdefault("last_layouts", {})[resource] = resource.layout
        return super().draw(resource, through)


@catalogue.fault("LIFE-4", "The data of the last buffer is kept", "moderngl")
class _(ModernglEngine):
    def create(self, description):
        if description.type == "buffer":
            self.last_data = description.data
        return super().create(description)


@catalogue.fault("LIFE-4", "What is disposed of before its first draw stays in the upload queue", "wgpu")
class _(WgpuEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.waiting = set()

    def create(self, description):
        resource = super().create(description)
        self.waiting.add(resource)
        return resource

    def _current_storage(self, resource):
        self.waiting.discard(resource)
        return super()._current_storage(resource)


@catalogue.fault("LIFE-5", "Dispose needs a first draw", "moderngl")
class _(ModernglEngine):
    def dispose(self, resource):
        resource.is_disposed = True
        self._storages.pop(resource).release()


@catalogue.fault("LIFE-5", "Close changes the map that it walks", "wgpu")
class _(WgpuEngine):
    def close(self):
        for resource in self._storages:
            self._evict(resource)
