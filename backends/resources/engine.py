"""When an engine allocates, fills and frees the storage of its resources."""

from collections.abc import Callable
from typing import Any, Protocol

from backends.resources.buffers import BufferResource, BufferStorage
from backends.resources.layouts import BufferLayout, TargetLayout, TextureLayout
from backends.resources.resource import Resource, Storage, TargetResource
from backends.resources.textures import TextureResource, TextureStorage
from conformance.adapter import Bound, EngineBuffer, EngineTarget, EngineTexture, Sampling

Description = EngineTexture | EngineBuffer | EngineTarget

# What an engine has on any API. The formats are the API's own.
KINDS = (
    *("array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"),
    *("views", "flip-arrays", "premultiply-arrays", "shared-sources", "late-data"),
    *("vertex-buffers", "index-buffers", "uniform-buffers", "render-targets"),
    *("redefinition", "loss", "while-lost"),
)
_RESOURCES: dict[str, Callable[[Any], Resource]] = {
    "texture": TextureResource,
    "buffer": BufferResource,
    "target": TargetResource,
}


class TargetStorage(Storage, Protocol):
    def copy_from(self, texture: Bound) -> None: ...


class Engine:
    """Uploads at a draw, and only what changed. Until then it does not touch the GPU, except to free."""

    _texture_storage: Callable[[Any, TextureLayout], TextureStorage]
    _buffer_storage: Callable[[Any, BufferLayout], BufferStorage]
    _target_storage: Callable[[Any, TargetLayout], TargetStorage]

    def __init__(self, gpu: Any) -> None:
        self._gpu = gpu
        self._is_lost = False
        self._storages: dict[Resource, Any] = {}

    def create(self, description: Description) -> Resource:
        return _RESOURCES[description.type](description)

    def update(self, resource: TextureResource | BufferResource, change: Any) -> None:
        _require_live(resource)
        resource.update(change)

    def announce(self, resource: TextureResource | BufferResource, change: Any) -> None:
        _require_live(resource)
        resource.announce(change)

    def set_sampling(self, resource: TextureResource, sampling: Sampling) -> None:
        _require_live(resource)
        resource.set_sampling(sampling)

    def redefine(self, resource: Resource, description: Description) -> None:
        _require_live(resource)
        old = resource.layout
        resource.define(description)
        if not self._fits(old, resource.layout):
            self._evict(resource)

    def draw(self, resource: Resource, through: TargetResource | None = None) -> Bound | None:
        """Brings `resource` up to date, and returns what a draw binds; None while the GPU is lost."""
        if self._is_lost:
            return None
        storage: Storage = self._current_storage(resource)
        if through is None:
            return storage.binding()
        target: TargetStorage = self._current_storage(through)
        target.copy_from(storage.binding())
        return target.binding()

    def dispose(self, resource: Resource) -> None:
        resource.is_disposed = True
        self._evict(resource)

    def lost(self) -> None:
        """Forgets all storage and frees none, since its names may soon be another context's."""
        self._is_lost = True
        self._storages.clear()

    def restore(self, gpu: Any) -> None:
        if not self._is_lost:
            self.lost()
        self._gpu, self._is_lost = gpu, False

    def close(self) -> None:
        for resource in list(self._storages):
            self._evict(resource)

    def _current_storage(self, resource: Resource) -> Any:
        _require_live(resource)
        if resource not in self._storages:
            self._storages[resource] = self._allocate(resource.layout)
            resource.mark_stale()
        resource.flush(self._storages[resource])
        return self._storages[resource]

    def _fits(self, old: object, new: object) -> bool:
        return old == new

    def _allocate(self, layout: Any) -> Storage:
        match layout:
            case TextureLayout():
                return self._texture_storage(self._gpu, layout)
            case BufferLayout():
                return self._buffer_storage(self._gpu, layout)
        return self._target_storage(self._gpu, layout)

    def _evict(self, resource: Resource) -> None:
        if resource in self._storages:
            self._storages.pop(resource).release()


def _require_live(resource: Resource) -> None:
    if resource.is_disposed:
        raise ValueError("this resource is disposed")
