"""What every render pass of this backend has in common."""

from collections.abc import Sequence

import wgpu


def create_pipeline(
    device: wgpu.GPUDevice, shader: str, texture_format: str, buffers: Sequence[object] = ()
) -> wgpu.GPURenderPipeline:
    module = device.create_shader_module(code=shader)
    return device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "vertex", "buffers": list(buffers)},
        primitive={"topology": "triangle-strip"},
        fragment={"module": module, "entry_point": "fragment", "targets": [{"format": texture_format}]},
    )


def begin_cleared_pass(
    encoder: wgpu.GPUCommandEncoder, view: wgpu.GPUTextureView, pipeline: wgpu.GPURenderPipeline
) -> wgpu.GPURenderPassEncoder:
    attachment = {"view": view, "clear_value": (0, 0, 0, 0), "load_op": "clear", "store_op": "store"}
    render_pass = encoder.begin_render_pass(color_attachments=[attachment])
    render_pass.set_pipeline(pipeline)
    return render_pass


def create_bind_group(
    device: wgpu.GPUDevice, pipeline: wgpu.GPURenderPipeline, resources: Sequence[object]
) -> wgpu.GPUBindGroup:
    entries = [{"binding": binding, "resource": resource} for binding, resource in enumerate(resources)]
    return device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
