"""Which of wgpu-py's buffers a draw has bound, and from where. It keeps them as long as the driver does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from wgpu import BufferUsage
from wgpu.backends import wgpu_native as native

from conformance.observe.python.events import BoundBuffer
from conformance.observe.python.resources import Records
from conformance.observe.python.watcher import Watcher

# The parameters of each draw that names where it begins.
DRAWS = {
    "draw": ("vertex_count", "instance_count", "first_vertex", "first_instance"),
    "draw_indexed": ("index_count", "instance_count", "first_index", "base_vertex", "first_instance"),
}

GROUPED_ROLES = {"uniform": BufferUsage.UNIFORM, "storage": BufferUsage.STORAGE}


@dataclass
class _PassState:
    slots: dict[object, list[BoundBuffer]] = field(default_factory=dict)
    layouts: Sequence[Any] = ()
    """Of the pipeline's vertex buffers."""
    index_bytes: int = 0


class WgpuBoundBuffers:
    def __init__(self, watcher: Watcher) -> None:
        self._dynamic_bindings: Records[list[int]] = watcher.records()
        """Of layouts and their bind groups, in the order of the offsets."""
        self._grouped: Records[list[tuple[int, BoundBuffer]]] = watcher.records()
        self._passes: Records[_PassState] = watcher.records()
        self._layouts: Records[Sequence[Any]] = watcher.records()
        watcher.after(native.GPUDevice, "create_render_pipeline", self._new_pipeline)
        watcher.after(native.GPUDevice, "create_bind_group_layout", self._new_layout)
        watcher.after(native.GPUDevice, "create_bind_group", self._new_group)
        after = partial(watcher.after, native.GPURenderPassEncoder)
        after("set_pipeline", self._set_pipeline)
        after("set_vertex_buffer", self._set_vertices)
        after("set_index_buffer", self._set_indices)
        after("set_bind_group", self._set_group)
        after("end", lambda _, encoder: self._slots_of(encoder).clear())

    def of(
        self, encoder: object, draw: str, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> list[BoundBuffer]:
        """Each from where the draw begins to read it."""
        state, given = self._passes.get_or_put(encoder, _PassState), dict(kwargs)
        given.update(zip(DRAWS.get(draw, ()), args, strict=False))
        skipped: dict[object, int] = {"index": given.get("first_index", 0) * state.index_bytes}
        for slot, layout in enumerate(state.layouts):
            if layout and layout.get("step_mode") == "instance":
                skipped["vertex", slot] = layout["array_stride"] * given.get("first_instance", 0)
            elif layout:
                first = given.get("first_vertex", 0) + given.get("base_vertex", 0)
                skipped["vertex", slot] = layout["array_stride"] * first
        return [
            buffer._replace(offset=buffer.offset + int(skipped.get(slot, 0)))
            for slot, buffers in state.slots.items()
            for buffer in buffers
        ]

    def _slots_of(self, encoder: object) -> dict[object, list[BoundBuffer]]:
        return self._passes.get_or_put(encoder, _PassState).slots

    def _new_pipeline(self, pipeline: object, _: object, *, vertex: Any, **__: object) -> None:
        self._layouts.put(pipeline, [each and dict(each) for each in vertex.get("buffers") or ()])

    def _set_pipeline(self, _: None, encoder: object, pipeline: object) -> None:
        self._passes.get_or_put(encoder, _PassState).layouts = self._layouts.get(pipeline) or ()

    def _new_layout(self, layout: object, _: object, *, entries: Any, **__: object) -> None:
        dynamic = [
            each["binding"] for each in entries if (each.get("buffer") or {}).get("has_dynamic_offset")
        ]
        self._dynamic_bindings.put(layout, sorted(dynamic))

    def _new_group(self, group: object, _: object, *, layout: object, entries: Any, **__: object) -> None:
        buffers = self._grouped.put(group, [])
        self._dynamic_bindings.put(group, self._dynamic_bindings.get(layout) or [])
        for entry in entries:
            bound = entry["resource"]
            place = {"buffer": bound} if isinstance(bound, native.GPUBuffer) else bound
            for role, usage in GROUPED_ROLES.items() if hasattr(place, "get") else ():
                if place["buffer"].usage & usage:
                    buffers.append(
                        (entry["binding"], BoundBuffer(role, place["buffer"], place.get("offset") or 0))
                    )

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
        self._passes.get_or_put(encoder, _PassState).index_bytes = 2 if index_format == "uint16" else 4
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
            for binding, buffer in self._grouped.get(bind_group) or ()
        ]
