"""The contract's Texture as a pygfx Texture and TextureMap, on a Mesh."""

from typing import Any

import numpy as np
import pygfx as gfx

from backends.adapters.forwarding_texture import ForwardingTexture
from conformance.adapter import Region

WRAPS = {"clamp-to-edge": "clamp", "repeat": "repeat", "mirrored-repeat": "mirror"}
COLOR_SPACES = {"srgb": "tex-srgb", "linear": "physical"}
# It covers no pixel.
GEOMETRY = gfx.Geometry(
    indices=[[0, 1, 2]], positions=np.zeros((3, 3), "f4"), texcoords=np.zeros((3, 2), "f4")
)


class Texture(ForwardingTexture):
    """pygfx has no dispose to pass on: it frees a texture that nothing refers to."""

    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self._map = gfx.TextureMap(self._new_texture())
        self._set_sampler()
        self.mesh = gfx.Mesh(GEOMETRY, gfx.MeshBasicMaterial(map=self._map))

    def announce(self, region: Region | None) -> None:
        native = self._map.texture
        storage = (self.width, self.height, 1), COLOR_SPACES[self.color_space], self.mipmaps
        # These three are read-only in pygfx.
        if (native.size, native.colorspace, native.generate_mipmaps) != storage:
            self._map.texture = self._new_texture()
        elif region:
            native.update_range((region.x, region.y, 0), (region.width, region.height, 1))
        else:
            native.set_data(self._array())
        self._set_sampler()

    def _array(self) -> Any:
        data = self.data or bytearray(4 * self.width * self.height)
        return np.frombuffer(data, np.uint8).reshape(self.height, self.width, 4)

    def _new_texture(self) -> gfx.Texture:
        colorspace = COLOR_SPACES[self.color_space]
        return gfx.Texture(self._array(), dim=2, colorspace=colorspace, generate_mipmaps=self.mipmaps)

    def _set_sampler(self) -> None:
        set_sampler(self._map, self.filter, self.min_filter, self.wrap, self.wrap)


def set_sampler(map: gfx.TextureMap, filter: str, min_filter: str, wrap_u: str, wrap_v: str) -> None:
    within, _, between = min_filter.partition("-mipmap-")
    map.mag_filter, map.min_filter, map.mipmap_filter = filter, within, between or within
    map.wrap_s, map.wrap_t = WRAPS[wrap_u], WRAPS[wrap_v]
