"""Faults in how the Python engines lay texels out for the driver: rows, layers, formats and unpack state."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from OpenGL import GL

from backends.gl import ModernglEngine, driver
from backends.gl.engine_textures import GL_FORMATS, GlTexture, s3tc
from backends.resources.formats import FORMATS
from backends.webgpu.engine import WgpuTexture
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)


def with_room(texels, layout):
    """A wrong stride reads past the data. The zeros that it finds here keep the process alive."""
    return texels if FORMATS[layout.format].is_compressed else np.pad(texels.ravel(), (0, 1 << 16))


def aligned_by(choose):
    class Misaligned(GlTexture):
        def _upload(self, target, level, box, texels):
            driver.pixel_store(GL.GL_UNPACK_ALIGNMENT, choose(self._layout, box))
            super()._upload(target, level, box, with_room(texels, self._layout))

    return Misaligned


def stored_as(format, *enums):
    return Replacement(GL_FORMATS, GL_FORMATS | {format: enums})


@catalogue.fault("CONT-1", "The two Y faces of a cube map change places", "moderngl")
class _(GlTexture):
    def _upload(self, target, level, box, texels):
        up, down = GL.GL_TEXTURE_CUBE_MAP_POSITIVE_Y, GL.GL_TEXTURE_CUBE_MAP_NEGATIVE_Y
        super()._upload({up: down, down: up}.get(target, target), level, box, texels)


@catalogue.fault("CONT-1", "A 3D texture's depth is cut to its height", "wgpu")
class _(WgpuTexture):
    def write(self, level, box, texels):
        super().write(level, box, texels[: self._layout.height] if self._layout.dimension == "3d" else texels)


catalogue.fault("CONT-2", "Rows of RGB8 are taken as aligned to 4", "moderngl", report="vispy/vispy#257")(
    aligned_by(lambda layout, box: 4 if (layout.format, layout.dimension) == ("rgb8unorm", "2d") else 1)
)
catalogue.fault(
    "CONT-2",
    "A 3D texture's alignment comes from its size in texels, not a row's bytes",
    "moderngl",
    report="vispy/vispy#1758",
)(aligned_by(lambda layout, box: int(np.gcd(box.width * box.height, 8)) if layout.dimension == "3d" else 1))
catalogue.fault(
    "CONT-2",
    "An array texture is unpacked with an alignment of 4",
    "moderngl",
    report="mrdoob/three.js#21627",
)(aligned_by(lambda layout, box: 4 if layout.dimension == "array" else 1))
catalogue.fault("CONT-2", "The alignment of half floats is taken for that of floats", "moderngl")(
    aligned_by(lambda layout, box: 4 if layout.format.endswith("16float") else 1)
)
catalogue.fault("CONT-2", "rg32float is stored at half precision", "moderngl")(
    stored_as("rg32float", GL.GL_RG16F, GL.GL_RG, GL.GL_FLOAT)
)
catalogue.fault("CONT-2", "BC1 is stored without its alpha", "moderngl")(
    stored_as("bc1-rgba-unorm", s3tc.GL_COMPRESSED_RGB_S3TC_DXT1_EXT)
)


@catalogue.fault("CONT-2", "An sRGB cube map is stored as linear", "wgpu")
class _(WgpuTexture):
    def __init__(self, device, layout):
        linear = replace(layout, format=layout.format.removesuffix("-srgb"))
        super().__init__(device, linear if layout.dimension == "cube" else layout)


@catalogue.fault("CONT-2", "32-bit unsigned texels pass through a float", "wgpu")
class _(WgpuTexture):
    def write(self, level, box, texels):
        if self._layout.format == "r32uint":
            rounded = np.ascontiguousarray(texels).view(np.uint32).astype(np.float32)
            texels = rounded.astype(np.uint64).astype(np.uint32).view(np.uint8)
        super().write(level, box, texels)


@catalogue.fault("CONT-3", "An update of one layer goes to layer 0", "wgpu", report="playcanvas/engine#7939")
class _(WgpuTexture):
    def write(self, level, box, texels):
        is_one_layer = self._layout.dimension == "array" and box.layers == 1
        super().write(level, box._replace(z=0) if is_one_layer else box, texels)


@catalogue.fault("CONT-3", "An update of some faces starts at +X", "moderngl")
class _(GlTexture):
    def write(self, level, box, texels):
        super().write(level, box._replace(z=0) if self._layout.dimension == "cube" else box, texels)


@catalogue.fault("CONT-3", "A compressed region's row is rounded down to a multiple of 8", "wgpu")
class _(WgpuTexture):
    def write(self, level, box, texels):
        is_compressed = FORMATS[self._layout.format].block_height == 4
        super().write(level, box._replace(y=box.y // 8 * 8) if is_compressed else box, texels)


@catalogue.fault("CONT-6", "Levels that are smaller than a block are not uploaded", "wgpu")
class _(WgpuTexture):
    def write(self, level, box, texels):
        if self._layout.whole(level).width >= FORMATS[self._layout.format].block_width:
            super().write(level, box, texels)


class StartsWithoutRowLength(ModernglEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        driver.pixel_store(GL.GL_UNPACK_ROW_LENGTH, 0)


class LeavesRowLength(GlTexture):
    def _set_unpack_state(self, box):
        driver.pixel_store(GL.GL_UNPACK_ALIGNMENT, 1)

    def _upload(self, target, level, box, texels):
        if box != self._layout.whole(level):
            driver.pixel_store(GL.GL_UNPACK_ROW_LENGTH, box.width)
        super()._upload(target, level, box, with_room(texels, self._layout))


catalogue.fault("CONT-11", "A region's row length is left set", "moderngl")(
    StartsWithoutRowLength, LeavesRowLength
)


@catalogue.fault("CONT-13", "A write to several layers gives no rows_per_image", "wgpu")
class _(WgpuTexture):
    def write(self, level, box, texels):
        write = self._device.queue.write_texture

        def without_rows(destination, data, layout, size):
            write(destination, data, {"bytes_per_row": layout["bytes_per_row"]}, size)

        with patch.object(self._device.queue, "write_texture", without_rows):
            super().write(level, box, texels)
