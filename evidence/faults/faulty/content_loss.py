"""Faults in what the Python engines bring back after a loss."""

from backends.gl import ModernglEngine
from backends.resources.buffers import BufferResource
from backends.resources.resource import TargetResource, bytes_of
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


def at_a_loss(engine, kind, forget):
    """`forget(resource)` befalls each resource of that kind which has storage."""

    class Forgets(engine):
        def lost(self):
            for resource in self._storages:
                if isinstance(resource, kind):
                    forget(resource)
            super().lost()

    return Forgets


def lose_framebuffer(target):
    target.flush = lambda storage: setattr(storage, "copy_from", lambda texture: None)


def return_to_first_texels(texture):
    for level, data in texture._sources.items():
        whole = texture.layout.whole(level)
        texture._store(level, whole, texture._shaped(data, whole))


def return_to_first_bytes(buffer):
    buffer._bytes[: buffer._source.nbytes] = bytes_of(buffer._source)


def forget_smaller_levels(texture):
    for level in texture._levels[1:]:
        level[:] = 0


catalogue.fault(
    "CONT-10", "A target's framebuffer does not come back", "moderngl", report="galacean/engine#2786"
)(at_a_loss(ModernglEngine, TargetResource, lose_framebuffer))
catalogue.fault(
    "CONT-10",
    "A texture comes back with its first data",
    "moderngl",
    report="Babylon.js 9.37.1, updateTextureData",
)(at_a_loss(ModernglEngine, TextureResource, return_to_first_texels))
catalogue.fault("CONT-10", "A buffer comes back with its first data", "wgpu")(
    at_a_loss(WgpuEngine, BufferResource, return_to_first_bytes)
)
catalogue.fault("CONT-10", "Of supplied levels only the first comes back", "moderngl")(
    at_a_loss(ModernglEngine, TextureResource, forget_smaller_levels)
)


@catalogue.fault("CONT-10", "An update while the context is lost is dropped", "moderngl")
class _(ModernglEngine):
    def update(self, resource, change):
        if not self._is_lost:
            super().update(resource, change)
