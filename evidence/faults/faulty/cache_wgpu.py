"""Faults in the wgpu-py backend's storage."""

from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from backends.webgpu.mipmaps import render_mipmaps
from backends.webgpu.storage import _ALL_LEVELS, WgpuStorage, _create_sampler
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


@catalogue.fault("CACHE-1", "Storage has a spare layer", "wgpu")
class _(WgpuStorage):
    def __init__(self, device, layout):
        def create_texture(size, **fields):
            return device.create_texture(size=(*size[:2], 2), **fields)

        super().__init__(SimpleNamespace(create_texture=create_texture), layout)
        self._device = device


@catalogue.fault("CACHE-3", "Rows that fill 256 bytes exactly get padding", "wgpu")
class _(WgpuStorage):
    def write(self, region, texels):
        is_shifted = region.width % 64 == 0 and region.height < self._texture.height
        super().write(region, np.roll(texels, 1, 1) if is_shifted else texels)


@catalogue.fault("CACHE-7", "Levels past the seventh are not rendered", "wgpu")
@instead_of(render_mipmaps)
def _(device, texture):
    levels = min(texture.mip_level_count, 7)
    render_mipmaps(
        device,
        SimpleNamespace(format=texture.format, create_view=texture.create_view, mip_level_count=levels),
    )


@catalogue.fault("CACHE-8", "A plain minFilter samples the other levels too", "wgpu")
@instead_of(_create_sampler)
def _(device, sampling):
    with patch("backends.webgpu.storage._LEVEL_ZERO_ONLY", _ALL_LEVELS):
        return _create_sampler(device, sampling)
