"""Every default, small mip chain and refusal."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from conformance.generate.enumerated.batches import batched
from conformance.generate.texture_sources import BAD_FIELDS, bad_regions, changed, invalid_layered_sources
from refmodel.core.steps import Area, Ask, Assign, Create, Dispose, Mark, Read, SetFields, Source, Step
from refmodel.textures.source import CUBE_FACES, FILTERS, LAYERED_DIMENSIONS, MIP_FILTERS, WORDS


def scripts() -> Iterator[list[Step]]:
    valid = [
        Source(5, 3, filter=filter, min_filter=min_filter, mipmaps=mipmaps)
        for filter, min_filter, mipmaps in product(
            (None, *FILTERS), (None, *WORDS["min_filter"]), (None, False, True)
        )
        if mipmaps or min_filter not in MIP_FILTERS
    ]
    for role, space in product((None, *WORDS["role"]), (None, *WORDS["color_space"])):
        valid.append(Source(5, 3, role=role, color_space=space))
    valid += [Source(width, height, mipmaps=True) for width, height in product(range(1, 10), repeat=2)]
    yield from _one_by_one(valid)
    create, usual = Create("a", Source(2, 4, data=1), label="v"), Source(5, 3)
    # Among them the lengths of one and three channels, the mip chain, and rows aligned to 8 and 256 bytes.
    lengths = [{"data_length": length} for length in (0, 15, 45, 59, 61, 64, 72, 768)]
    for fields in (*BAD_FIELDS, *lengths, {"data_length": 72, "mipmaps": True}):
        bad = changed(usual, fields)
        # Validation may be skipped for a source that looks like the one that is held, so that comes last.
        yield [
            create,
            Assign("a", bad),
            Create("b", bad),
            Ask("a", "v"),
            Assign("a", usual),
            Assign("a", bad),
        ]
    yield [create, *(Mark("a", area) for area in bad_regions(2, 4))]
    for dimension in LAYERED_DIMENSIONS:
        yield from _layers(dimension)


def _one_by_one(sources: list[Source]) -> Iterator[list[Step]]:
    for batch in batched(sources, 15):
        yield [step for n, source in enumerate(batch) for step in (Create(f"t{n}", source), Dispose(f"t{n}"))]


def _layers(dimension: str) -> Iterator[list[Step]]:
    usual = Source(4, 4, data=1, dimension=dimension, layers=CUBE_FACES)
    sizes = [(side, side, CUBE_FACES) for side in (1, 2, 5, 8)]
    if dimension != "cube":
        sizes += product((1, 5), (2, 8), (1, 3, 16))
    yield from _one_by_one(
        [
            replace(usual, width=width, height=height, layers=layers, mipmaps=mipmaps)
            for (width, height, layers), mipmaps in product(sizes, (False, True))
        ]
    )
    yield [Create("a", replace(usual, width=16384, height=16384, data=None, mipmaps=True))]
    create = Create("a", usual, label="v")
    # The second span of layers lies behind, before, inside and around the first.
    steps: list[Step] = [create]
    for z, layers in ((5, 1), (0, 1), (2, 1), (0, CUBE_FACES)):
        first, second = Mark("a", Area(1, 0, 2, 1, 1, 3), 2), Mark("a", Area(2, 2, 1, 2, z, layers), 3)
        steps += [Read("a", label="v"), first, Ask("a", "v"), second, Ask("a", "v")]
    yield steps
    flat = Assign("a", Source(4, 4), label="w")
    yield [create, flat, Mark("a", Area(1, 1, 1, 1)), Ask("a", "w"), Assign("a", usual), Ask("a", "w")]
    yield [create, SetFields("a", {"mipmaps": True}), Mark("a"), Dispose("a")]
    yield [create, *(Mark("a", area) for area in bad_regions(4, 4, CUBE_FACES))]
    for bad in invalid_layered_sources(dimension):
        yield [create, Create("b", bad), Assign("a", bad), Ask("a", "v")]
