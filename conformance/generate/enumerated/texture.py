"""Every default, small mip chain and refusal."""

from collections.abc import Iterator
from itertools import product

from conformance.generate.enumerated.batches import batched
from conformance.generate.texture_sources import BAD_FIELDS, bad_regions, changed
from refmodel.source import FILTERS, MIP_FILTERS, WORDS
from refmodel.steps import Ask, Assign, Create, Dispose, Mark, Source, Step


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
    for batch in batched(valid, 15):
        yield [step for n, source in enumerate(batch) for step in (Create(f"t{n}", source), Dispose(f"t{n}"))]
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
