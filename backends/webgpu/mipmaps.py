"""WebGPU has no mip generation, so each level is rendered from the one above it."""

from itertools import pairwise

import wgpu

from backends.renderer import built_once
from backends.webgpu.passes import begin_cleared_pass, create_bind_group, create_pipeline

_SHADER = """
@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

@fragment fn fragment(corner: Corner) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, corner.uv, 0.0);
}
"""


def render_mipmaps(device: wgpu.GPUDevice, texture: wgpu.GPUTexture) -> None:
    pipeline = built_once(device, create_pipeline, _SHADER, texture.format)
    sampler = built_once(device, _create_bilinear_sampler)
    levels = [
        texture.create_view(base_mip_level=level, mip_level_count=1)
        for level in range(texture.mip_level_count)
    ]
    encoder = device.create_command_encoder()
    for larger, smaller in pairwise(levels):
        bind_group = create_bind_group(device, pipeline, [larger, sampler])
        render_pass = begin_cleared_pass(encoder, smaller, pipeline)
        render_pass.set_bind_group(0, bind_group)
        render_pass.draw(4)
        render_pass.end()
    device.queue.submit([encoder.finish()])


def _create_bilinear_sampler(device: wgpu.GPUDevice) -> wgpu.GPUSampler:
    return device.create_sampler(mag_filter="linear", min_filter="linear")
