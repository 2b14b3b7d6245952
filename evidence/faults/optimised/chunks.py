"""A large upload is sent in pieces, so that the driver never copies much at once."""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from backends.gl.engine import GlBuffer
from backends.gl.engine_textures import GlTexture
from backends.resources.formats import FORMATS
from backends.resources.layouts import TexelBox
from backends.resources.texels import Texels
from evidence.faults.optimised.sizes import MIB


def runs(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


class ChunkedTexture(GlTexture):
    band_bytes = MIB
    most_columns = 4096
    most_layers = 64

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        layers, rows, columns, block_bytes = texels.shape
        bands = self._bands(rows, max(1, self.band_bytes // (columns * block_bytes)))
        for piece in product(runs(layers, self.most_layers), bands, runs(columns, self.most_columns)):
            super().write(level, self._place(box, *piece), texels[piece])

    def _bands(self, rows: int, rows_per_band: int) -> list[slice]:
        return runs(rows, rows_per_band)

    def _place(self, box: TexelBox, layers: slice, rows: slice, columns: slice) -> TexelBox:
        """Rows and columns are of blocks, and a level may end inside its last block."""
        format = FORMATS[self._layout.format]
        x, y = columns.start * format.block_width, rows.start * format.block_height
        width = min(columns.stop * format.block_width, box.width) - x
        height = min(rows.stop * format.block_height, box.height) - y
        return TexelBox(box.x + x, box.y + y, box.z + layers.start, width, height, layers.stop - layers.start)


class ChunkedBuffer(GlBuffer):
    chunk_bytes = MIB

    def write(self, offset: int, data: NDArray[np.uint8]) -> None:
        for chunk in self._chunks(data.nbytes):
            super().write(self._place(offset, chunk), data[chunk])

    def _chunks(self, size: int) -> list[slice]:
        return runs(size, self.chunk_bytes)

    def _place(self, offset: int, chunk: slice) -> int:
        return offset + int(chunk.start)
