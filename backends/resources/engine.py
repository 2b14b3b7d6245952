"""When an engine allocates, fills and frees the storage of its resources."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from backends.resources.buffers import BufferResource, BufferStorage
from backends.resources.layouts import BufferLayout, TargetLayout, TextureLayout
from backends.resources.meshes import Drawn, MeshResource
from backends.resources.resource import Resource, Storage, TargetResource
from backends.resources.textures import TextureResource, TextureStorage
from conformance.adapter import Bound, EngineBuffer, EngineTarget, EngineTexture, Sampling
from conformance.kit import CopyRegion, EngineMesh, Frame, Sprite

Description = EngineTexture | EngineBuffer | EngineTarget | EngineMesh

# What an engine has on any API. The formats are the API's own.
KINDS = (
    *("array", "cube", "3d", "wrap-per-axis", "sampling-changes", "supplied-mips", "generated-mips"),
    *("views", "flip-arrays", "premultiply-arrays", "shared-sources", "late-data"),
    *("vertex-buffers", "index-buffers", "uniform-buffers", "storage-buffers"),
    *("render-targets", "float-targets", "depth-targets", "multisampled-targets"),
    *("texture-copies", "target-copies", "texture-reads", "target-reads", "buffer-reads"),
    *("redefinition", "loss", "while-lost", "drawing-while-lost", "collectable"),
    *("translucent-sprites", "scaled-sprites", "tiled-sprites", "meshes", "byte-colors", "instances"),
    "render-layers",
)
_RESOURCES: dict[str, Callable[[Any], Resource]] = {
    "texture": TextureResource,
    "buffer": BufferResource,
    "target": TargetResource,
}


class TargetStorage(Storage, Protocol):
    def copy_from(self, texture: Bound) -> None: ...
    def read(self) -> bytes: ...
    def paint(self, sprites: Sequence[Drawn], *, is_frame: bool) -> None:
        """On black. A layer has its top in row 0, and a frame wherever the API's screen has it."""


class Engine:
    """Uploads at a draw, and only what changed. Until then it does not touch the GPU, except to free."""

    _texture_storage: Callable[[Any, TextureLayout], TextureStorage]
    _buffer_storage: Callable[[Any, BufferLayout], BufferStorage]
    _target_storage: Callable[[Any, TargetLayout], TargetStorage]

    def __init__(self, gpu: Any) -> None:
        self._gpu = gpu
        self._is_lost = False
        self._storages: dict[Resource, Any] = {}
        self._screen = TargetResource(EngineTarget(1, 1))

    def create(self, description: Description) -> Resource | MeshResource:
        if isinstance(description, EngineMesh):
            return MeshResource(description)
        return _RESOURCES[description.type](description)

    def update(self, resource: TextureResource | BufferResource | MeshResource, change: Any) -> None:
        for part in _parts_of(resource):
            _require_live(part)
        resource.update(change)

    def announce(self, resource: TextureResource | BufferResource, change: Any) -> None:
        _require_live(resource)
        resource.announce(change)

    def set_sampling(self, resource: TextureResource, sampling: Sampling) -> None:
        _require_live(resource)
        resource.set_sampling(sampling)

    def redefine(self, resource: Resource | MeshResource, description: Description) -> object:
        """A mesh is replaced, and the new one is returned."""
        if isinstance(resource, MeshResource):
            self.dispose(resource)
            return self.create(description)
        _require_live(resource)
        old = resource.layout
        resource.define(description)
        if not self._fits(old, resource.layout):
            self._evict(resource)
        return None

    def show(self, frame: Frame) -> object:
        """Returns the texture that has the frame, or None while the GPU is lost."""
        if self._is_lost:
            return None
        for layer in frame.layers:
            self._current_storage(layer.target).paint(list(map(self._drawn, layer.sprites)), is_frame=False)
        self.redefine(self._screen, EngineTarget(frame.width, frame.height))
        sprites = list(map(self._drawn, frame.sprites))
        target: TargetStorage = self._current_storage(self._screen)
        target.paint(sprites, is_frame=True)
        return target.binding().texture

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

    def copy(self, resource: TextureResource | TargetResource, source: Any, region: CopyRegion) -> None:
        if isinstance(resource, TargetResource):
            self._current_storage(resource).copy_from(self._current_storage(source).binding())
            return
        _require_live(resource)
        _require_live(source)
        resource.copy_from(source, region)

    def read(self, resource: TextureResource | BufferResource | TargetResource) -> bytes:
        """Only a render target holds what the host does not."""
        if isinstance(resource, TargetResource):
            target: TargetStorage = self._current_storage(resource)
            return target.read()
        _require_live(resource)
        return resource.read()

    def dispose(self, resource: Resource | MeshResource) -> None:
        for part in _parts_of(resource):
            part.is_disposed = True
            self._evict(part)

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

    def _drawn(self, sprite: Sprite) -> Drawn:
        parts = _parts_of(sprite.texture or sprite.mesh or sprite.layer)
        bound = [self._current_storage(each).binding() for each in parts]
        return Drawn(sprite, bound, bool(sprite.texture and sprite.texture.is_premultiplied))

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


def _parts_of(resource: Resource | MeshResource) -> Sequence[Resource]:
    return list(resource.buffers.values()) if isinstance(resource, MeshResource) else [resource]


def _require_live(resource: Resource) -> None:
    if resource.is_disposed:
        raise ValueError("this resource is disposed")
