"""A copy of what a buffer or texture level holds, as far as uploads have told us."""

import numpy as np

from conformance.observe.python.events import Rows
from conformance.observe.python.resources import BlockBox, Grid

UNKNOWN = -1
"""What a write returns when the destination's earlier content was not all known."""


class Shadow:
    __slots__ = (
        "__weakref__",
        "_blocks",
        "_bytes",
        "_flags",
        "_is_all_known",
        "_known",
        "_view",
        "grid",
        "last_frame",
    )

    def __init__(self, grid: Grid) -> None:
        shape = grid.depth, grid.height, grid.width
        self.grid = grid
        self.last_frame = 0
        # Buffers use the bytearrays, whose methods cost far less for a small write than the arrays over them.
        self._bytes = bytearray(grid.width * grid.height * grid.depth * grid.unit)
        self._flags = bytearray(grid.width * grid.height * grid.depth)
        self._is_all_known = False
        self._view = memoryview(self._bytes)
        self._blocks = np.frombuffer(self._bytes, np.uint8).reshape(*shape, grid.unit)
        self._known = np.frombuffer(self._flags, np.bool_).reshape(shape)

    def write(self, offset: int, data: memoryview, *, measure: bool) -> int:
        """The span from the first changed byte to the last, or UNKNOWN. Unmeasured, a change spans it all."""
        changed = len(data)
        end = offset + changed
        if not self._is_all_known and self._flags.find(0, offset, end) >= 0:
            self._flags[offset:end] = b"\1" * changed
            self._is_all_known = changed == len(self._flags)
            changed = UNKNOWN
        elif self._bytes.startswith(data, offset):
            return 0
        elif measure:
            differs = (self._blocks[0, 0, offset:end, 0] != np.frombuffer(data, np.uint8)).tobytes()
            changed = differs.rfind(1) - differs.find(1) + 1
        self._view[offset:end] = data
        return changed

    def write_box(self, box: BlockBox, rows: Rows) -> int:
        """The bytes in the bounding box of what changed, or UNKNOWN."""
        held, known, unit = self._blocks[_slices(box)], self._known[_slices(box)], self.grid.unit
        strides = rows.image_stride, rows.row_stride, unit, 1
        given = np.ndarray(held.shape, np.uint8, rows.data, rows.start, strides)
        changed = UNKNOWN
        if known.all():
            differs = (held != given).reshape(box.depth, box.height, -1)
            columns = np.flatnonzero(differs.any(axis=(0, 1))) // unit
            if len(columns) == 0:
                return 0
            layers, lines = differs.any(axis=2).nonzero()
            changed = unit * int(np.prod([np.ptp(axis) + 1 for axis in (layers, lines, columns)]))
        held[...] = given
        known[...] = True
        return changed

    def read(self, box: BlockBox) -> bytes | None:
        """None unless all of it is known."""
        return self._blocks[_slices(box)].tobytes() if self._known[_slices(box)].all() else None

    def view(self, start: int, size: int) -> memoryview:
        """Of a buffer, known or not."""
        return self._view[start : start + size]

    def forget(self, box: BlockBox) -> None:
        self._known[_slices(box)] = self._is_all_known = False


def _slices(box: BlockBox) -> tuple[slice, slice, slice]:
    x, y, z, width, height, depth = box
    return slice(z, z + depth), slice(y, y + height), slice(x, x + width)
