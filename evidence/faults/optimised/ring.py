"""Uploads pass through one staging buffer, which is used from its start again when it is full."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from wgpu import BufferUsage

from backends.resources.formats import FORMATS
from backends.resources.layouts import BufferLayout, TexelBox, TextureLayout
from backends.resources.resource import Resource, Storage
from backends.resources.texels import Texels
from backends.webgpu.engine import WgpuBuffer, WgpuEngine, WgpuTexture
from evidence.faults.optimised.sizes import MIB, aligned

# WebGPU asks this of the rows of a copy, and it suits every offset too.
ALIGNMENT = 256


class StagingEngine(WgpuEngine):
    ring_bytes = 16 * MIB
    uploads_per_lap = 1024
    _ring: Any
    _encoder: Any

    def __init__(self, gpu: Any) -> None:
        super().__init__(gpu)
        self._forget_ring()

    def stage(self, data: NDArray[np.uint8]) -> tuple[Any, Any, int]:
        """Returns the encoder for a copy of `data`, and the buffer and the offset to copy it from."""
        if data.nbytes > self.ring_bytes:
            return self._stage_apart(data)
        if self._ring is None:
            self._ring = self._create_staging_buffer(self.ring_bytes)
        if self._head + data.nbytes > self.ring_bytes or self._uploads == self.uploads_per_lap:
            self._rewind()
        offset = self._put(data)
        self._head += aligned(data.nbytes, ALIGNMENT)
        self._uploads += 1
        return self._open_encoder(), self._ring, offset

    def lost(self) -> None:
        super().lost()
        self._forget_ring()

    def close(self) -> None:
        super().close()
        if self._ring is not None:
            self._ring.destroy()
        self._forget_ring()

    def _allocate(self, layout: Any) -> Storage:
        if isinstance(layout, TextureLayout):
            return StagedTexture(self._gpu, layout, self)
        if isinstance(layout, BufferLayout):
            return StagedBuffer(self._gpu, layout, self)
        return super()._allocate(layout)

    def _current_storage(self, resource: Resource) -> Any:
        storage = super()._current_storage(resource)
        self._submit()
        return storage

    def _put(self, data: NDArray[np.uint8]) -> int:
        self._gpu.queue.write_buffer(self._ring, self._head, data)
        return self._head

    def _rewind(self) -> None:
        # The copies that are waiting must read the ring before it is overwritten.
        self._submit()
        self._head = self._uploads = 0

    def _stage_apart(self, data: NDArray[np.uint8]) -> tuple[Any, Any, int]:
        buffer = self._create_staging_buffer(data.nbytes)
        self._gpu.queue.write_buffer(buffer, 0, data)
        self._oversized.append(buffer)
        return self._open_encoder(), buffer, 0

    def _create_staging_buffer(self, size: int) -> Any:
        return self._gpu.create_buffer(size=size, usage=BufferUsage.COPY_SRC | BufferUsage.COPY_DST)

    def _open_encoder(self) -> Any:
        if self._encoder is None:
            self._encoder = self._gpu.create_command_encoder()
        return self._encoder

    def _submit(self) -> None:
        if self._encoder is not None:
            self._gpu.queue.submit([self._encoder.finish()])
            self._encoder = None
        while self._oversized:
            self._oversized.pop().destroy()

    def _forget_ring(self) -> None:
        self._ring = self._encoder = None
        self._oversized: list[Any] = []
        self._head = self._uploads = 0


class StagedTexture(WgpuTexture):
    def __init__(self, device: Any, layout: TextureLayout, engine: StagingEngine) -> None:
        super().__init__(device, layout)
        self._engine = engine

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        format = FORMATS[self._layout.format]
        layers, rows, columns, block_bytes = texels.shape
        padded = np.zeros((layers, rows, aligned(columns * block_bytes, ALIGNMENT)), np.uint8)
        padded[..., : columns * block_bytes] = texels.reshape(layers, rows, -1)
        encoder, buffer, offset = self._engine.stage(padded)
        encoder.copy_buffer_to_texture(
            {"buffer": buffer, "offset": offset, "bytes_per_row": padded.shape[2], "rows_per_image": rows},
            {"texture": self._texture, "mip_level": level, "origin": box[:3]},
            (columns * format.block_width, rows * format.block_height, layers),
        )


class StagedBuffer(WgpuBuffer):
    def __init__(self, device: Any, layout: BufferLayout, engine: StagingEngine) -> None:
        super().__init__(device, layout)
        self._engine = engine

    def write(self, offset: int, data: NDArray[np.uint8]) -> None:
        encoder, buffer, start = self._engine.stage(data)
        encoder.copy_buffer_to_buffer(buffer, start, self._buffer, offset, data.nbytes)
