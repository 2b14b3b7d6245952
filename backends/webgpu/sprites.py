"""Draws sprites and meshes into a texture of a wgpu-py device."""

from collections.abc import Sequence

import numpy as np
import wgpu

from backends.renderer import built_once
from backends.resources.meshes import Drawn, placing
from backends.webgpu.passes import create_bind_group

# The alignment of a uniform buffer's offset.
_SLOT_BYTES = 256
_SHADER = """
struct Placing { scale: vec2f, offset: vec2f, size: vec2f, tiles: f32 }
struct Corner { @builtin(position) position: vec4f, @location(0) value: vec3f }
@group(0) @binding(0) var<uniform> placing: Placing;
@group(0) @binding(1) var map: texture_2d<f32>;
@group(0) @binding(2) var state: sampler;

fn placed(pixel: vec2f) -> vec4f { return vec4f(pixel * placing.scale + placing.offset, 0.0, 1.0); }

@vertex fn quad_vertex(@builtin(vertex_index) index: u32) -> Corner {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    return Corner(placed(corner * placing.size), vec3f(corner * placing.tiles, 0.0));
}
@fragment fn quad_fragment(at: Corner) -> @location(0) vec4f {
    return textureSample(map, state, at.value.xy);
}

@vertex fn mesh_vertex(@location(0) at: vec3f, @location(1) color: vec3f, @location(2) by: vec3f) -> Corner {
    return Corner(placed((at + by).xy), color);
}
@fragment fn mesh_fragment(at: Corner) -> @location(0) vec4f { return vec4f(at.value, 1.0); }
"""


def paint(device: wgpu.GPUDevice, sprites: Sequence[Drawn], view: wgpu.GPUTextureView) -> None:
    slots = np.zeros((len(sprites) or 1, _SLOT_BYTES // 4), np.float32)
    for slot, drawn in zip(slots, sprites, strict=False):
        slot[:8] = placing(drawn.sprite, *view.texture.size[:2])
    uniforms = device.create_buffer_with_data(data=slots, usage="UNIFORM")
    encoder = device.create_command_encoder()
    attachment = {"view": view, "clear_value": (0, 0, 0, 1), "load_op": "clear", "store_op": "store"}
    render_pass = encoder.begin_render_pass(color_attachments=[attachment])
    for index, drawn in enumerate(sprites):
        place = {"buffer": uniforms, "offset": index * _SLOT_BYTES, "size": _SLOT_BYTES}
        (_draw_mesh if drawn.sprite.mesh else _draw_quad)(device, render_pass, drawn, place)
    render_pass.end()
    device.queue.submit([encoder.finish()])
    uniforms.destroy()


def _draw_quad(
    device: wgpu.GPUDevice, render_pass: wgpu.GPURenderPassEncoder, drawn: Drawn, place: object
) -> None:
    factor = "one" if drawn.is_premultiplied else "src-alpha"
    pipeline = built_once(
        device, _create_pipeline, "quad", factor if drawn.sprite.translucent else None, None
    )
    [bound] = drawn.bound
    sampler = bound.sampler or built_once(device, _create_nearest_sampler)
    render_pass.set_pipeline(pipeline)
    render_pass.set_bind_group(0, create_bind_group(device, pipeline, [place, bound.view, sampler]))
    render_pass.draw(4)


def _draw_mesh(
    device: wgpu.GPUDevice, render_pass: wgpu.GPURenderPassEncoder, drawn: Drawn, place: object
) -> None:
    mesh, (*vertices, indices) = drawn.sprite.mesh, drawn.bound
    pipeline = built_once(
        device, _create_pipeline, "mesh", None, "unorm8x4" if mesh.has_byte_colors else "float32x3"
    )
    render_pass.set_pipeline(pipeline)
    render_pass.set_bind_group(0, create_bind_group(device, pipeline, [place]))
    for slot, each in enumerate(vertices):
        render_pass.set_vertex_buffer(slot, each.buffer)
    render_pass.set_index_buffer(indices.buffer, f"uint{8 * mesh.index_bytes}")
    render_pass.draw_indexed(mesh.indices, mesh.instances)


def _create_pipeline(
    device: wgpu.GPUDevice, shape: str, source_factor: str | None, color_format: str | None
) -> wgpu.GPURenderPipeline:
    module = device.create_shader_module(code=_SHADER)
    formats = ("float32x3", color_format, "float32x3") if color_format else ()
    buffers = [
        {
            "array_stride": 4 if format == "unorm8x4" else 12,
            "step_mode": "instance" if location == 2 else "vertex",
            "attributes": [{"format": format, "offset": 0, "shader_location": location}],
        }
        for location, format in enumerate(formats)
    ]
    over = {"src_factor": source_factor, "dst_factor": "one-minus-src-alpha", "operation": "add"}
    target = {"format": "rgba8unorm", "blend": source_factor and {"color": over, "alpha": over}}
    return device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": f"{shape}_vertex", "buffers": buffers},
        primitive={"topology": "triangle-list" if buffers else "triangle-strip"},
        fragment={"module": module, "entry_point": f"{shape}_fragment", "targets": [target]},
    )


def _create_nearest_sampler(device: wgpu.GPUDevice) -> wgpu.GPUSampler:
    return device.create_sampler()
