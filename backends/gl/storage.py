"""A cached texture on a moderngl context. The sampler state lives on the texture itself."""

import moderngl
import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from backends.cache import Layout, Sampling
from backends.gl import driver
from conformance.adapter import Region, Use

_FILTERS: dict[tuple[str, str | None], int] = {
    ("nearest", None): GL.GL_NEAREST,
    ("linear", None): GL.GL_LINEAR,
    ("nearest", "nearest"): GL.GL_NEAREST_MIPMAP_NEAREST,
    ("nearest", "linear"): GL.GL_NEAREST_MIPMAP_LINEAR,
    ("linear", "nearest"): GL.GL_LINEAR_MIPMAP_NEAREST,
    ("linear", "linear"): GL.GL_LINEAR_MIPMAP_LINEAR,
}
_WRAPS = {
    "clamp-to-edge": GL.GL_CLAMP_TO_EDGE,
    "repeat": GL.GL_REPEAT,
    "mirrored-repeat": GL.GL_MIRRORED_REPEAT,
}


class ModernglStorage:
    def __init__(self, ctx: moderngl.Context, layout: Layout) -> None:
        largest = ctx.info["GL_MAX_TEXTURE_SIZE"]
        if max(layout.width, layout.height) > largest:  # moderngl would fail in silence.
            raise ValueError(f"{layout.width}×{layout.height} is past this context's largest side, {largest}")
        self._ctx = ctx
        self._last_level = layout.levels - 1
        internal_format = GL.GL_SRGB8_ALPHA8 if layout.srgb else GL.GL_RGBA8
        self._texture = ctx.texture((layout.width, layout.height), 4, internal_format=internal_format)

    def write(self, region: Region, texels: NDArray[np.uint8]) -> None:
        self._texture.write(texels, viewport=(region.x, region.y, region.width, region.height))

    def generate_mipmaps(self) -> None:
        self._texture.build_mipmaps(max_level=self._last_level)

    def set_sampling(self, sampling: Sampling) -> None:
        # A mipmap filter on a lone level would leave the texture incomplete, and black.
        mipmap_filter = sampling.mipmap_filter if self._last_level else None
        self._texture.filter = (
            _FILTERS[sampling.min_filter, mipmap_filter],
            _FILTERS[sampling.mag_filter, None],
        )
        self._texture.anisotropy = min(sampling.anisotropy, self._ctx.max_anisotropy)
        # moderngl has no mirrored repeat.
        self._texture.use(self._ctx.default_texture_unit)
        driver.tex_parameter(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_S, _WRAPS[sampling.wrap])
        driver.tex_parameter(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, _WRAPS[sampling.wrap])

    def binding(self) -> Use:
        return Use(self._texture)

    def release(self) -> None:
        self._texture.release()
