"""Every sampler state, and every change of a resident texture."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from conformance.generate.enumerated.batches import batched
from conformance.generate.scale import GREEN, RED
from conformance.generate.texture_sources import changed
from refmodel.core.observations import PROPERTIES
from refmodel.core.steps import Area, Assign, Create, Lose, Mark, Paint, Prepare, SetFields, Source, Step, Use
from refmodel.textures.source import FILTERS, WORDS

TRILINEAR = Source(5, 3, data=1, mipmaps=True)
OTHER_VALUES: dict[str, bool | int | str | None] = {
    "role": "color",
    "color_space": "srgb",
    "mipmaps": False,
    "filter": "nearest",
    "min_filter": "nearest-mipmap-linear",
    "wrap": "repeat",
    "anisotropy": 4,
    "data": None,
}
BLUE = (0, 0, 255, 255)
# A column, a row, a square, and rows past WebGPU's 256 bytes.
SHAPES = ((1, 5), (5, 1), (4, 4), (70, 2))


def scripts() -> Iterator[list[Step]]:
    yield from _samplers()
    yield list(_resizes())
    yield from _field_changes()
    yield from _occasions()
    yield from _pictures()
    yield from _edits_around_a_loss()


def _traits() -> list[Source]:
    """Sources that each differ from the usual in one way. They are of one colour, so that mips are judged."""
    usual = replace(TRILINEAR, data=RED)
    changes = [*OTHER_VALUES.items(), ("role", "data"), ("wrap", "mirrored-repeat")]
    shaped = [replace(usual, width=width, height=height) for width, height in SHAPES]
    return [*(changed(usual, {field: value}) for field, value in changes), *shaped]


def _occasions() -> Iterator[list[Step]]:
    """Each cause of an upload may have code of its own, so each meets every trait, used or prepared."""
    named = {f"t{index}": source for index, source in enumerate(_traits())}
    resident = [*(Create(name, source) for name, source in named.items()), *map(Use, named)]

    def read(ways: Sequence[type[Use | Prepare]], names: Iterable[str]) -> list[Step]:
        return [way(name) for name, way in product(names, ways)]

    for ways in ((Use,), (Prepare, Use)):
        for name, source in named.items():
            yield [step for change in _life(name, source) for step in (*change, *read(ways, [name]))]
        yield [*resident, Lose(), *read(ways, named)]
    yield [*resident, *(Use(name, reader=1) for name in named)]


def _life(name: str, source: Source) -> Iterator[Sequence[Step]]:
    """Each kind of change ends on one colour, from levels that did not have it."""
    width, height = source.width, source.height
    assert isinstance(width, int)
    assert isinstance(height, int)
    yield [Create(name, source)]
    if source.data:
        corner = Area(width // 2, height // 2, (width + 1) // 2, (height + 1) // 2)
        yield from (
            [Paint(name, corner, GREEN), Mark(name)],
            [Mark(name, corner, RED)],
            [Mark(name, data=GREEN)],
        )
    for each in (replace(source, data=RED), replace(source, width=2 * width, height=2 * height), source):
        yield [Assign(name, each)]


def _pictures() -> Iterator[list[Step]]:
    """Each change ends on several colours, so that old levels leave the range of the new picture."""
    for side, color_space in product((4, 15, 32), WORDS["color_space"]):
        corner, most = Area(0, 0, 1, 2), Area(1, 0, side - 1, side - 1)
        steps: list[Step] = [Create("a", Source(side, side, RED, mipmaps=True, color_space=color_space))]
        for change in (
            [],
            [Paint("a", data=GREEN), Paint("a", corner, BLUE), Mark("a")],
            [Mark("a", most, RED)],
            [Mark("a", most, BLUE), Mark("a", corner, GREEN)],
        ):
            steps += [*change, Use("a")]
        yield steps


def _edits_around_a_loss() -> Iterator[list[Step]]:
    """A backend that restores at once, and one that waits for the next use, see different sources."""
    paint, mark = Paint("a", Area(0, 0, 3, 2), 2), Mark("a", Area(2, 1, 2, 2), 3)
    there, back = (SetFields("a", {"wrap": wrap}) for wrap in ("repeat", None))
    steps: list[Step] = [Create("a", TRILINEAR), Use("a")]
    for edits in ([Lose(), paint], [Mark("a", data=4), Lose(), paint, mark], [there, Lose(), back]):
        steps += [*edits, Use("a")]
    yield [*steps, mark, Use("a")]


def _field_changes() -> Iterator[list[Step]]:
    """Each field goes to another value and back while it is resident, by each kind of announcement."""
    use = Use("a")
    for field, other in OTHER_VALUES.items():
        steps: list[Step] = [Create("a", TRILINEAR), use]
        for each in (changed(TRILINEAR, {field: other}), TRILINEAR):
            steps += [Assign("a", each), use]
        if field != "data":
            for area, value in product((Area(1, 1, 2, 1), None), (other, getattr(TRILINEAR, field))):
                steps += [SetFields("a", {PROPERTIES[field].name: value}), Mark("a", area), use]
        yield steps


def _resizes() -> Iterator[Step]:
    """Each side grows and shrinks, by itself and with the other."""
    for index, (across, down) in enumerate(product((-1, 0, 1), repeat=2)):
        name = f"t{index}"
        yield from (Create(name, Source(6, 3, data=1)), Use(name))
        yield from (Assign(name, Source(6 + across, 3 + down, data=2)), Use(name))


def _samplers() -> Iterator[list[Step]]:
    """Every state is seen at the API. One of each filter, wrap and colour space is also sampled."""
    usual, wraps, spaces = Source(7, 5, data=1, mipmaps=True), WORDS["wrap"], WORDS["color_space"]
    states = [
        replace(
            usual, filter=filter, min_filter=min_filter, wrap=wraps[n % 3], color_space=spaces[n // 3 % 2]
        )
        for n, (filter, min_filter) in enumerate(product(FILTERS, WORDS["min_filter"]))
    ]
    for anisotropy, batch in product((1, 4, 1000), batched(states, 4)):
        steps: list[Step] = []
        for name, state in zip("abcd", batch, strict=True):
            steps += [Create(name, replace(state, anisotropy=anisotropy)), Use(name, sample=anisotropy == 1)]
        yield steps
