"""Reads wgpu textures and buffers back. The copies wait on the GPU, and are mapped all at once."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate, pairwise
from math import inf, prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import wgpu

from conformance.adapter import Bound
from conformance.harness.python.gpu.interface import (
    TEXEL_BYTES,
    require_readable,
    split_levels,
    within_lod_range,
)
from conformance.harness.python.rows import BUFFER_ROW_BYTES, JsonData, packed
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.harness.python.traffic import WATCHER
from refmodel.core.encodings import Scalar
from refmodel.resources.requests import ReadsTexture

SHADER = Path(__file__).with_name("fetch.wgsl").read_text()
PROBE_SHADER = Path(__file__).with_name("probe.wgsl").read_text()
WORKGROUP_SIZE = ROW_ALIGNMENT = 256
COPY_ALIGNMENT = 4
MAX_PENDING_BYTES = 32 << 20
VIEW_DIMENSIONS = {"2d": "2d", "array": "2d-array", "cube": "cube", "3d": "3d"}
WGSL_SCALARS = {"float": "f32", "uint": "u32", "sint": "i32"}
# For each dimension of a view, the WGSL for its extent and for one of its texels.
WGSL_ACCESS = {
    "2d": ("textureDimensions(map), 1", "textureLoad(map, at.xy, level)"),
    "2d-array": ("textureDimensions(map), textureNumLayers(map)", "textureLoad(map, at.xy, at.z, level)"),
    "cube": (
        "textureDimensions(map), 6",
        "textureSampleLevel(map, nearest, direction(at, size), f32(level))",
    ),
    "3d": ("textureDimensions(map)", "textureLoad(map, at, level)"),
}


Pipeline = tuple[wgpu.GPUBindGroupLayout, wgpu.GPUComputePipeline]


class _Pending(NamedTuple):
    copy: wgpu.GPUBuffer
    deliver: Callable[[memoryview], object]


class WgpuReader:
    def __init__(self, device: wgpu.GPUDevice) -> None:
        self._device = device
        self._pipelines: dict[tuple[str, Scalar], Pipeline] = {}
        self._pending: list[_Pending] = []

    def read_texture(self, bound: Bound, reads: ReadsTexture) -> Observation:
        texture, dimension = bound.texture, VIEW_DIMENSIONS[reads.dimension]
        viewed = descriptor_of(bound.view) if bound.view else {"dimension": dimension}
        if (viewed.get("dimension") or texture.dimension) != dimension:
            raise Unfollowed(f"the draw bound a view whose dimension is not {dimension}")
        sizes = _level_sizes(texture, viewed)
        state = sampler_state(bound.sampler, len(sizes)) if bound.sampler else {"bindsNoSampler": True}
        clamps = descriptor_of(bound.sampler) if bound.sampler else {}
        least, most = clamps.get("lod_min_clamp", 0), clamps.get("lod_max_clamp", inf)
        sizes, lod = within_lod_range(sizes[: reads.levels], least, most)
        require_readable(sizes)
        view = bound.view
        if dimension == "cube" and reads.scalar != "float":
            # WGSL can neither sample integers nor load from a cube.
            dimension, view, viewed = "2d-array", None, viewed | {"array_layer_count": 6}
        view = view or texture.create_view(**viewed | {"dimension": dimension})
        count, pipeline = sum(map(prod, sizes)), self._pipeline(dimension, reads.scalar)
        texels = self._compute(
            pipeline, [view, self._nearest], count * TEXEL_BYTES, -(-count // WORKGROUP_SIZE)
        )
        values: list[JsonData] = []
        self._defer(texels, lambda data: values.extend(split_levels(data, sizes)))
        return {"sizes": sizes, "values": values, **state, **lod}

    def read_buffers(self, buffers: Sequence[Bound], most_bytes: int) -> Observation:
        contents: list[JsonData] = []

        def deliver(skipped: int, data: memoryview) -> None:
            contents.append(packed(data[skipped:][:most_bytes], BUFFER_ROW_BYTES))

        for each in buffers:
            skipped = each.offset % COPY_ALIGNMENT
            start = each.offset - skipped
            size = min(each.buffer.size - start, most_bytes + 2 * COPY_ALIGNMENT)
            copy = self._device.create_buffer(size=size - size % COPY_ALIGNMENT, usage="COPY_SRC|COPY_DST")
            encoder = self._device.create_command_encoder()
            encoder.copy_buffer_to_buffer(each.buffer, start, copy, 0, copy.size)
            self._device.queue.submit([encoder.finish()])
            self._defer(copy, partial(deliver, skipped))
        return {"buffers": contents}

    def read_stored(self, images: Sequence[tuple[wgpu.GPUTexture, int]]) -> list[str]:
        """Each texture's level as RGBA8, with no sRGB decoded. The list is filled by the next `flush`."""
        sizes = [[side >> level or 1 for side in texture.size[:2]] for texture, level in images]
        for (texture, _), size in zip(images, sizes, strict=True):
            if not texture.format.startswith(("rgba8unorm", "bgra8unorm")):
                raise ValueError(f"cannot read back {texture.format} storage of {size[0]}×{size[1]}")
            require_readable([size])
        strides = [-(-4 * width // ROW_ALIGNMENT) * ROW_ALIGNMENT for width, _ in sizes]
        starts = [0, *accumulate(stride * size[1] for stride, size in zip(strides, sizes, strict=True))]
        copy = self._device.create_buffer(size=starts[-1], usage="COPY_SRC|COPY_DST")
        encoder, stored = self._device.create_command_encoder(), list[str]()
        for (texture, level), size, stride, start in zip(images, sizes, strides, starts, strict=False):
            destination = {"buffer": copy, "offset": start, "bytes_per_row": stride}
            encoder.copy_texture_to_buffer({"texture": texture, "mip_level": level}, destination, (*size, 1))
        self._device.queue.submit([encoder.finish()])
        orders = [[2, 1, 0, 3] if texture.format.startswith("bgra") else slice(4) for texture, _ in images]

        def deliver(data: memoryview) -> None:
            for (width, height), order, (start, end) in zip(sizes, orders, pairwise(starts), strict=True):
                texels = np.frombuffer(data[start:end], np.uint8).reshape(height, -1, 4)
                stored.append(texels[:, :width, order].tobytes().hex())

        self._defer(copy, deliver)
        return stored

    def sample(self, use: Bound, probes: list[list[float]], seen: Observation) -> None:
        places = np.array([[*probe, 0] for probe in probes], np.float32)
        inputs = {"buffer": self._device.create_buffer_with_data(data=places, usage="STORAGE")}
        resources = [use.view or use.texture.create_view(), use.sampler, inputs]
        colors = self._compute(self._probe_pipeline, resources, 4 * len(probes), len(probes))
        self._defer(colors, lambda data: seen.update(samples=data.hex()))

    def flush(self) -> None:
        pending, self._pending = self._pending, []
        if not pending:
            return
        size = sum(each.copy.size for each in pending)
        staging = self._device.create_buffer(size=size, usage="COPY_DST|MAP_READ")
        encoder, offset = self._device.create_command_encoder(), 0
        for copy, _ in pending:
            encoder.copy_buffer_to_buffer(copy, 0, staging, offset, copy.size)
            offset += copy.size
        self._device.queue.submit([encoder.finish()])
        staging.map_sync("READ")
        data = staging.read_mapped(copy=False)
        for copy, deliver in pending:
            deliver(data[: copy.size])
            data = data[copy.size :]
            copy.destroy()
        del data
        staging.destroy()

    def _defer(self, copy: wgpu.GPUBuffer, deliver: Callable[[memoryview], object]) -> None:
        self._pending.append(_Pending(copy, deliver))
        if sum(each.copy.size for each in self._pending) > MAX_PENDING_BYTES:
            self.flush()

    @cached_property
    def _nearest(self) -> wgpu.GPUSampler:
        return self._device.create_sampler()

    @cached_property
    def _probe_pipeline(self) -> Pipeline:
        stage = {"module": self._device.create_shader_module(code=PROBE_SHADER), "entry_point": "main"}
        pipeline = self._device.create_compute_pipeline(layout="auto", compute=stage)
        return pipeline.get_bind_group_layout(0), pipeline

    def _compute(self, pipeline: Pipeline, inputs: list[object], size: int, groups: int) -> wgpu.GPUBuffer:
        """Gives the buffer that the shader has filled, which is its last binding."""
        device = self._device
        output = device.create_buffer(size=size, usage="STORAGE|COPY_SRC")
        entries = [{"binding": at, "resource": each} for at, each in enumerate([*inputs, {"buffer": output}])]
        encoder = device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(pipeline[1])
        compute.set_bind_group(0, device.create_bind_group(layout=pipeline[0], entries=entries))
        compute.dispatch_workgroups(groups)
        compute.end()
        device.queue.submit([encoder.finish()])
        return output

    def _pipeline(self, dimension: str, scalar: Scalar) -> Pipeline:
        if (dimension, scalar) not in self._pipelines:
            device, (extent, fetch), number = self._device, WGSL_ACCESS[dimension], WGSL_SCALARS[scalar]
            code = f"""{SHADER}
                alias Map = texture_{dimension.replace("-", "_")}<{number}>;
                const IS_VOLUME = {str(dimension == "3d").lower()};
                fn extent() -> vec3u {{ return vec3u({extent}); }}
                fn fetch(at: vec3u, size: vec2u, level: i32) -> vec4<{number}> {{ return {fetch}; }}"""
            sample_type = "unfilterable-float" if scalar == "float" else scalar
            bindings = (
                {"texture": {"sample_type": sample_type, "view_dimension": dimension}},
                {"sampler": {"type": "non-filtering"}},
                {"buffer": {"type": "storage"}},
            )
            layout = device.create_bind_group_layout(
                entries=[{"binding": at, "visibility": "COMPUTE", **each} for at, each in enumerate(bindings)]
            )
            pipeline = device.create_compute_pipeline(
                layout=device.create_pipeline_layout(bind_group_layouts=[layout]),
                compute={"module": device.create_shader_module(code=code), "entry_point": "main"},
            )
            self._pipelines[dimension, scalar] = layout, pipeline
        return self._pipelines[dimension, scalar]


def _level_sizes(texture: wgpu.GPUTexture, viewed: dict[str, Any]) -> list[list[int]]:
    first, (width, height, depth) = viewed.get("base_mip_level", 0), texture.size
    levels = range(first, first + (viewed.get("mip_level_count") or texture.mip_level_count - first))
    all_layers = depth - viewed.get("base_array_layer", 0)
    dimension = viewed.get("dimension") or texture.dimension
    layers = {"2d": 1, "cube": 6}.get(dimension) or viewed.get("array_layer_count") or all_layers
    return [
        [width >> level or 1, height >> level or 1, depth >> level or 1 if dimension == "3d" else layers]
        for level in levels
    ]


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
