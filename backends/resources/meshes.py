"""A mesh on the host, and what a painter gets for each sprite of a frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from backends.resources.buffers import BufferResource
from conformance.adapter import Bound, BufferChange, EngineBuffer
from conformance.kit import EngineMesh, MeshChange, Sprite


class MeshResource:
    """Each of its arrays is a buffer. One with no instances has a single one, at the origin."""

    def __init__(self, description: EngineMesh) -> None:
        offsets = np.zeros(3, np.float32) if description.offsets is None else description.offsets
        self.buffers = {
            "positions": BufferResource(EngineBuffer("vertex", description.positions)),
            "colors": BufferResource(EngineBuffer("vertex", description.colors)),
            "offsets": BufferResource(EngineBuffer("vertex", offsets)),
            "indices": BufferResource(EngineBuffer("index", description.indices)),
        }
        self.has_byte_colors, self.index_bytes = description.color_size == 4, description.indices.itemsize
        self.indices, self.instances = len(description.indices), len(offsets) // 3

    def update(self, change: MeshChange) -> None:
        size = change.whole.itemsize
        span = change.offset, change.length, change.offset * size, change.length * size
        self.buffers[change.attribute].announce(BufferChange(*span, "elements"))


class Drawn(NamedTuple):
    sprite: Sprite
    bound: Sequence[Bound]
    """Its texture, or the buffers of its mesh."""
    is_premultiplied: bool = False


def placing(sprite: Sprite, width: int, height: int, *, is_flipped: bool = False) -> list[float]:
    """The scale and the offset from its pixels to clip space, and then its size and its tiles."""
    across, down = 2 / width, (2 if is_flipped else -2) / height
    top = -1 if is_flipped else 1
    return [
        across,
        down,
        sprite.x * across - 1,
        sprite.y * down + top,
        sprite.width,
        sprite.height,
        sprite.tiles,
        0,
    ]
