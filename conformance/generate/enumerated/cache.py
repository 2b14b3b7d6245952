"""Every sampler state, and every change of a resident texture."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from conformance.checks.planner import Step
from conformance.generate.enumerated.batches import batched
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


def scripts() -> Iterator[list[Step]]:
    yield from _samplers()
    yield list(_resizes())
    yield from _field_changes()
    yield from _fields_on_each_occasion()


def _with_other(field: str) -> dict[str, Any]:
    source = TRILINEAR | {field: OTHER_VALUES[field]}
    return {key: value for key, value in source.items() if value is not None}


def _fields_on_each_occasion() -> Iterator[list[Step]]:
    """Each cause of an upload may have code of its own, which forgets a field that is seldom set."""
    by_name = {field: _with_other(field) for field in OTHER_VALUES}

    def each(operation: str, **members: Any) -> list[Step]:
        return [{"op": operation, "texture": name, **members} for name in by_name]

    def with_sources(operation: str, **changes: Any) -> list[Step]:
        return [{"op": operation, "texture": name, "source": own | changes} for name, own in by_name.items()]

    created, used = with_sources("create"), each("use")
    yield [*created, *each("prepare"), *used]
    for occasion in ([{"op": "lose"}], with_sources("assign", width=6), each("use", reader=1)):
        yield [*created, *used, *occasion, *used]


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
