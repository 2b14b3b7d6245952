"""What an engine's mesh must draw. It is a grid of quads of one pixel, each in a colour of its own.

A quad lies in the upper or the lower half of a cell of 1×2 pixels, and an instance likewise in a cell that is
twice as high as the grid. A change moves them to the other half, so nothing in a mesh ever overlaps.
"""

import struct
from math import isqrt

from refmodel.core.steps import pattern, require
from refmodel.resources.buffers import ELEMENT_CODES
from refmodel.resources.requests import AttributeRequest, MeshRequest
from refmodel.resources.steps import ChangeMesh, DefineMesh, MeshAttribute

MAX_QUADS = 1 << 15
CORNERS = (0, 0), (0, 1), (1, 1), (1, 0)
# Counter-clockwise on the screen.
TRIANGLES = 0, 1, 2, 0, 2, 3
NOTHING = bytes(4)


class EngineMesh:
    def __init__(self, step: DefineMesh) -> None:
        self.step, self.quads = step, step.columns * step.rows
        is_legal = min(step.columns, step.rows) >= 1 and step.instances >= 0
        require(
            is_legal and self.quads * max(step.instances, 1) <= MAX_QUADS, f"it has 1 to {MAX_QUADS} quads"
        )
        self.highest_index = len(CORNERS) * self.quads - 1
        require(step.indices == "uint32" or self.highest_index < 0xFFFF, "it needs 32-bit indices")
        self._colors = _colors(step.data, self.quads)
        self._toggled: dict[MeshAttribute, set[int]] = {
            "positions": set(),
            "indices": set(),
            "offsets": set(),
        }
        """The quads that are lowered, those that are hidden, and the instances that are lowered."""
        self._across = isqrt(max(step.instances - 1, 0)) + 1
        self.width, self.height = step.columns * self._across, 2 * step.rows
        if step.instances:
            self.height *= 2 * -(-step.instances // self._across)

    def request(self, *, redefines: bool) -> MeshRequest:
        step, quads = self.step, range(self.quads)
        return MeshRequest(
            step.name,
            redefines,
            self._data("positions", quads),
            self._data("colors", quads),
            f"{step.colors.title()}Array",
            self._data("indices", quads),
            f"{step.indices.title()}Array",
            self._data("offsets", range(step.instances)) or None,
        )

    def change(self, step: ChangeMesh) -> AttributeRequest:
        items = range(step.first, step.first + step.count)
        count = self.step.instances if step.of == "offsets" else self.quads
        require(0 <= items.start < items.stop <= count, "the range must be inside the mesh")
        if step.of == "colors":
            self._colors[items.start : items.stop] = _colors(step.data, step.count)
        else:
            self._toggled[step.of] ^= set(items)
        each = len(self._numbers(step.of, step.first))
        return AttributeRequest(
            step.name, step.of, each * step.first, each * step.count, self._data(step.of, items)
        )

    def rows(self) -> list[bytes]:
        """RGBA8, which is transparent where it draws nothing."""
        pixels = [[NOTHING] * self.width for _ in range(self.height)]
        drawn = [quad for quad in range(self.quads) if quad not in self._toggled["indices"]]
        for left, top in map(self._offset, range(self.step.instances or 1)):
            for quad in drawn:
                x, y = self._place(quad)
                pixels[top + y][left + x] = self._colors[quad]
        return [b"".join(row) for row in pixels]

    def _place(self, quad: int) -> tuple[int, int]:
        row, column = divmod(quad, self.step.columns)
        return column, 2 * row + (quad in self._toggled["positions"])

    def _offset(self, instance: int) -> tuple[int, int]:
        row, column = divmod(instance, self._across)
        return column * self.step.columns, 2 * self.step.rows * (
            2 * row + (instance in self._toggled["offsets"])
        )

    def _numbers(self, attribute: MeshAttribute, item: int) -> list[float]:
        if attribute == "offsets":
            return [*self._offset(item), 0]
        if attribute == "positions":
            x, y = self._place(item)
            return [number for right, down in CORNERS for number in (x + right, y + down, 0)]
        if attribute == "indices":
            # Triangles with no area hide it.
            corners = [0] * len(TRIANGLES) if item in self._toggled["indices"] else TRIANGLES
            return [len(CORNERS) * item + corner for corner in corners]
        if self.step.colors == "uint8":
            return [*self._colors[item]] * len(CORNERS)
        return [channel / 255 for channel in self._colors[item][:3]] * len(CORNERS)

    def _data(self, attribute: MeshAttribute, items: range) -> bytes:
        element = {"colors": self.step.colors, "indices": self.step.indices}.get(attribute, "float32")
        numbers = [number for item in items for number in self._numbers(attribute, item)]
        return struct.pack(f"<{len(numbers)}{ELEMENT_CODES[element]}", *numbers)


def _colors(seed: int, count: int) -> list[bytes]:
    noise = pattern(seed, 3 * count)
    return [noise[start : start + 3] + b"\xff" for start in range(0, len(noise), 3)]
