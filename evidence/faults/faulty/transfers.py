"""Faults in how the Python engines copy and read back, and in their storage buffers."""

from dataclasses import replace

from backends.gl import ModernglEngine
from backends.resources.buffers import BufferResource
from backends.resources.resource import TargetResource, bytes_of
from backends.resources.textures import TextureResource
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuBuffer, WgpuRenderTarget
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


@catalogue.fault("CONT-15", "A copy ignores the corner of its source", "wgpu")
class FromTheOrigin(TextureResource):
    def copy_from(self, source, region):
        super().copy_from(source, replace(region, source_x=0, source_y=0))


@catalogue.fault("CONT-15", "A copy into a texture that was drawn is never uploaded", "moderngl")
class UnmarkedCopy(TextureResource):
    def copy_from(self, source, region):
        stale = dict(self._stale)
        super().copy_from(source, region)
        self._stale = stale


@catalogue.fault("CONT-15", "A second copy between two targets is skipped", "moderngl")
class CopiesOnce(ModernglEngine):
    def copy(self, resource, source, region):
        if not (isinstance(resource, TargetResource) and resource in self._storages):
            super().copy(resource, source, region)


@catalogue.fault("CONT-16", "A target is read back with padded rows", "wgpu")
class PaddedRows(WgpuRenderTarget):
    def read(self):
        texels, row = super().read(), 4 * self._layout.width
        rows = (texels[start : start + row] for start in range(0, len(texels), row))
        return b"".join(each.ljust(-(-row // 256) * 256, b"\0") for each in rows)


@catalogue.fault("CONT-16", "A buffer is read back from the array that it was made with", "moderngl")
class FirstArray(BufferResource):
    def read(self):
        return bytes_of(self._source).tobytes()


@catalogue.fault("LIFE-1", "Each read-back keeps its staging buffer", "wgpu")
class KeepsStaging(WgpuEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.staging = []

    def read(self, resource):
        self.staging.append(self._gpu.create_buffer(size=256, usage="COPY_DST|MAP_READ"))
        return super().read(resource)

    def close(self):
        super().close()
        self.staging.clear()


@catalogue.fault("CONT-9", "A part of a storage buffer is written at its start", "wgpu")
class StorageFromTheStart(WgpuBuffer):
    def __init__(self, device, layout):
        super().__init__(device, layout)
        self.is_storage = layout.role == "storage"

    def write(self, offset, data):
        super().write(0 if self.is_storage else offset, data)
