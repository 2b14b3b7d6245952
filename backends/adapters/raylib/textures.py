"""raylib's textures and render textures, which are C structures."""

from typing import Any

import numpy as np
import raylib as rl
from raylib import ffi

from conformance.adapter import Bound
from conformance.kit import CopyRegion, EngineTarget, EngineTexture, Sampling, TextureChange

Struct = Any

FORMATS = {
    "r8unorm": rl.PIXELFORMAT_UNCOMPRESSED_GRAYSCALE,
    "rgb8unorm": rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8,
    "rgba8unorm": rl.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8,
    "rgb565unorm": rl.PIXELFORMAT_UNCOMPRESSED_R5G6B5,
    "rgba4unorm": rl.PIXELFORMAT_UNCOMPRESSED_R4G4B4A4,
    "r16float": rl.PIXELFORMAT_UNCOMPRESSED_R16,
    "rgba16float": rl.PIXELFORMAT_UNCOMPRESSED_R16G16B16A16,
    "r32float": rl.PIXELFORMAT_UNCOMPRESSED_R32,
    "rgb32float": rl.PIXELFORMAT_UNCOMPRESSED_R32G32B32,
    "rgba32float": rl.PIXELFORMAT_UNCOMPRESSED_R32G32B32A32,
    "bc1-rgba-unorm": rl.PIXELFORMAT_COMPRESSED_DXT1_RGBA,
    "bc3-rgba-unorm": rl.PIXELFORMAT_COMPRESSED_DXT5_RGBA,
    "etc2-rgb8unorm": rl.PIXELFORMAT_COMPRESSED_ETC2_RGB,
    "etc2-rgba8unorm": rl.PIXELFORMAT_COMPRESSED_ETC2_EAC_RGBA,
    "astc-4x4-unorm": rl.PIXELFORMAT_COMPRESSED_ASTC_4x4_RGBA,
}
FILTERS = {
    "nearest": rl.RL_TEXTURE_FILTER_NEAREST,
    "linear": rl.RL_TEXTURE_FILTER_LINEAR,
    "nearest-mipmap-nearest": rl.RL_TEXTURE_FILTER_MIP_NEAREST,
    "nearest-mipmap-linear": rl.RL_TEXTURE_FILTER_NEAREST_MIP_LINEAR,
    "linear-mipmap-nearest": rl.RL_TEXTURE_FILTER_LINEAR_MIP_NEAREST,
    "linear-mipmap-linear": rl.RL_TEXTURE_FILTER_MIP_LINEAR,
}
WRAPS = {
    "clamp-to-edge": rl.RL_TEXTURE_WRAP_CLAMP,
    "repeat": rl.RL_TEXTURE_WRAP_REPEAT,
    "mirrored-repeat": rl.RL_TEXTURE_WRAP_MIRROR_REPEAT,
}
# `rlBlitFramebuffer` takes GL's mask, and rlgl has no name for it.
COLOR_BUFFER_BIT = 0x4000


