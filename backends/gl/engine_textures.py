"""An engine's texture on a GL context.

moderngl has no packed or compressed formats, and no levels for layered textures. So storage goes through
PyOpenGL's public functions, which tools that watch allocations can see.
"""

from ctypes import c_void_p
from typing import Any

import moderngl
import numpy as np
from OpenGL import GL, images
from OpenGL.GL.EXT import texture_compression_s3tc as s3tc
from OpenGL.GL.KHR import texture_compression_astc_ldr as astc

from backends.gl import driver
from backends.gl.unpack import reset_unpack_state
from backends.resources.layouts import TexelBox, TextureLayout
from backends.resources.texels import Texels
from conformance.adapter import Bound, Sampling

# The internal format, and then the format and type of an upload unless it is compressed.
GL_FORMATS: dict[str, tuple[int, ...]] = {
    "rgba8unorm": (GL.GL_RGBA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE),
    "rgba8unorm-srgb": (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE),
    "r8unorm": (GL.GL_R8, GL.GL_RED, GL.GL_UNSIGNED_BYTE),
    "rg8unorm": (GL.GL_RG8, GL.GL_RG, GL.GL_UNSIGNED_BYTE),
    "rgb8unorm": (GL.GL_RGB8, GL.GL_RGB, GL.GL_UNSIGNED_BYTE),
    "rgba8snorm": (GL.GL_RGBA8_SNORM, GL.GL_RGBA, GL.GL_BYTE),
    "r16float": (GL.GL_R16F, GL.GL_RED, GL.GL_HALF_FLOAT),
    "rgba16float": (GL.GL_RGBA16F, GL.GL_RGBA, GL.GL_HALF_FLOAT),
    "r32float": (GL.GL_R32F, GL.GL_RED, GL.GL_FLOAT),
    "rg32float": (GL.GL_RG32F, GL.GL_RG, GL.GL_FLOAT),
    "rgb32float": (GL.GL_RGB32F, GL.GL_RGB, GL.GL_FLOAT),
    "rgba32float": (GL.GL_RGBA32F, GL.GL_RGBA, GL.GL_FLOAT),
    "r8uint": (GL.GL_R8UI, GL.GL_RED_INTEGER, GL.GL_UNSIGNED_BYTE),
    "rgba8sint": (GL.GL_RGBA8I, GL.GL_RGBA_INTEGER, GL.GL_BYTE),
    "rg16uint": (GL.GL_RG16UI, GL.GL_RG_INTEGER, GL.GL_UNSIGNED_SHORT),
    "r16sint": (GL.GL_R16I, GL.GL_RED_INTEGER, GL.GL_SHORT),
    "r32uint": (GL.GL_R32UI, GL.GL_RED_INTEGER, GL.GL_UNSIGNED_INT),
    "rgba32sint": (GL.GL_RGBA32I, GL.GL_RGBA_INTEGER, GL.GL_INT),
    "rgb565unorm": (GL.GL_RGB565, GL.GL_RGB, GL.GL_UNSIGNED_SHORT_5_6_5),
    "rgba4unorm": (GL.GL_RGBA4, GL.GL_RGBA, GL.GL_UNSIGNED_SHORT_4_4_4_4),
    "rgb10a2unorm": (GL.GL_RGB10_A2, GL.GL_RGBA, GL.GL_UNSIGNED_INT_2_10_10_10_REV),
    "rg11b10ufloat": (GL.GL_R11F_G11F_B10F, GL.GL_RGB, GL.GL_UNSIGNED_INT_10F_11F_11F_REV),
    "rgb9e5ufloat": (GL.GL_RGB9_E5, GL.GL_RGB, GL.GL_UNSIGNED_INT_5_9_9_9_REV),
    "bc1-rgba-unorm": (s3tc.GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,),
    "bc3-rgba-unorm": (s3tc.GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,),
    "etc2-rgb8unorm": (GL.GL_COMPRESSED_RGB8_ETC2,),
    "etc2-rgba8unorm": (GL.GL_COMPRESSED_RGBA8_ETC2_EAC,),
    "astc-4x4-unorm": (astc.GL_COMPRESSED_RGBA_ASTC_4x4_KHR,),
    "astc-8x5-unorm": (astc.GL_COMPRESSED_RGBA_ASTC_8x5_KHR,),
}
_TARGETS = {
    "2d": GL.GL_TEXTURE_2D,
    "array": GL.GL_TEXTURE_2D_ARRAY,
    "cube": GL.GL_TEXTURE_CUBE_MAP,
    "3d": GL.GL_TEXTURE_3D,
}
_SAMPLING_PARAMETERS = (
    GL.GL_TEXTURE_MAG_FILTER,
    GL.GL_TEXTURE_MIN_FILTER,
    GL.GL_TEXTURE_WRAP_S,
    GL.GL_TEXTURE_WRAP_T,
    GL.GL_TEXTURE_WRAP_R,
)

