"""Every default, small mip chain and refusal."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from conformance.generate import texture_sources
from conformance.generate.enumerated.batches import batched
from conformance.judge.planner import Step
from refmodel.source import FILTERS, MIP_FILTERS, WORDS


def scripts() -> Iterator[list[Step]]:
    def sized(**fields: Any) -> dict[str, Any]:
        return {"width": 5, "height": 3} | {key: value for key, value in fields.items() if value is not None}

    valid = [
        sized(filter=filter, minFilter=min_filter, mipmaps=mipmaps)
        for filter, min_filter, mipmaps in product(
            (None, *FILTERS), (None, *WORDS["min_filter"]), (None, False, True)
        )
        if mipmaps or min_filter not in MIP_FILTERS
    ]
    valid += [
        sized(role=role, colorSpace=space)
        for role, space in product((None, *WORDS["role"]), (None, *WORDS["color_space"]))
    ]
    valid += [
        sized(width=width, height=height, mipmaps=True) for width, height in product(range(1, 10), repeat=2)
    ]
    for batch in batched(valid, 15):
        yield [
            step
            for index, source in enumerate(batch)
            for step in (
                {"op": "create", "texture": f"t{index}", "source": source},
                {"op": "dispose", "texture": f"t{index}"},
            )
        ]
    create = {"op": "create", "texture": "a", "source": {"width": 2, "height": 4, "data": 1}, "as": "v"}
    # Among them the lengths of one and three channels, the mip chain, and rows aligned to 8 and 256 bytes.
    lengths = [{"dataLength": length} for length in (0, 15, 45, 59, 61, 64, 72, 768)]
    for fields in (*texture_sources.BAD_FIELDS, *lengths, {"dataLength": 72, "mipmaps": True}):
        refusals = [
            {"op": op, "texture": name, "source": sized() | fields}
            for op, name in (("assign", "a"), ("create", "b"))
        ]
        # Validation may be skipped for a source that looks like the one that is held.
        alike = [{"op": "assign", "texture": "a", "source": sized()}, refusals[0]]
        yield [create, *refusals, {"op": "ask", "texture": "a", "since": "v"}, *alike]
    yield [
        create,
        *({"op": "mark", "texture": "a", "region": bad} for bad in texture_sources.bad_regions(2, 4)),
    ]
