"""wgpu-py's buffers and textures, and the calls that upload to them."""

from collections.abc import Mapping
from typing import Any

from wgpu import BufferUsage, TextureUsage
from wgpu.backends import wgpu_native

from conformance.audit.python import counts
from conformance.audit.python.ledger import Ledger, Shape
from conformance.audit.python.patches import Patches
from conformance.audit.python.resources import Resource
from conformance.audit.python.shadow import Box, Grid, Rows
from refmodel import Count
from refmodel.formats import GPU_FORMATS, Block

ROLES = {
    BufferUsage.UNIFORM: "uniform",
    BufferUsage.VERTEX: "vertex",
    BufferUsage.INDEX: "index",
    BufferUsage.STORAGE: "storage",
}


def resource_of(ledger: Ledger, handle: Any) -> Resource:
    if known := ledger.resources.get(handle):
        return known
    ledger.apis.add("wgpu-py")
    usage = handle.usage
    if isinstance(handle, wgpu_native.GPUBuffer):
        role = next((name for flag, name in ROLES.items() if usage & flag), "")
        resource = Resource(
            "buffer", handle.size, str(handle.label), role, storage=bool(usage & BufferUsage.STORAGE)
        )
    else:
        width, height, depth, unit = _grid(handle, 0)
        resource = Resource("texture", width * height * depth * (unit or 4), str(handle.label))
        resource.storage = bool(usage & TextureUsage.STORAGE_BINDING)
    return ledger.resources.put(handle, resource)


def destination_box(destination: Any, size: Any) -> Box:
    block = _block(destination["texture"])
    x, y, z = _coordinates(destination.get("origin") or (), ("x", "y", "z"), 0)
    width, height, depth = _extent(size)
    return Box(x // block.width, y // block.height, z, block.columns(width), block.rows(height), depth)


def _block(texture: Any) -> Block:
    return GPU_FORMATS[texture.format]


def _extent(size: Any) -> list[int]:
    return _coordinates(size, ("width", "height", "depth_or_array_layers"), 1)


def _coordinates(value: Any, keys: tuple[str, ...], absent: int) -> list[int]:
    given = (
        [value.get(key, absent) for key in keys] if isinstance(value, Mapping) else [*value, *[absent] * 3]
    )
    return [int(number) for number in given[:3]]


def _grid(texture: Any, level: int) -> Grid:
    block = _block(texture)
    width, height, depth = (max(1, side >> level) for side in texture.size)
    layers = depth if texture.dimension == "3d" else texture.size[2]
    return Grid(block.columns(width), block.rows(height), layers, block.size)


def watch_wgpu_uploads(patches: Patches) -> None:
    ledger = patches.ledger
    known = ledger.resources.by_id

    def count_buffer(
        self: Any, buffer: Any, buffer_offset: int, data: Any, data_offset: int = 0, size: int | None = None
    ) -> Count:
        return counts.buffer_write(memoryview(data).nbytes, data_offset, size)

    def write_buffer(
        shape: Shape,
        _: None,
        self: Any,
        buffer: Any,
        buffer_offset: int,
        data: Any,
        data_offset: int = 0,
        size: int | None = None,
    ) -> None:
        source = memoryview(data).cast("B")
        if data_offset or size:
            source = source[int(data_offset) :][: int(size) if size else None]
        ledger.upload_buffer(
            shape, known.get(id(buffer)) or resource_of(ledger, buffer), int(buffer_offset), source
        )

    def count_texture(self: Any, destination: Any, data: Any, data_layout: Any, size: Any) -> Count:
        layout = data_layout.get("offset", 0), data_layout.get("bytes_per_row")
        return counts.wgpu_texture_write(
            destination["texture"].format, memoryview(data).nbytes, *layout, *_extent(size)
        )

    def write_texture(
        shape: Shape, _: None, self: Any, destination: Any, data: Any, data_layout: Any, size: Any
    ) -> None:
        texture, level = destination["texture"], destination.get("mip_level", 0)
        stride = data_layout["bytes_per_row"]
        image_stride = stride * data_layout.get("rows_per_image", _extent(size)[1])
        rows = Rows(memoryview(data).cast("B"), data_layout.get("offset", 0), stride, image_stride)
        box = destination_box(destination, size)
        ledger.upload_texture(shape, resource_of(ledger, texture), level, _grid(texture, level), box, rows)

    def write_mapped(_: None, self: Any, data: Any, buffer_offset: int | None = None) -> None:
        size = memoryview(data).nbytes
        ledger.note("mapped_bytes", size)
        # With no offset it writes at the start of the mapped range, wherever that is.
        resource_of(ledger, self).forget_range(buffer_offset or 0, None if buffer_offset is None else size)

    def destroy(_: None, self: Any) -> None:
        if resource := ledger.resources.get(self):
            resource.release()
            resource.writable = False

    patches.upload(wgpu_native.GPUQueue, "write_buffer", count_buffer, write_buffer)
    patches.upload(wgpu_native.GPUQueue, "write_texture", count_texture, write_texture)
    patches.after(wgpu_native.GPUBuffer, "write_mapped", write_mapped)
    patches.after(wgpu_native.GPUBuffer, "destroy", destroy)
    patches.after(wgpu_native.GPUTexture, "destroy", destroy)
    patches.after(wgpu_native.GPUDevice, "__init__", lambda *_, **__: ledger.apis.add("wgpu-py"))
