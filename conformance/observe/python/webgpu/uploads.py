"""wgpu-py's buffers and textures: their lives, and the uploads to them."""

from collections.abc import Mapping
from typing import Any

from wgpu import BufferUsage, TextureUsage
from wgpu.backends import wgpu_native as native

from conformance.observe.python import counts
from conformance.observe.python.events import Rows, TextureWrite
from conformance.observe.python.patches import Function
from conformance.observe.python.resources import BlockBox, Hold, Records, Resource, State
from conformance.observe.python.watcher import Watcher
from refmodel import Count
from refmodel.core.formats import GPU_FORMATS, Block

API = "wgpu-py"
ROLES = {getattr(BufferUsage, role.upper()): role for role in ("uniform", "vertex", "index", "storage")}
# The table of formats has the bytes that a copy may write, which for these is less than they hold.
DEPTH_BYTES = {"depth24plus": 4, "depth32float": 4, "depth24plus-stencil8": 4, "depth32float-stencil8": 8}


class WgpuUploads:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher, self.listener, self._holds = watcher, watcher.listener, watcher.holds.by_id
        self._unfilled: Records[bool] = watcher.records()
        """Whether a buffer still has the mapping that it was made with."""
        self._mapped_from: Records[int] = watcher.records()
        watcher.after(native.GPUBuffer, "map_async", self._map)
        watcher.wrap(native.GPUQueue, "write_buffer", self._watch_write_buffer)
        watcher.upload(API, native.GPUQueue, "write_texture", _count_texture, self._write_texture)
        watcher.after(native.GPUBuffer, "write_mapped", self._write_mapped)
        watcher.after(native.GPUBuffer, "unmap", lambda _, buffer: self._unfilled.put(buffer, False))
        for owner in (native.GPUBuffer, native.GPUTexture):
            watcher.after(owner, "__init__", self._made)
            watcher.after(owner, "destroy", watcher.release)
        watcher.after(native.GPUDevice, "__init__", lambda _, made, *__, **___: watcher.device(API, made))
        watcher.after(native.GPUDevice, "destroy", watcher.lose)

    def hold(self, handle: Any, *, is_new: bool = False) -> Hold:
        if known := self._holds.get(id(handle)):
            return known
        device, usage = self.watcher.device(API, handle._device), handle.usage
        if isinstance(handle, native.GPUBuffer):
            resource = Resource(
                device, ("buffer", handle.uid), "buffer", (handle.size, 1, 1), size=handle.size
            )
            resource.role = next((name for flag, name in ROLES.items() if usage & flag), "")
            resource.is_storage = bool(usage & BufferUsage.STORAGE)
        else:
            block = GPU_FORMATS[handle.format]
            resource = Resource(device, ("texture", handle.uid), "texture", _extent(handle.size), block)
            resource.is_volume = handle.dimension == "3d"
            resource.is_storage = bool(usage & TextureUsage.STORAGE_BINDING)
            stored_as = Block(*block[:2], DEPTH_BYTES.get(handle.format, block.size))
            resource.size = resource.bytes_of(handle.mip_level_count, stored_as) * handle.sample_count
        resource.label, resource.is_older = str(handle.label), not is_new
        return self.watcher.holds.put(handle, Hold(self.watcher.add(resource), self._dropped))

    def texture_write(self, destination: Any, size: object, rows: Rows | None = None) -> TextureWrite:
        texture, level = self.hold(destination["texture"]).resource, destination.get("mip_level", 0)
        x, y, z = _coordinates(destination.get("origin") or (), ("x", "y", "z"), 0)
        (width, height, depth), block = _extent(size), texture.block
        box = BlockBox(
            x // block.width, y // block.height, z, block.columns(width), block.rows(height), depth
        )
        return TextureWrite(texture, level, texture.grid(level), box, rows, block.width > 1)

    def _made(self, _: None, handle: Any, *__: object, **___: object) -> None:
        self.hold(handle, is_new=True)
        if getattr(handle, "map_state", "") == "mapped":
            self._unfilled.put(handle, True)

    def _dropped(self, resource: Resource) -> None:
        self.watcher.free(resource, State.COLLECTED)
        self.listener.dropped(resource)

    def _watch_write_buffer(self, original: Function) -> Function:
        """This call comes by the thousand in each frame, and `Watcher.upload` would add half to its time."""
        watcher, holds, call = self.watcher, self._holds, original.__qualname__
        upload_called, buffer_written = self.listener.upload_called, self.listener.buffer_written

        def write_buffer(
            queue: object,
            buffer: object,
            buffer_offset: int,
            data: Any,
            data_offset: int = 0,
            size: int | None = None,
        ) -> None:
            if watcher.is_paused:
                original(queue, buffer, buffer_offset, data, data_offset, size)
                return
            try:
                source = memoryview(data)
                count = counts.buffer_write(source.nbytes, data_offset, size)
            except Exception:
                count = None
            upload_called(count)
            original(queue, buffer, buffer_offset, data, data_offset, size)
            if count is None:
                watcher.lose_track(call, "its bytes could not be counted")
                return
            try:
                source = source.cast("B")
                if data_offset or size:
                    source = source[int(data_offset) :][: int(size) if size else None]
                hold = holds.get(id(buffer)) or self.hold(buffer)
                buffer_written(count, hold.resource, int(buffer_offset), source)
            except Exception as error:
                watcher.lose_track(call, error)

        return write_buffer

    def _write_texture(
        self,
        count: Count | None,
        _: None,
        queue: object,
        destination: Any,
        data: Any,
        data_layout: Any,
        size: Any,
    ) -> None:
        stride = data_layout["bytes_per_row"]
        image_stride = stride * data_layout.get("rows_per_image", _extent(size)[1])
        rows = Rows(memoryview(data).cast("B"), data_layout.get("offset", 0), stride, image_stride)
        self.listener.texture_written(count, self.texture_write(destination, size, rows))

    def _write_mapped(self, _: None, handle: object, data: Any, buffer_offset: int | None = None) -> None:
        buffer, source = self.hold(handle).resource, memoryview(data)
        self.listener.mapping_written(buffer, source)
        # With no offset it writes at the start of the mapped range.
        offset = (self._mapped_from.get(handle) or 0) if buffer_offset is None else int(buffer_offset)
        self.listener.mapping_filled(
            buffer, offset, source.cast("B"), is_new=bool(self._unfilled.get(handle))
        )

    def _map(
        self, _: object, handle: object, mode: object, offset: int | None = 0, size: object = None
    ) -> None:
        self._mapped_from.put(handle, int(offset or 0))


def _count_texture(queue: object, destination: Any, data: Any, data_layout: Any, size: object) -> Count:
    layout = data_layout.get("offset", 0), data_layout.get("bytes_per_row")
    format = destination["texture"].format
    return counts.wgpu_texture_write(format, memoryview(data).nbytes, *layout, *_extent(size))


def _extent(size: object) -> tuple[int, int, int]:
    return _coordinates(size, ("width", "height", "depth_or_array_layers"), 1)


def _coordinates(value: Any, keys: tuple[str, ...], absent: int) -> tuple[int, int, int]:
    given = (
        [value.get(key, absent) for key in keys] if isinstance(value, Mapping) else [*value, *[absent] * 3]
    )
    return int(given[0]), int(given[1]), int(given[2])
