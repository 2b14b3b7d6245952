"""Which of wgpu-py's buffers a draw has bound, and from where. It keeps them as long as the driver does."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from wgpu import BufferUsage
from wgpu.backends import wgpu_native as native

from conformance.observe.python.events import BoundBuffer
from conformance.observe.python.resources import Records
from conformance.observe.python.watcher import Watcher


class WgpuBoundBuffers:
    def __init__(self, watcher: Watcher) -> None:
        self._dynamic_bindings: Records[list[int]] = watcher.records()
        """Of layouts and their bind groups, in the order of the offsets."""
        self._uniforms: Records[dict[int, BoundBuffer]] = watcher.records()
        self._slots: Records[dict[object, list[BoundBuffer]]] = watcher.records()
        watcher.after(native.GPUDevice, "create_bind_group_layout", self._new_layout)
        watcher.after(native.GPUDevice, "create_bind_group", self._new_group)
        after = partial(watcher.after, native.GPURenderPassEncoder)
        after("set_vertex_buffer", self._set_vertices)
        after("set_index_buffer", self._set_indices)
        after("set_bind_group", self._set_group)
        after("end", lambda _, encoder: self._slots_of(encoder).clear())

    def of(self, encoder: object) -> list[BoundBuffer]:
        return [buffer for buffers in self._slots_of(encoder).values() for buffer in buffers]

    def _slots_of(self, encoder: object) -> dict[object, list[BoundBuffer]]:
        return self._slots.get_or_put(encoder, dict)

    def _new_layout(self, layout: object, _: object, *, entries: Any, **__: object) -> None:
        dynamic = [
            each["binding"] for each in entries if (each.get("buffer") or {}).get("has_dynamic_offset")
        ]
        self._dynamic_bindings.put(layout, sorted(dynamic))

    def _new_group(self, group: object, _: object, *, layout: object, entries: Any, **__: object) -> None:
        uniforms = self._uniforms.put(group, {})
        self._dynamic_bindings.put(group, self._dynamic_bindings.get(layout) or [])
        for entry in entries:
            bound = entry["resource"]
            place = {"buffer": bound} if isinstance(bound, native.GPUBuffer) else bound
            if hasattr(place, "get") and place["buffer"].usage & BufferUsage.UNIFORM:
                uniforms[entry["binding"]] = BoundBuffer("uniform", place["buffer"], place.get("offset") or 0)

    def _set_vertices(
        self, _: None, encoder: object, slot: int, buffer: object, offset: int = 0, size: object = None
    ) -> None:
        self._slots_of(encoder)["vertex", slot] = [BoundBuffer("vertex", buffer, offset)]

    def _set_indices(
        self,
        _: None,
        encoder: object,
        buffer: object,
        index_format: str,
        offset: int = 0,
        size: object = None,
    ) -> None:
        self._slots_of(encoder)["index"] = [BoundBuffer("index", buffer, offset)]

    def _set_group(
        self,
        _: None,
        encoder: object,
        index: int,
        bind_group: object,
        dynamic_offsets_data: Sequence[int] = (),
        dynamic_offsets_data_start: int | None = None,
        dynamic_offsets_data_length: int | None = None,
    ) -> None:
        offsets = dynamic_offsets_data[dynamic_offsets_data_start or 0 :]
        moved = dict(zip(self._dynamic_bindings.get(bind_group) or (), offsets, strict=False))
        self._slots_of(encoder)["group", index] = [
            buffer._replace(offset=buffer.offset + int(moved.get(binding, 0)))
            for binding, buffer in (self._uniforms.get(bind_group) or {}).items()
        ]
