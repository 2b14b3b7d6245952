"""The `texture` profile: the TEX clauses.

`NamedTextures` carries out each step on the model's own `Texture`. After every step the harness reads the
texture's fields and the two totals, and each is compared with the model's. A wrong one breaks its own clause,
unless the step was a refusal or a disposal, which must leave no trace.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from refmodel.core import observations as seen
from refmodel.core.conditions.values import (
    AtLeast,
    Contains,
    Equals,
    IdAfterStep,
    NotNull,
    NullOrCovers,
    NullOrCoversLayers,
    OneOf,
    SameAsStep,
)
from refmodel.core.expectations import EVERYTHING, Expectation, PlannedStep
from refmodel.core.history import RECOMMENDED_DEPTH, REQUIRED_DEPTH
from refmodel.core.region import Box, Region
from refmodel.core.steps import (
    Ask,
    Assign,
    Create,
    Dispose,
    InvalidProgram,
    Mark,
    Paint,
    Read,
    SetFields,
    SourceStep,
    Step,
    TextureStep,
    require,
)
from refmodel.textures.named_textures import Applied, NamedTextures, Tracked
from refmodel.textures.source import (
    Description,
    DimensionNotImplemented,
    InvalidSource,
    byte_length,
    describe,
)

STEP_CLAUSES: dict[type[Step], str] = {
    Create: "TEX-2",
    Assign: "TEX-8",
    Paint: "TEX-7",
    SetFields: "TEX-7",
    Mark: "TEX-11",
    Read: "TEX-11",
    Ask: "TEX-12",
    Dispose: "TEX-14",
}
DERIVED_PROPERTIES = {"color_space": "TEX-3", "min_filter": "TEX-4"}
LARGEST_DEVICE_SIDE = 2048


class Moment(NamedTuple):
    texture: str
    version: int
    step: int


class TextureOracle:
    def __init__(self) -> None:
        self.needs: set[str] = set()
        self.textures = NamedTextures()
        self.live: dict[str, Tracked] = {}
        self.settled_sizes: dict[str, int] = {}
        """Of the live textures whose size can change only in a step of their own."""
        self.created_at: dict[str, int] = {}
        self.moments: dict[str, Moment] = {}
        self.switched: set[str] = set()
        self.last_bad_region: dict[str, int] = {}
        self.asked: set[str] = set()
        self.disposed_versions: dict[str, int] = {}

    def plan(self, index: int, step: Step) -> PlannedStep:
        if type(step) not in STEP_CLAUSES or not isinstance(step, TextureStep):
            raise InvalidProgram("the texture profile has no such step")
        name, clause = step.texture, STEP_CLAUSES[type(step)]
        was_disposed = name in self.disposed_versions
        applied = self.textures.apply(step)
        tracked, expectations = applied.tracked, []
        is_revival = was_disposed and isinstance(step, Mark | Assign)
        if dimension := _layered_dimension(step):
            self.needs.add(dimension)
        if isinstance(applied.refusal, DimensionNotImplemented):
            self.needs.add(f"refuses-{applied.refusal.value}")
        if is_revival:
            clause = "TEX-15"
        elif applied.refusal:
            expectations.append(self._source_is_refused(applied.refusal, has_layers=bool(dimension)))
            clause = "TEX-8" if tracked else "TEX-16"
        elif applied.is_bad_region:
            self.needs.add("validation")
            self.last_bad_region[name] = index
            expectations += _bad_region_is_refused(index)

        if tracked:
            self._follow(step, tracked)
            expectations.append(self._id_is_stable(index, name))
            if not applied.is_bad_region:
                expectations += _version_counts_changes(step, applied, was_disposed=was_disposed)
            if tracked.texture.disposed:
                expectations += self._disposal_is_final(
                    name, "TEX-14" if isinstance(step, Dispose) else "TEX-15"
                )
            else:
                expectations += self._texture_is_as_described(
                    name, tracked, clause, is_refused=bool(applied.refusal)
                )
            if isinstance(step, Ask):
                expectations += self._region_covers_the_changes(index, step, tracked)
            if step.label is not None:
                self.moments[step.label] = Moment(name, tracked.texture.version, index)
        expectations += self._totals_add_up(clause if was_disposed or applied.refusal else "TEX-16", step)
        is_ahead = isinstance(step, Ask) and step.ahead > 0
        may_throw = is_revival or is_ahead or applied.is_bad_region or bool(applied.refusal)
        return PlannedStep(applied.request, expectations, "TEX-18" if dimension else clause, may_throw)

    def _follow(self, step: TextureStep, tracked: Tracked) -> None:
        texture = tracked.texture
        if texture.disposed:
            self.live.pop(step.texture, None)
            self.settled_sizes.pop(step.texture, None)
            self.disposed_versions.setdefault(step.texture, texture.version)
        else:
            self.live[step.texture] = tracked
        if isinstance(step, SetFields) and "mipmaps" in step.fields:
            self.switched |= {
                name for name, each in self.live.items() if each.texture.source is texture.source
            }
        if not texture.disposed:
            self.settled_sizes[step.texture] = texture.byte_length
        for name in self.switched:
            self.settled_sizes.pop(name, None)

    def _source_is_refused(self, refusal: InvalidSource, *, has_layers: bool) -> Expectation:
        self.needs.add("validation")
        word = refusal.code if isinstance(refusal, DimensionNotImplemented) else ""
        clause = "TEX-10" if refusal.field == "dimension" else "TEX-20" if has_layers else "TEX-9"
        # If it is accepted, the target holds a texture that the model does not, so nothing more is known.
        return Expectation(clause, Contains(seen.ERROR, word), EVERYTHING)

    def _id_is_stable(self, index: int, name: str) -> Expectation:
        if name in self.created_at:
            return Expectation("TEX-1", SameAsStep(seen.ID, self.created_at[name]), "id")
        last_creation = next(reversed(self.created_at.values()), None)
        self.created_at[name] = index
        return Expectation("TEX-1", IdAfterStep(seen.ID, last_creation), "id")

    def _disposal_is_final(self, name: str, clause: str) -> Iterator[Expectation]:
        yield Expectation(clause, Equals(seen.DISPOSED, True), (name, "disposed"))
        yield Expectation(clause, Equals(seen.BYTE_LENGTH, 0), "size")
        if clause == "TEX-14":
            yield Expectation(clause, Equals(seen.SOURCE_INTACT, True), EVERYTHING)
            if self.textures[name].texture.version == self.disposed_versions[name]:
                yield Expectation(clause, Equals(seen.DATA, "null"), (name, "data"))

    def _texture_is_as_described(
        self, name: str, tracked: Tracked, clause: str, *, is_refused: bool
    ) -> Iterator[Expectation]:
        texture, current = tracked.texture, describe(tracked.texture.source)
        if max(current.width, current.height, current.layers) > LARGEST_DEVICE_SIDE:
            self.needs.add("huge-textures")
        named_clause = "TEX-2" if clause in ("TEX-2", "TEX-8") else "TEX-7"
        yield from _fields_follow_the_source(
            name,
            current,
            tracked.announced,
            named_clause,
            has_data=texture.data is not None,
            is_refused=is_refused,
        )
        has_layers = current.dimension != "2d"
        chain_clause, flat_clause = ("TEX-19", "TEX-19") if has_layers else ("TEX-6", "TEX-5")
        if name in self.switched:
            yield Expectation(chain_clause, OneOf(seen.BYTE_LENGTH, self._sizes(name)), "size")
        else:
            size_clause = "TEX-8" if is_refused else chain_clause if current.mipmaps else flat_clause
            yield Expectation(size_clause, Equals(seen.BYTE_LENGTH, byte_length(current)), "size")

    def _sizes(self, name: str) -> list[int]:
        """Those that a texture may have after its `mipmaps` was switched in place."""
        source = describe(self.live[name].texture.source)
        return sorted({byte_length(source._replace(mipmaps=mipmaps)) for mipmaps in (False, True)})

    def _totals_add_up(self, clause: str, step: TextureStep) -> Iterator[Expectation]:
        live, totals = self.live, {sum(self.settled_sizes.values())}
        for name in self.switched & live.keys():
            sizes = self._sizes(name)
            totals = {total + size for total in totals for size in sizes}
        clause = clause if clause in ("TEX-8", "TEX-14", "TEX-15") else "TEX-16"
        yield Expectation(clause, Equals(seen.LIVE, len(live)), "live")
        if self.switched - live.keys():
            clause = "TEX-17"
        yield Expectation(clause, OneOf(seen.MEMORY, sorted(totals)), "size")
        is_announcement = isinstance(step, Mark) and step.texture in self.switched and step.texture in live
        if is_announcement and not any(each.has_unannounced_fields for each in live.values()):
            exact = sum(each.texture.byte_length for each in live.values())
            yield Expectation("TEX-17.a", Equals(seen.MEMORY, exact), "billing")

    def _region_covers_the_changes(self, index: int, step: Ask, tracked: Tracked) -> Iterator[Expectation]:
        name, texture, moment = step.texture, tracked.texture, self.moments.get(step.since)
        if moment is None or moment.texture != name:
            raise InvalidProgram("since must name a version of the same texture")
        behind, region = texture.version - moment.version, texture.get_dirty_region(moment.version)
        require(step.ahead >= 0, "ahead must be positive")
        require(not step.ahead or not (behind or texture.disposed), "ahead needs the current version")
        if self.last_bad_region.get(name, -1) > moment.step:
            return
        if step.ahead:
            yield Expectation("TEX-12.b", Equals(seen.ERROR, None), "future")
            yield Expectation("TEX-12.b", Equals(seen.REGION, None), "future")
            return
        if texture.disposed and moment.version >= self.disposed_versions[name]:
            return
        if region is None:
            yield Expectation("TEX-12", Equals(seen.REGION, None), index)
            return
        if isinstance(region, Box):
            layers = NullOrCoversLayers(seen.BOX, region.z, region.z + region.layers - 1, texture.layers)
            yield Expectation("TEX-21", layers, index)
        rectangle = Region(region.x, region.y, region.width, region.height)
        covers = NullOrCovers(seen.REGION, rectangle, texture.width, texture.height)
        # A part breaks TEX-12 in any case, and TEX-13 if an earlier ask or a short history may be the cause.
        yield Expectation("TEX-12", covers, index)
        if behind > REQUIRED_DEPTH or name in self.asked:
            yield Expectation("TEX-13", covers, "history")
        self.asked.add(name)
        if 1 <= behind <= RECOMMENDED_DEPTH:
            clause = "TEX-13" if behind <= REQUIRED_DEPTH else "TEX-13.a"
            yield Expectation(clause, NotNull(seen.REGION), clause)
        if behind:
            field: seen.AnyField = seen.BOX if isinstance(region, Box) else seen.REGION
            yield Expectation("TEX-12.a", OneOf(field, [region, None]), index)


def _bad_region_is_refused(index: int) -> Iterator[Expectation]:
    yield Expectation("TEX-12.c", Contains(seen.ERROR, ""), index)
    yield Expectation("TEX-12.c", Equals(seen.VERSION_ADDED, 0), index)


@lru_cache(maxsize=256)
def _fields_follow_the_source(
    name: str,
    current: Description,
    announced: Description,
    named_clause: str,
    *,
    has_data: bool,
    is_refused: bool,
) -> tuple[Expectation, ...]:
    """They are read after every step, and few steps change them."""

    def reads(own_clause: str, field: seen.Field[seen.Seen], value: seen.Seen) -> Expectation:
        # A refused source that left a trace breaks TEX-8, whichever field shows it.
        blamed, subject = ("TEX-8", EVERYTHING) if is_refused else (own_clause, (name, field.name))
        return Expectation(blamed, Equals(field, value), subject)

    expectations = [reads("TEX-7", seen.SOURCE_HELD, True)]
    if current.dimension != "2d":
        expectations.append(reads("TEX-18", seen.PROPERTIES["dimension"], current.dimension))
        expectations.append(reads("TEX-18", seen.LAYERS, current.layers))
    for attribute, field in seen.PROPERTIES.items():
        if (value := getattr(current, attribute)) == getattr(announced, attribute):
            expectations.append(reads(DERIVED_PROPERTIES.get(attribute, named_clause), field, value))
    return (
        *expectations,
        Expectation("TEX-14", Equals(seen.DISPOSED, False), (name, "disposed")),
        reads("TEX-7", seen.DATA, "current") if has_data else reads("TEX-2", seen.DATA, "null"),
    )


def _layered_dimension(step: TextureStep) -> str | None:
    """A source with `layers` is for a target that has opted in to its dimension, and for no other."""
    source = step.source if isinstance(step, SourceStep) else None
    return str(source.dimension) if source and source.layers is not None else None


def _version_counts_changes(
    step: TextureStep, applied: Applied, *, was_disposed: bool
) -> Iterator[Expectation]:
    yield Expectation("TEX-11", Equals(seen.VERSION_MOVED_BY_READING, False), "version")
    clause = "TEX-11" if isinstance(step, Ask) else STEP_CLAUSES[type(step)]
    if was_disposed and isinstance(step, Mark | Assign):
        yield Expectation("TEX-11", AtLeast(seen.VERSION_ADDED, 0), "version")
    elif isinstance(step, Assign | Dispose) and not applied.refusal and not was_disposed:
        yield Expectation(clause, AtLeast(seen.VERSION_ADDED, 1), "version")
    elif not isinstance(step, Create):
        added = step.times if isinstance(step, Mark) else 0
        yield Expectation(clause, Equals(seen.VERSION_ADDED, added), "version")
