"""A cached texture on a wgpu-py device."""

import numpy as np
import wgpu
from numpy.typing import NDArray
from wgpu import TextureUsage

from backends.cache import Layout, Sampling
from backends.renderer import built_once
from backends.sources import BYTES_PER_TEXEL
from backends.webgpu.mipmaps import render_mipmaps
from conformance.adapter import Region, Use

TEXTURE_USAGE = (
    TextureUsage.TEXTURE_BINDING
    | TextureUsage.RENDER_ATTACHMENT
    | TextureUsage.COPY_DST
    | TextureUsage.COPY_SRC
)
_MAX_ANISOTROPY = 16
_ALL_LEVELS = 32.0
# Above 0, so that the min filter still applies, and below 0.5, so that the nearest level is always 0.
_LEVEL_ZERO_ONLY = 0.25


class WgpuStorage:
    def __init__(self, device: wgpu.GPUDevice, layout: Layout) -> None:
        self._device = device
        self._texture = device.create_texture(
            size=(layout.width, layout.height, 1),
            mip_level_count=layout.levels,
            format="rgba8unorm-srgb" if layout.srgb else "rgba8unorm",
            usage=TEXTURE_USAGE,
        )
        self._view = self._texture.create_view()

    def write(self, region: Region, texels: NDArray[np.uint8]) -> None:
        self._device.queue.write_texture(
            {"texture": self._texture, "origin": (region.x, region.y, 0)},
            texels,
            {"bytes_per_row": region.width * BYTES_PER_TEXEL},
            (region.width, region.height, 1),
        )

    def generate_mipmaps(self) -> None:
        render_mipmaps(self._device, self._texture)

    def set_sampling(self, sampling: Sampling) -> None:
        self._sampler = built_once(self._device, _create_sampler, sampling)

    def binding(self) -> Use:
        return Use(self._texture, self._sampler, self._view)

    def release(self) -> None:
        self._texture.destroy()


def address_mode(wrap: str) -> str:
    return "mirror-repeat" if wrap == "mirrored-repeat" else wrap


def filter_fields(mag_filter: str, min_filter: str, mipmap_filter: str | None) -> dict[str, object]:
    """Of a sampler. WebGPU always filters between levels, so without a `mipmap_filter` it is held to one."""
    return {
        "mag_filter": mag_filter,
        "min_filter": min_filter,
        "mipmap_filter": mipmap_filter or "nearest",
        "lod_max_clamp": _ALL_LEVELS if mipmap_filter else _LEVEL_ZERO_ONLY,
    }


def _create_sampler(device: wgpu.GPUDevice, sampling: Sampling) -> wgpu.GPUSampler:
    return device.create_sampler(
        address_mode_u=address_mode(sampling.wrap),
        address_mode_v=address_mode(sampling.wrap),
        max_anisotropy=min(sampling.anisotropy, _MAX_ANISOTROPY),
        **filter_fields(sampling.mag_filter, sampling.min_filter, sampling.mipmap_filter),
    )
