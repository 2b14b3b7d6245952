"""What an engine's buffer must hold, byte by byte."""

import struct

from refmodel.core.rows import Data, data_of, rows_of
from refmodel.core.steps import pattern, require
from refmodel.resources.requests import BufferRequest, WriteRequest
from refmodel.resources.steps import VERTICES, DefineBuffer, Element, Role, Write

ELEMENT_CODES = {
    "float32": "f",
    "uint8": "B",
    "int8": "b",
    "uint16": "H",
    "int16": "h",
    "uint32": "I",
    "int32": "i",
}
ELEMENTS: dict[Role, tuple[Element, ...]] = {
    "vertex": ("float32", "uint8", "int8", "uint16", "int16", "uint32", "int32"),
    "index": ("uint16", "uint32"),
    "uniform": ("float32", "uint32", "int32"),
    "storage": ("float32", "uint32", "int32"),
}
# That of a uniform buffer is the least that WebGL2 guarantees.
MAX_BYTES, MAX_UNIFORM_BYTES = 8 << 20, 16 << 10
MAX_VERTICES = 1 << 24
# Longer data is two rows in a random order, so it has no period by which it could slip unseen.
MOST_ELEMENTS_OF_NOISE, ROW_BYTES = 4096, 4084


def element_bytes(element: Element) -> int:
    return struct.calcsize(ELEMENT_CODES[element])


class EngineBuffer:
    def __init__(self, step: DefineBuffer) -> None:
        require(step.element in ELEMENTS[step.role], f"a {step.role} buffer has no {step.element} elements")
        self.step, self.code, self.unit = step, ELEMENT_CODES[step.element], element_bytes(step.element)
        most = MAX_UNIFORM_BYTES if step.role == "uniform" else MAX_BYTES
        require(1 <= step.length * self.unit <= most, f"a {step.role} buffer has 1 to {most} bytes")
        require(step.role != "uniform" or step.length % 4 == 0, "uniform data is a multiple of 16 bytes")
        if step.vertices != VERTICES:
            is_wide = (step.role, step.element) == ("index", "uint32")
            require(is_wide and 1 <= step.vertices <= MAX_VERTICES, "only 32-bit indices name their vertices")
        self.content = self._elements(step)

    def request(self, *, redefines: bool) -> BufferRequest:
        step, array = self.step, f"{self.step.element.title()}Array"
        return BufferRequest(
            step.name, redefines, step.role, array, _data(self.content), step.source, step.in_place
        )

    def write(self, step: Write) -> WriteRequest:
        is_inside = 0 <= step.offset < step.offset + step.length <= self.step.length
        require(is_inside, "the range must be inside the buffer")
        data, start = self._elements(step), step.offset * self.unit
        self.content[start : start + len(data)] = data
        return WriteRequest(step.name, step.offset, step.length, step.unit, _data(data))

    def _elements(self, step: DefineBuffer | Write) -> bytearray:
        if step.fill != "noise":
            element = bytes(self.unit) if step.fill == "zeros" else self._noise(step.data, 1)
            elements = bytearray(element) * step.length
        elif step.length <= MOST_ELEMENTS_OF_NOISE:
            elements = bytearray(self._noise(step.data, step.length))
        else:
            elements = self._rows_of_noise(step.data, step.length * self.unit)
        if step.spot is not None:
            # The lowest bit, so that an index stays in range and a float stays a number.
            elements[step.spot % step.length * self.unit] ^= 1
        return elements

    def _rows_of_noise(self, seed: int, size: int) -> bytearray:
        noise = self._noise(seed, 2 * ROW_BYTES // self.unit)
        rows = noise[:ROW_BYTES], noise[ROW_BYTES:]
        # It begins with both, so that it has the highest index, which ends the second.
        order = [0, 1, *(each % 2 for each in pattern(seed, size // ROW_BYTES))]
        return bytearray(b"".join(rows[each] for each in order)[:size])

    def _noise(self, seed: int, count: int) -> bytes:
        layout, vertices = f"<{count}{self.code}", self.step.vertices
        if vertices != VERTICES:
            words = struct.unpack(layout, pattern(seed, 4 * count))
            return struct.pack(layout, *(each % vertices for each in words[1:]), vertices - 1)
        if self.step.role == "index":
            return struct.pack(layout, *(each % VERTICES for each in pattern(seed, count)))
        if self.code == "f":
            return struct.pack(layout, *((each - 64) / 7 for each in pattern(seed, count)))
        return pattern(seed, count * self.unit)


def _data(elements: bytearray) -> Data:
    return data_of(rows_of(bytes(elements), ROW_BYTES))
