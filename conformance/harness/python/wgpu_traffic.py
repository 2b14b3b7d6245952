"""Watches uploads and draws made through wgpu-py. Importing it installs the watch."""

from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

import wgpu
from wgpu.backends import wgpu_native as native

from conformance.harness.python.traffic import Traffic, watch
from refmodel.formats import GPU_FORMATS


def _remembering(make: Callable[..., Any]) -> Callable[..., Any]:
    """wgpu-py keeps no description of a sampler, view, bind group or pass."""

    @wraps(make)
    def remember(receiver: Any, **descriptor: Any) -> Any:
        made = make(receiver, **descriptor)
        made.watched_descriptor = descriptor
        return made

    return remember


def _readable(create_texture: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(create_texture)
    def create(device: Any, *, usage: int | str, **descriptor: Any) -> Any:
        usage = f"{usage}|COPY_SRC" if isinstance(usage, str) else usage | wgpu.TextureUsage.COPY_SRC
        return create_texture(device, usage=usage, **descriptor)

    return create


native.GPUDevice.create_texture = _readable(native.GPUDevice.create_texture)
native.GPUDevice.create_sampler = _remembering(native.GPUDevice.create_sampler)
native.GPUDevice.create_bind_group = _remembering(native.GPUDevice.create_bind_group)
native.GPUTexture.create_view = _remembering(native.GPUTexture.create_view)
native.GPUCommandEncoder.begin_render_pass = _remembering(native.GPUCommandEncoder.begin_render_pass)


@watch(native.GPUQueue, "write_buffer")
def _write_buffer(
    traffic: Traffic,
    queue: Any,
    buffer: Any,
    buffer_offset: int,
    data: Any,
    data_offset: int = 0,
    size: int | None = None,
) -> None:
    traffic.to_buffer(memoryview(data).tobytes()[data_offset:][: size or None])


@watch(native.GPUBuffer, "write_mapped")
@watch(native.GPUDevice, "create_buffer_with_data")
def _write_mapped(traffic: Traffic, receiver: Any, data: Any, *_: Any, **__: Any) -> None:
    traffic.to_buffer(data)


@watch(native.GPUQueue, "write_texture")
def _write_texture(
    traffic: Traffic, queue: Any, destination: Any, data: Any, data_layout: Any, size: Any
) -> None:
    _to_texture(traffic, destination, size)


@watch(native.GPUCommandEncoder, "copy_buffer_to_texture")
def _staged(traffic: Traffic, encoder: Any, source: Any, destination: Any, copy_size: Any) -> None:
    _to_texture(traffic, destination, copy_size)


@watch(native.GPURenderPassEncoder, "set_bind_group")
def _bind(traffic: Traffic, encoder: Any, index: int, bind_group: Any, *_: Any, **__: Any) -> None:
    encoder.watched_descriptor.setdefault("groups", {})[index] = bind_group.watched_descriptor["entries"]


@watch(native.GPURenderPassEncoder, "draw", "draw_indexed")
def _draw(
    traffic: Traffic, encoder: Any, count: int = 0, instance_count: int = 1, *_: Any, **__: Any
) -> None:
    for attachment in encoder.watched_descriptor["color_attachments"][:1]:
        traffic.draws.append({"size": list(attachment["view"].size[:2]), "instances": int(instance_count)})
    groups = encoder.watched_descriptor.get("groups", {}).values()
    bound = [entry["resource"] for entries in groups for entry in entries]
    sampler = next((each for each in bound if isinstance(each, wgpu.GPUSampler)), None)
    traffic.sampled = [
        SimpleNamespace(texture=view.texture, view=view, sampler=sampler, binds_no_sampler=not sampler)
        for view in bound
        if isinstance(view, wgpu.GPUTextureView)
    ]


def _to_texture(traffic: Traffic, destination: Any, size: Any) -> None:
    width, height = (size["width"], size.get("height", 1)) if hasattr(size, "get") else (*size, 1)[:2]
    texture = destination["texture"]
    payload = GPU_FORMATS[texture.format].bytes_of(int(width), int(height), 1)
    traffic.to_texture(texture.size, destination.get("mip_level", 0), payload)
