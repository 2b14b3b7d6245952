"""Draws the scene of the `frame` profile on a wgpu-py device."""

from collections.abc import Sequence
from typing import Any

import wgpu
from wgpu import BufferUsage, TextureUsage

from backends.frame import InstancedDraw, viewport_width
from backends.renderer import built_once
from backends.scene import COLOR_STRIDE, MATRIX_STRIDE
from backends.sources import BYTES_PER_TEXEL
from backends.webgpu.passes import begin_cleared_pass, create_bind_group, create_pipeline
from backends.webgpu.storage import TEXTURE_USAGE
from conformance.adapter import Image

_BC1_BLOCK_SIDE = 4
_BC1_BLOCK_BYTES = 8
_SHADER = """
@group(0) @binding(0) var<uniform> shared_color: vec4f;
@group(0) @binding(1) var<uniform> material_color: vec4f;
@group(0) @binding(2) var map: texture_2d<f32>;

struct Instance {
    @location(0) color: vec4f,
    @location(1) x_axis: vec4f,
    @location(2) y_axis: vec4f,
    @location(3) z_axis: vec4f,
    @location(4) origin: vec4f,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) column: f32,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Corner {
    let corner = vec4f(4.0 * f32(index & 1u), f32(index & 2u) - 1.0, 0.0, 1.0);
    let placed = mat4x4f(instance.x_axis, instance.y_axis, instance.z_axis, instance.origin) * corner;
    return Corner(vec4f(2.0 * placed.x / f32(WIDTH) - 1.0, placed.y, 0.0, 1.0), corner.x, instance.color);
}

@fragment fn fragment(corner: Corner) -> @location(0) vec4f {
    var columns = array(corner.color, shared_color, material_color, textureLoad(map, vec2i(0), 0));
    return columns[clamp(i32(corner.column), 0, 3)];
}
"""


class WgpuPainter:
    def __init__(self, device: wgpu.GPUDevice) -> None:
        self._device = device
        self._owned: list[Any] = []
        self._bind_groups: dict[tuple[object, ...], wgpu.GPUBindGroup] = {}

    def create_buffer(self, size: int) -> wgpu.GPUBuffer:
        usage = BufferUsage.VERTEX | BufferUsage.UNIFORM | BufferUsage.COPY_DST
        return self._own(self._device.create_buffer(size=size, usage=usage))

    def write_buffer(self, buffer: wgpu.GPUBuffer, offset: int, data: memoryview) -> None:
        self._device.queue.write_buffer(buffer, offset, data)

    def create_texture(self, width: int, height: int) -> wgpu.GPUTexture:
        return self._create_texture(width, height, "rgba8unorm", TEXTURE_USAGE)

    def write_texture(self, texture: wgpu.GPUTexture, image: Image) -> None:
        self._write_rows(texture, image, image.width * BYTES_PER_TEXEL)

    def upload_atlas(self, image: Image) -> wgpu.GPUTexture:
        usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST
        texture = self._create_texture(image.width, image.height, "bc1-rgba-unorm", usage)
        self._write_rows(texture, image, image.width // _BC1_BLOCK_SIDE * _BC1_BLOCK_BYTES)
        return texture

    def draw(self, texture: wgpu.GPUTexture, draws: Sequence[InstancedDraw]) -> None:
        width = viewport_width(texture.width)
        pipeline = built_once(self._device, _create_mesh_pipeline, width)
        encoder = self._device.create_command_encoder()
        render_pass = begin_cleared_pass(encoder, texture.create_view(), pipeline)
        render_pass.set_viewport(0, 0, width, texture.height, 0, 1)
        for draw in draws:
            render_pass.set_bind_group(0, self._bind_group(pipeline, draw))
            render_pass.set_vertex_buffer(0, draw.colors)
            render_pass.set_vertex_buffer(1, draw.matrices)
            render_pass.draw(4, draw.count)
        render_pass.end()
        self._device.queue.submit([encoder.finish()])

    def release(self) -> None:
        self._bind_groups.clear()
        while self._owned:
            self._owned.pop().destroy()

    def _own(self, resource: Any) -> Any:
        self._owned.append(resource)
        return resource

    def _create_texture(self, width: int, height: int, texture_format: str, usage: int) -> wgpu.GPUTexture:
        return self._own(
            self._device.create_texture(size=(width, height, 1), format=texture_format, usage=usage)
        )

    def _write_rows(self, texture: wgpu.GPUTexture, image: Image, row_bytes: int) -> None:
        self._device.queue.write_texture(
            {"texture": texture}, image.data, {"bytes_per_row": row_bytes}, texture.size
        )

    def _bind_group(self, pipeline: wgpu.GPURenderPipeline, draw: InstancedDraw) -> wgpu.GPUBindGroup:
        key = (draw.shared, draw.material, draw.map)
        if key not in self._bind_groups:
            texture = draw.map or built_once(self._device, _create_blank_texture)
            resources = [{"buffer": draw.shared}, {"buffer": draw.material}, texture.create_view()]
            self._bind_groups[key] = create_bind_group(self._device, pipeline, resources)
        return self._bind_groups[key]


def _create_blank_texture(device: wgpu.GPUDevice) -> wgpu.GPUTexture:
    return device.create_texture(size=(1, 1, 1), format="rgba8unorm", usage=TEXTURE_USAGE)


def _create_mesh_pipeline(device: wgpu.GPUDevice, width: int) -> wgpu.GPURenderPipeline:
    color = [{"shader_location": 0, "format": "unorm8x4", "offset": 0}]
    matrix = [
        {"shader_location": 1 + column, "format": "float32x4", "offset": 16 * column} for column in range(4)
    ]
    buffers = [
        {"array_stride": COLOR_STRIDE, "step_mode": "instance", "attributes": color},
        {"array_stride": MATRIX_STRIDE, "step_mode": "instance", "attributes": matrix},
    ]
    return create_pipeline(device, f"const WIDTH = {width};{_SHADER}", "rgba8unorm", buffers)
