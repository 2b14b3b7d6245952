"""Amounts of memory."""

from math import prod

from backends.resources.layouts import BufferLayout, TargetLayout, TextureLayout

KIB = 1024
MIB = 1024 * KIB

Layout = TextureLayout | BufferLayout | TargetLayout


def storage_bytes(layout: Layout) -> int:
    if isinstance(layout, BufferLayout):
        return layout.size
    if isinstance(layout, TargetLayout):
        return 4 * layout.width * layout.height
    return sum(prod(layout.shape(layout.whole(level))) for level in range(layout.levels))


def aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
