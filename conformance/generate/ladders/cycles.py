"""Cycles of large resources, and of ever new sizes."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate.ladders.climber import Climber, Definition
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Step
from refmodel.resources.buffers import element_bytes
from refmodel.resources.steps import (
    DefineBuffer,
    DefineTarget,
    DisposeResource,
    DrawResource,
    Element,
    Repeat,
)

# A heap that doubles does so in the last third of a cycle of one of these, whatever size it began with.
BUFFER_BYTES = 1_120_000, 1_600_000
TEXTURE = 544, 512
# A pool may treat what is too large for it in another way.
UNPOOLED = 1100, 1024
# Less would not fill the largest pool that is right.
LEAST_BYTES = 1 << 20
DRAW, DISPOSE = DrawResource("a"), DisposeResource("a")


def large(climber: Climber) -> Iterator[list[Step]]:
    for resource in _resources(climber, BUFFER_BYTES):
        is_texture = not isinstance(resource, DefineBuffer)
        yield [Repeat([resource, DRAW, DISPOSE], brief=is_texture)]
    yield [Repeat([replace(climber.texture(*UNPOOLED), fill="solid"), DRAW, DISPOSE], brief=True)]
    for resource in _resources(climber, BUFFER_BYTES[:1]):
        yield [resource, Repeat([climber.whole(resource), DRAW], brief=True), DISPOSE]


def ever_new_sizes(climber: Climber) -> Iterator[list[Step]]:
    for resource in _resources(climber, BUFFER_BYTES[:1]):
        yield [Repeat([resource, DRAW, DISPOSE], resizes=True)]
        if climber.offer.has("redefinition"):
            yield [resource, Repeat([resource, DRAW], brief=True, resizes=True), DISPOSE]
        if not isinstance(resource, DefineBuffer) and climber.offer.has("render-targets"):
            target, through = DefineTarget("t", resource.width, resource.height), DrawResource("a", "t")
            if climber.offer.has("redefinition"):
                yield [target, Repeat([resource, target, through, DISPOSE], brief=True, resizes=True)]
            else:
                yield [
                    Repeat(
                        [resource, target, through, DISPOSE, DisposeResource("t")], brief=True, resizes=True
                    )
                ]


def _resources(climber: Climber, sizes: tuple[int, ...]) -> Iterator[Definition]:
    """One colour is the quickest to make, and no data is looked at."""
    texture = climber.texture(*TEXTURE)
    if texture.width * texture.height * BYTES_PER_TEXEL > LEAST_BYTES:
        yield replace(texture, fill="solid")
    for role in [each for each in climber.roles if each != "uniform"][:1]:
        # Wide elements make few vertices, and a driver draws floats without converting the buffer.
        element: Element = "float32" if role == "vertex" else "uint32"
        for buffer in (climber.buffer(role, size, element=element) for size in sizes):
            if buffer.length * element_bytes(buffer.element) > LEAST_BYTES:
                yield replace(buffer, fill="solid")
