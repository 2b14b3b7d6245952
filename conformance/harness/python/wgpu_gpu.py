"""A watched wgpu device. Read-backs are copied into one buffer, which is mapped once a program."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from conformance.harness.python.steps import Observation
from conformance.harness.python.traffic import WATCHER
from conformance.harness.python.wgpu_device import open_device

# Each new device has to clear its buffer, so that starts small and grows.
FIRST_ARENA_BYTES = 256 << 10
MOST_TEXELS = 2048 * 2048
ROW_ALIGNMENT = 256
MAX_ANISOTROPY = 16
PROBE_SHADER = Path(__file__).with_name("probe.wgsl").read_text()

WATCHER.watch_wgpu(readable=True)


class _Pending(NamedTuple):
    into: Any
    key: Any
    offset: int
    stride: int
    width: int
    height: int
    is_bgra: bool


class WgpuGpu:
    def __init__(self, own_device: Callable[[], Any] | None) -> None:
        self._open_device = own_device or open_device
        self._open()
        self.driver: str = self.handle.adapter.summary

    def _open(self) -> None:
        self.handle = self._open_device()
        self._arena = self._new_arena(FIRST_ARENA_BYTES)
        self._used = 0
        self._pending: list[_Pending] = []
        self._pipeline: Any = None

    def activate(self) -> None:
        """Any device can be used at any time."""

    def reset(self) -> None:
        """A device has no state that a renderer could leave behind."""

    def lose(self) -> None:
        self.flush()
        self.handle.destroy()
        self._open()

    def inspect(self, use: Any, probes: list[list[float]], seen: Observation) -> None:
        texture, sampler = use.texture, use.sampler
        view = getattr(use, "view", None)
        viewed = descriptor_of(view) if view else {}
        sizes = [
            [max(side >> level, 1) for side in texture.size[:2]] for level in range(texture.mip_level_count)
        ]
        layers = [count for count in texture.size[2:] if count > 1]
        seen["sizes"] = [size + layers for size in sizes]
        seen["srgb"] = (viewed.get("format") or texture.format).endswith("srgb")
        if getattr(use, "binds_no_sampler", False):
            seen["bindsNoSampler"] = True
        else:
            state = sampler_state(sampler, viewed.get("mip_level_count") or len(sizes))
            anisotropy = descriptor_of(sampler).get("max_anisotropy", 1)
            seen.update(state, wrap=state["wrap"][:2], anisotropy=anisotropy, maxAnisotropy=MAX_ANISOTROPY)
        encoder = self._encoder([*sizes, [len(probes), 1]])
        seen["texels"] = [None] * len(sizes)
        for level, size in enumerate(sizes):
            self._copy(encoder, texture, level, size, seen["texels"], level)
        if probes and sampler:
            self._sample(encoder, view or texture.create_view(), sampler, probes, seen)
        self.handle.queue.submit([encoder.finish()])

    def read_pictures(self, textures: list[Any], seen: Observation) -> None:
        encoder = self._encoder([texture.size[:2] for texture in textures])
        seen["pictures"] = [None] * len(textures)
        for index, texture in enumerate(textures):
            self._copy(encoder, texture, 0, texture.size[:2], seen["pictures"], index)
        self.handle.queue.submit([encoder.finish()])

    def flush(self) -> None:
        if not self._pending:
            return
        self._arena.map_sync("READ", 0, self._used)
        arena = np.frombuffer(self._arena.read_mapped(0, self._used), np.uint8)
        self._arena.unmap()
        for into, key, offset, stride, width, height, is_bgra in self._pending:
            texels = arena[offset : offset + stride * height].reshape(height, -1, 4)[:, :width]
            into[key] = (texels[..., [2, 1, 0, 3]] if is_bgra else texels).tobytes().hex()
        self._used, self._pending = 0, []

    def _new_arena(self, size: int) -> Any:
        return self.handle.create_buffer(size=size, usage="COPY_DST|MAP_READ")

    def _encoder(self, sizes: list[list[int]]) -> Any:
        """Also makes room for images of these sizes."""
        for width, height in sizes:
            if width * height > MOST_TEXELS:
                raise ValueError(f"cannot read back storage of {width}×{height}")
        needed = sum(_stride(width) * height for width, height in sizes)
        if self._used + needed > self._arena.size:
            self.flush()
        if needed > self._arena.size:
            self._arena.destroy()
            self._arena = self._new_arena(needed)
        return self.handle.create_command_encoder()

    def _reserve(self, into: Any, key: Any, width: int, height: int, *, is_bgra: bool = False) -> _Pending:
        stride = _stride(width)
        self._pending.append(_Pending(into, key, self._used, stride, width, height, is_bgra))
        self._used += stride * height
        return self._pending[-1]

    def _copy(self, encoder: Any, texture: Any, level: int, size: list[int], into: Any, key: int) -> None:
        if not texture.format.startswith(("rgba8unorm", "bgra8unorm")):
            raise ValueError(f"cannot read back {texture.format} storage of {size[0]}×{size[1]}")
        slot = self._reserve(into, key, *size, is_bgra=texture.format.startswith("bgra"))
        destination = {"buffer": self._arena, "offset": slot.offset, "bytes_per_row": slot.stride}
        with WATCHER.paused():
            encoder.copy_texture_to_buffer({"texture": texture, "mip_level": level}, destination, (*size, 1))

    def _sample(
        self, encoder: Any, view: Any, sampler: Any, probes: list[list[float]], seen: Observation
    ) -> None:
        device = self.handle
        if self._pipeline is None:
            stage = {"module": device.create_shader_module(code=PROBE_SHADER), "entry_point": "main"}
            self._pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
        inputs = device.create_buffer_with_data(
            data=np.array([[*probe, 0] for probe in probes], np.float32), usage="STORAGE"
        )
        colors = device.create_buffer(size=4 * len(probes), usage="STORAGE|COPY_SRC")
        resources = (view, sampler, {"buffer": inputs}, {"buffer": colors})
        entries = [{"binding": binding, "resource": resource} for binding, resource in enumerate(resources)]
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(self._pipeline)
        compute.set_bind_group(
            0, device.create_bind_group(layout=self._pipeline.get_bind_group_layout(0), entries=entries)
        )
        compute.dispatch_workgroups(len(probes))
        compute.end()
        encoder.copy_buffer_to_buffer(
            colors, 0, self._arena, self._reserve(seen, "samples", len(probes), 1).offset, colors.size
        )


def _stride(width: int) -> int:
    return -(-4 * width // ROW_ALIGNMENT) * ROW_ALIGNMENT


def descriptor_of(handle: object) -> dict[str, Any]:
    if (descriptor := WATCHER.descriptors.get(handle)) is None:
        raise ValueError(f"{handle!r} is no sampler or view that the harness saw being made")
    return descriptor


def sampler_state(sampler: object, levels: int) -> Observation:
    descriptor = descriptor_of(sampler)
    min_filter = descriptor.get("min_filter", "nearest")
    if levels > 1 and descriptor.get("lod_max_clamp", 32) >= 0.5:
        min_filter += f"-mipmap-{descriptor.get('mipmap_filter', 'nearest')}"
    return {
        "filter": descriptor.get("mag_filter", "nearest"),
        "minFilter": min_filter,
        "wrap": [
            descriptor.get(f"address_mode_{axis}", "clamp-to-edge").replace("mirror-", "mirrored-")
            for axis in "uvw"
        ],
    }