class Textures:
    def create(self, texture: EngineTexture) -> Struct:
        levels = texture.level_count if texture.mipmaps == "supplied" else 1
        # An image has its levels one after another.
        pixels = ffi.from_buffer(np.concatenate(texture.data)) if texture.data else ffi.NULL
        native = rl.LoadTextureFromImage(
            (pixels, texture.width, texture.height, levels, FORMATS[texture.format])
        )
        if not rl.IsTextureValid(native):
            raise ValueError("raylib did not load the texture")
        _generate_mips(native, texture)
        self.set_sampling(native, texture.sampling, texture)
        return native

    def announce(self, native: Struct, change: TextureChange, texture: EngineTexture) -> Struct:
        # raylib updates neither a lower level nor compressed blocks.
        if change.level or native.format >= rl.PIXELFORMAT_COMPRESSED_DXT1_RGB:
            rl.UnloadTexture(native)
            return self.create(texture)
        if change.is_whole:
            rl.UpdateTexture(native, ffi.from_buffer(change.whole))
        else:
            x, y, width, height = region = change.x, change.y, change.width, change.height
            texels = texture.levels[0].texels[0, y : y + height, x : x + width].copy()
            rl.UpdateTextureRec(native, region, ffi.from_buffer(texels))
        _generate_mips(native, texture)
        return native

    def set_sampling(self, native: Struct, sampling: Sampling, texture: EngineTexture) -> None:
        """`SetTextureFilter` and `SetTextureWrap` make these calls, but only in a few combinations."""
        rl.rlTextureParameters(native.id, rl.RL_TEXTURE_MAG_FILTER, FILTERS[sampling.filter])
        rl.rlTextureParameters(native.id, rl.RL_TEXTURE_MIN_FILTER, FILTERS[sampling.min_filter])
        rl.rlTextureParameters(native.id, rl.RL_TEXTURE_WRAP_S, WRAPS[sampling.wrap[0]])
        rl.rlTextureParameters(native.id, rl.RL_TEXTURE_WRAP_T, WRAPS[sampling.wrap[1]])

    def draw(self, native: Struct, texture: EngineTexture) -> Bound:
        return _draw(native)

    def read(self, native: Struct, texture: EngineTexture) -> bytes:
        return _read(native)

    def dispose(self, native: Struct, texture: EngineTexture) -> None:
        rl.UnloadTexture(native)


class Targets:
    def create(self, target: EngineTarget) -> Struct:
        """A render texture always has a depth buffer."""
        if target.format == "rgba8unorm":
            return rl.LoadRenderTexture(target.width, target.height)
        return rl.LoadRenderTextureEx(target.width, target.height, FORMATS[target.format])

    def fill(self, native: Struct, texture: Struct, target: EngineTarget) -> None:
        rl.BeginTextureMode(native)
        copy_upside_down(texture, 0, 0)
        rl.EndTextureMode()

    def draw(self, native: Struct, target: EngineTarget) -> Bound:
        return _draw(native.texture)

    def copy(self, native: Struct, source: Struct, region: CopyRegion, target: EngineTarget) -> None:
        whole = 0, 0, region.width, region.height
        rl.rlBindFramebuffer(rl.RL_READ_FRAMEBUFFER, source.id)
        rl.rlBindFramebuffer(rl.RL_DRAW_FRAMEBUFFER, native.id)
        rl.rlBlitFramebuffer(*whole, *whole, COLOR_BUFFER_BIT)
        rl.rlDisableFramebuffer()

    def read(self, native: Struct, target: EngineTarget) -> bytes:
        return _read(native.texture)

    def dispose(self, native: Struct, target: EngineTarget) -> None:
        rl.UnloadRenderTexture(native)


def copy_upside_down(texture: Struct, x: int, y: int) -> None:
    """Without blending. The first row of a render texture is its bottom."""
    rl.rlSetBlendFactors(rl.RL_ONE, rl.RL_ZERO, rl.RL_FUNC_ADD)
    rl.BeginBlendMode(rl.BLEND_CUSTOM)
    rl.DrawTextureRec(texture, (0, 0, texture.width, -texture.height), (x, y), rl.WHITE)
    rl.EndBlendMode()


def _generate_mips(native: Struct, texture: EngineTexture) -> None:
    if texture.mipmaps == "generated":
        rl.GenTextureMipmaps(ffi.addressof(native))


def _read(texture: Struct) -> bytes:
    image = rl.LoadImageFromTexture(texture)
    texels = bytes(ffi.buffer(image.data, rl.GetPixelDataSize(image.width, image.height, image.format)))
    rl.UnloadImage(image)
    return texels


def _draw(texture: Struct) -> Bound:
    rl.BeginDrawing()
    rl.DrawTexture(texture, 0, 0, rl.WHITE)
    rl.EndDrawing()
    # A draw from compiled code is not heard.
    return Bound(texture=texture.id)
