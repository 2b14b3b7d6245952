"""Resources of a given size, and changes to them, within what a binding offers."""

from dataclasses import dataclass, replace
from math import isqrt
from typing import get_args

from conformance.generate.choices import Choices
from conformance.judge.offers import Offer
from refmodel.core.encodings import ENCODINGS
from refmodel.resources.buffers import ELEMENTS, MAX_UNIFORM_BYTES, element_bytes
from refmodel.resources.steps import (
    RGBA8,
    DefineBuffer,
    DefineTexture,
    Dimension,
    Element,
    Role,
    Unit,
    Update,
    UpdateArea,
    Write,
)
from refmodel.resources.textures import CUBE_FACES, IMAGE_SOURCES

Definition = DefineTexture | DefineBuffer
Change = Update | Write


@dataclass
class Climber:
    choices: Choices
    offer: Offer
    is_brief: bool
    """Whether one episode for the top of a ladder will do, since no data is looked at."""

    @property
    def roles(self) -> list[Role]:
        return [role for role in get_args(Role) if self.offer.has(f"{role}-buffers")]

    @property
    def layered_dimensions(self) -> list[Dimension]:
        return [each for each in get_args(Dimension) if each != "2d" and self.offer.has(each)]

    def seed(self) -> int:
        return self.choices.number(2, 999)

    def texture(
        self,
        width: int,
        height: int,
        layers: int = 1,
        dimension: Dimension = "2d",
        format: str = RGBA8,
        name: str = "a",
    ) -> DefineTexture:
        """As large as that, or as near to it as the limits and the format's blocks allow."""
        up_to, block = self.offer.up_to, ENCODINGS[format].block
        width, height, layers = up_to("side", width), up_to("side", height), up_to("layers", layers) or 1
        if dimension == "cube":
            layers = 1
            width = height = isqrt(up_to("texels", CUBE_FACES * width * width) // CUBE_FACES)
        elif up_to("texels", width * height * layers) < width * height * layers:
            room = up_to("texels", width * height * layers) // layers
            width = min(width, max(isqrt(room), room // max(height, 1))) or 1
            height = room // width
        width, height = (
            max(width // block.width, 1) * block.width,
            max(height // block.height, 1) * block.height,
        )
        return DefineTexture(
            name, width, height, layers, dimension, format, data=self.seed(), in_place=self.choices.chance(50)
        )

    def buffer(self, role: Role, size: int, name: str = "a", element: Element | None = None) -> DefineBuffer:
        """Of that many bytes, or as near to it as the limits and the role allow."""
        element, size = element or self.choices.pick(ELEMENTS[role]), self.offer.up_to("buffer-bytes", size)
        length = max(size // element_bytes(element), 1)
        if role == "uniform":
            length = 4 * max(min(size, MAX_UNIFORM_BYTES) // 16, 1)
        return DefineBuffer(name, role, element, length, self.seed(), in_place=self.choices.chance(50))

    def small(self, name: str) -> Definition:
        """Of any type that the binding has."""
        choices = self.choices
        if self.roles and choices.chance(35):
            return self.buffer(choices.pick(self.roles), choices.number(16, 96), name)
        return self.texture(choices.number(1, 6), choices.number(1, 4), name=name)

    def whole(self, resource: Definition) -> Change:
        if isinstance(resource, DefineBuffer):
            return self.write(resource, 0, resource.length)
        return Update(resource.name, data=self.seed())

    def part(self, resource: Definition, start: float, end: float) -> Change:
        """Between these shares of each side, and at least one cell. It is all, if no part can be updated."""
        if isinstance(resource, DefineBuffer):
            return self.write(resource, *_span(resource.length, 1, start, end))
        if resource.source in IMAGE_SOURCES or resource.flip_y:
            return self.whole(resource)
        block = ENCODINGS[resource.format].block
        x, width = _span(resource.width, block.width, start, end)
        y, height = _span(resource.height, block.height, start, end)
        layers = _span(CUBE_FACES if resource.dimension == "cube" else resource.layers, 1, start, end)
        return Update(resource.name, UpdateArea(x, y, width, height, *layers), data=self.seed())

    def some_part(self, resource: Definition) -> Change:
        start = self.choices.below(100)
        return self.part(resource, start / 100, self.choices.number(start, 100) / 100)

    def write(self, buffer: DefineBuffer, offset: int, length: int) -> Write:
        unit: Unit = "bytes" if self.choices.chance(50) else "elements"
        return Write(buffer.name, offset, length, unit, self.seed())

    def in_both_styles(self, resource: Definition) -> list[Definition]:
        return [replace(resource, in_place=each) for each in (False, True)]


def _span(side: int, unit: int, start: float, end: float) -> tuple[int, int]:
    cells = side // unit
    first = min(int(start * cells), cells - 1)
    return first * unit, max(int(end * cells) - first, 1) * unit
