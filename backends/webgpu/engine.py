"""The engine for a wgpu-py device, with its textures, buffers and render targets."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import wgpu
from numpy.typing import NDArray
from wgpu import BufferUsage, TextureFormat, TextureUsage

from backends.renderer import built_once
from backends.resources.engine import KINDS, Engine
from backends.resources.formats import FORMATS
from backends.resources.layouts import BufferLayout, TargetLayout, TexelBox, TextureLayout
from backends.resources.meshes import Drawn
from backends.resources.texels import Texels
from backends.webgpu.passes import create_bind_group
from backends.webgpu.sprites import paint
from backends.webgpu.storage import TEXTURE_USAGE, address_mode, filter_fields
from conformance.adapter import Bound, Sampling

_ROLES = {
    "vertex": BufferUsage.VERTEX,
    "index": BufferUsage.INDEX,
    "uniform": BufferUsage.UNIFORM,
    "storage": BufferUsage.STORAGE,
}
_DEPTH_FORMAT = "depth24plus"
_COPY_SHADER = """
@group(0) @binding(0) var source: texture_2d<f32>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * f32(index & 1u) - 1.0, 2.0 * f32(index & 2u) - 1.0, 0.0, 1.0);
}

@fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2i(position.xy), 0);
}
"""


class WgpuTexture:
    def __init__(self, device: wgpu.GPUDevice, layout: TextureLayout) -> None:
        self._device, self._layout = device, layout
        self._texture = device.create_texture(
            size=(layout.width, layout.height, layout.layers),
            mip_level_count=layout.levels,
            dimension="3d" if layout.dimension == "3d" else "2d",
            format=layout.format,
            usage=TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST | TextureUsage.COPY_SRC,
        )
        dimension = "2d-array" if layout.dimension == "array" else layout.dimension
        self._view = self._texture.create_view(dimension=dimension)
        self._sampler = None

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        format = FORMATS[self._layout.format]
        layers, rows, columns, block_bytes = texels.shape
        self._device.queue.write_texture(
            {"texture": self._texture, "mip_level": level, "origin": box[:3]},
            np.ascontiguousarray(texels),
            {"bytes_per_row": columns * block_bytes, "rows_per_image": rows},
            # A copy covers whole blocks, also in a level that is smaller than one.
            (columns * format.block_width, rows * format.block_height, layers),
        )

    def set_sampling(self, sampling: Sampling) -> None:
        words = sampling.filter, sampling.min_filter, *sampling.wrap
        self._sampler = built_once(self._device, _create_sampler, *words)

    def binding(self) -> Bound:
        return Bound(self._texture, self._sampler, self._view)

    def release(self) -> None:
        self._texture.destroy()


class WgpuBuffer:
    def __init__(self, device: wgpu.GPUDevice, layout: BufferLayout) -> None:
        self._device = device
        usage = _ROLES[layout.role] | BufferUsage.COPY_DST | BufferUsage.COPY_SRC
        self._buffer = device.create_buffer(size=layout.size, usage=usage)

    def write(self, offset: int, data: NDArray[np.uint8]) -> None:
        self._device.queue.write_buffer(self._buffer, offset, data)

    def binding(self) -> Bound:
        return Bound(buffer=self._buffer)

    def release(self) -> None:
        self._buffer.destroy()


class WgpuRenderTarget:
    def __init__(self, device: wgpu.GPUDevice, layout: TargetLayout) -> None:
        self._device, self._layout = device, layout
        size = layout.width, layout.height, 1
        self._texture = device.create_texture(size=size, format=layout.format, usage=TEXTURE_USAGE)
        self._view = self._texture.create_view()
        attachment = partial(
            device.create_texture,
            size=size,
            sample_count=layout.samples,
            usage=TextureUsage.RENDER_ATTACHMENT,
        )
        self._samples = attachment(format=layout.format) if layout.samples > 1 else None
        self._depth = attachment(format=_DEPTH_FORMAT) if layout.depth else None

    def copy_from(self, texture: Bound) -> None:
        layout = self._layout
        pipeline = built_once(
            self._device, _create_copy_pipeline, layout.format, layout.depth, layout.samples
        )
        bind_group = create_bind_group(self._device, pipeline, [texture.view])
        encoder = self._device.create_command_encoder()
        color = {"view": self._view, "clear_value": (0, 0, 0, 0), "load_op": "clear", "store_op": "store"}
        if self._samples:
            color |= {"view": self._samples.create_view(), "resolve_target": self._view}
        depth = self._depth and {
            "view": self._depth.create_view(),
            "depth_clear_value": 1,
            "depth_load_op": "clear",
            "depth_store_op": "store",
        }
        render_pass = encoder.begin_render_pass(color_attachments=[color], depth_stencil_attachment=depth)
        render_pass.set_pipeline(pipeline)
        render_pass.set_bind_group(0, bind_group)
        render_pass.draw(3)
        render_pass.end()
        self._device.queue.submit([encoder.finish()])

    def read(self) -> bytes:
        rows = {"bytes_per_row": 4 * self._layout.width}
        return bytes(self._device.queue.read_texture({"texture": self._texture}, rows, self._texture.size))

    def paint(self, sprites: Sequence[Drawn], *, is_frame: bool) -> None:
        paint(self._device, sprites, self._view)

    def binding(self) -> Bound:
        return Bound(self._texture, view=self._view)

    def release(self) -> None:
        for texture in filter(None, (self._texture, self._samples, self._depth)):
            texture.destroy()


class WgpuEngine(Engine):
    """A compressed format needs a device with its `texture-compression-*` feature."""

    kinds = (*KINDS, *(format for format in FORMATS if format in TextureFormat and format != "rgba8unorm"))
    _texture_storage = WgpuTexture
    _buffer_storage = WgpuBuffer
    _target_storage = WgpuRenderTarget


def _create_copy_pipeline(
    device: wgpu.GPUDevice, format: str, has_depth: bool, samples: int
) -> wgpu.GPURenderPipeline:
    module = device.create_shader_module(code=_COPY_SHADER)
    depth = {"format": _DEPTH_FORMAT, "depth_write_enabled": True, "depth_compare": "less"}
    return device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "vertex"},
        depth_stencil=depth if has_depth else None,
        multisample={"count": samples},
        fragment={"module": module, "entry_point": "fragment", "targets": [{"format": format}]},
    )


def _create_sampler(
    device: wgpu.GPUDevice, mag_filter: str, min_filter: str, u: str, v: str, w: str
) -> wgpu.GPUSampler:
    within, _, between = min_filter.partition("-mipmap-")
    return device.create_sampler(
        address_mode_u=address_mode(u),
        address_mode_v=address_mode(v),
        address_mode_w=address_mode(w),
        **filter_fields(mag_filter, within, between or None),
    )
