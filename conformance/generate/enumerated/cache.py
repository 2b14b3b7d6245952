"""Every sampler state, and every change of a resident texture."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from conformance.generate.enumerated.batches import batched
from conformance.generate.scale import GREEN, RED
from conformance.generate.texture_sources import Fields
from conformance.judge.planner import Step
from refmodel.source import FILTERS, WORDS

TRILINEAR = {"width": 5, "height": 3, "data": 1, "mipmaps": True}
OTHER_VALUES = {
    "role": "color",
    "colorSpace": "srgb",
    "mipmaps": False,
    "filter": "nearest",
    "minFilter": "nearest-mipmap-linear",
    "wrap": "repeat",
    "anisotropy": 4,
    "data": None,
}
# A column, a row, a square, and rows past WebGPU's 256 bytes.
SHAPES = ((1, 5), (5, 1), (4, 4), (70, 2))


def scripts() -> Iterator[list[Step]]:
    yield from _samplers()
    yield list(_resizes())
    yield from _field_changes()
    yield from _occasions()


def _with_other(field: str) -> Fields:
    source = TRILINEAR | {field: OTHER_VALUES[field]}
    return {key: value for key, value in source.items() if value is not None}


def _traits() -> list[Fields]:
    """Sources that each differ from the usual in one way. They are of one colour, so that mips are judged."""
    changes: list[Fields] = [{"role": "data"}, {"wrap": "mirrored-repeat"}]
    changes += [{"width": width, "height": height} for width, height in SHAPES]
    sources = [*map(_with_other, OTHER_VALUES), *(TRILINEAR | change for change in changes)]
    return [source | {"data": RED} if "data" in source else source for source in sources]


def _occasions() -> Iterator[list[Step]]:
    """Each cause of an upload may have code of its own, so each meets every trait, used or prepared."""
    named = {f"t{index}": source for index, source in enumerate(_traits())}
    created = [{"op": "create", "texture": name, "source": source} for name, source in named.items()]

    def read(operations: Iterable[str], names: Iterable[str], **members: Any) -> list[Step]:
        return [{"op": op, "texture": name, **members} for name, op in product(names, operations)]

    for operations in (["use"], ["prepare", "use"]):
        for name, source in named.items():
            yield [step for change in _life(name, source) for step in (*change, *read(operations, [name]))]
        yield [*created, *read(["use"], named), {"op": "lose"}, *read(operations, named)]
    yield [*created, *read(["use"], named), *read(["use"], named, reader=1)]


def _life(name: str, source: Fields) -> Iterator[list[Step]]:
    """Each kind of change ends on one colour, from levels that did not have it."""
    on: Step = {"texture": name}
    width, height = source["width"], source["height"]
    yield [{"op": "create", **on, "source": source}]
    if "data" in source:
        corner = {"x": width // 2, "y": height // 2, "width": (width + 1) // 2, "height": (height + 1) // 2}
        yield [{"op": "paint", **on, "region": corner, "data": GREEN}, {"op": "mark", **on}]
        yield [{"op": "mark", **on, "region": corner, "data": RED}]
        yield [{"op": "mark", **on, "data": GREEN}]
    yield [{"op": "assign", **on, "source": source | {"data": RED}}]
    for resized in (source | {"width": 2 * width, "height": 2 * height}, source):
        yield [{"op": "assign", **on, "source": resized}]


def _field_changes() -> Iterator[list[Step]]:
    """Each field goes to another value and back while it is resident, by each kind of announcement."""
    on: Step = {"texture": "a"}
    use, corner = {"op": "use", **on}, {"x": 1, "y": 1, "width": 2, "height": 1}
    for field, other in OTHER_VALUES.items():
        steps: list[Step] = [{"op": "create", **on, "source": TRILINEAR}, use]
        for each in (_with_other(field), TRILINEAR):
            steps += [{"op": "assign", **on, "source": each}, use]
        if field != "data":
            for mark, value in product(({"region": corner}, {}), (other, TRILINEAR.get(field))):
                steps += [{"op": "set", **on, "fields": {field: value}}, {"op": "mark", **on, **mark}, use]
        yield steps


def _resizes() -> Iterator[Step]:
    """Each side grows and shrinks, by itself and with the other."""
    for index, (across, down) in enumerate(product((-1, 0, 1), repeat=2)):
        name, size = f"t{index}", {"width": 6 + across, "height": 3 + down}
        yield {"op": "create", "texture": name, "source": {"width": 6, "height": 3, "data": 1}}
        yield {"op": "use", "texture": name}
        yield {"op": "assign", "texture": name, "source": size | {"data": 2}}
        yield {"op": "use", "texture": name}


def _samplers() -> Iterator[list[Step]]:
    """Every state is seen at the API. One of each filter, wrap and colour space is also sampled."""
    states = [
        {
            "filter": filter,
            "minFilter": min_filter,
            "wrap": WORDS["wrap"][index % 3],
            "colorSpace": WORDS["color_space"][index // 3 % 2],
        }
        for index, (filter, min_filter) in enumerate(product(FILTERS, WORDS["min_filter"]))
    ]
    for anisotropy in (1, 4, 1000):
        for batch in batched(states, 4):
            steps: list[Step] = []
            for name, state in zip("abcd", batch, strict=True):
                source = {
                    "width": 7,
                    "height": 5,
                    "data": 1,
                    "mipmaps": True,
                    "anisotropy": anisotropy,
                    **state,
                }
                steps += [
                    {"op": "create", "texture": name, "source": source},
                    {"op": "use", "texture": name, "sample": anisotropy == 1},
                ]
            yield steps