# PyOpenGL refuses a type that is not in this table, and its own lacks these two.
for _packed in (GL.GL_UNSIGNED_INT_10F_11F_11F_REV, GL.GL_UNSIGNED_INT_5_9_9_9_REV):
    images.TYPE_TO_ARRAYTYPE.setdefault(_packed, GL.GL_UNSIGNED_INT)


class GlTexture:
    def __init__(self, ctx: moderngl.Context, layout: TextureLayout) -> None:
        self._ctx, self._layout, self._target = ctx, layout, _TARGETS[layout.dimension]
        self._axes = 3 if layout.dimension in ("array", "3d") else 2
        self._name = int(GL.glGenTextures(1))
        self._bind()
        size = (layout.width, layout.height, layout.layers)[: self._axes]
        allocate = GL.glTexStorage3D if self._axes == 3 else GL.glTexStorage2D
        try:
            allocate(self._target, layout.levels, GL_FORMATS[layout.format][0], *size)
        except GL.GLError:
            self.release()
            raise

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        self._bind()
        self._set_unpack_state(box)
        if self._layout.dimension == "cube":
            for face, image in enumerate(texels, GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X + box.z):
                self._upload(face, level, box, image)
        else:
            self._upload(self._target, level, box, texels)

    def set_sampling(self, sampling: Sampling) -> None:
        self._bind()
        words = sampling.filter, sampling.min_filter, *sampling.wrap
        for parameter, word in zip(_SAMPLING_PARAMETERS, words, strict=True):
            # The specification's words are GL's own names.
            driver.tex_parameter(self._target, parameter, getattr(GL, f"GL_{word.upper().replace('-', '_')}"))

    def binding(self) -> Bound:
        return Bound(self._name)

    def release(self) -> None:
        GL.glDeleteTextures([self._name])

    def _bind(self) -> None:
        # The unit that moderngl keeps for its own work, so that nothing of the application's is unbound.
        driver.active_texture(GL.GL_TEXTURE0 + self._ctx.default_texture_unit)
        driver.bind_texture(self._target, self._name)

    def _set_unpack_state(self, box: TexelBox) -> None:
        reset_unpack_state()
        driver.pixel_store(GL.GL_UNPACK_ALIGNMENT, 1)

    def _upload(self, target: int, level: int, box: TexelBox, texels: Texels) -> None:
        place = target, level, *box[:3][: self._axes], *box[3:][: self._axes]
        internal_format, *format_and_type = GL_FORMATS[self._layout.format]
        data = np.ascontiguousarray(texels)
        if format_and_type:
            upload: Any = GL.glTexSubImage3D if self._axes == 3 else GL.glTexSubImage2D
            # Given the array, PyOpenGL would convert each byte to the type.
            upload(*place, *format_and_type, c_void_p(data.ctypes.data))
        else:
            upload = GL.glCompressedTexSubImage3D if self._axes == 3 else GL.glCompressedTexSubImage2D
            upload(*place, internal_format, data.tobytes())
