"""The `content` profile: the CONT clauses.

`Resources` carries out each step on a model of the engine's textures and buffers. Nothing is asked of the
engine until a draw, and then what the draw had bound is compared with that model, by the rules below.

Most clauses demand one thing, that level 0 holds what was announced, and differ in what led up to the draw.
`ContentBlame` follows that history, and says which of them a wrong level 0 breaks.
"""

from collections.abc import Iterator
from math import prod

from refmodel.core import observations as seen
from refmodel.core.conditions.resources import Fetches, FollowsLevelZero, OneStartsWith
from refmodel.core.conditions.values import Equals, OneOf, StartsWith
from refmodel.core.encodings import BYTE_STEP
from refmodel.core.expectations import Condition, Expectation, PlannedStep
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Step
from refmodel.resources.buffers import EngineBuffer
from refmodel.resources.content_blame import AFTER_A_LOSS, ContentBlame, subject_of
from refmodel.resources.engine import Resources
from refmodel.resources.steps import DefineTarget, DrawResource, ReadBack
from refmodel.resources.textures import EngineTexture
from refmodel.textures.source import like_min_filters

# In steps of a channel.
EXACT, CONVERTED, GENERATED = 0.5, 2, 3
THROUGH_A_TARGET = [CONVERTED * BYTE_STEP] * 4
WRAPPED_AXES = {"2d": 2, "array": 2, "3d": 3, "cube": 0}
NO_ERROR = Expectation("CONT-13", Equals(seen.ERROR, None), "error")
NO_ERROR_WHILE_LOST = NO_ERROR._replace(clause="CONT-17")


class ContentOracle:
    def __init__(self) -> None:
        self.resources = Resources()
        self.needs = self.resources.kinds
        self._blame = ContentBlame(self.resources)

    def plan(self, index: int, step: Step) -> PlannedStep:
        self._blame.follow(step)
        request, expectations = self.resources.apply(step), [NO_ERROR]
        self.resources.reach.climb("steps", index + 1)
        if isinstance(step, DrawResource) and self.resources.is_lost:
            return PlannedStep(
                request, [NO_ERROR_WHILE_LOST], NO_ERROR_WHILE_LOST.clause, earlier_clause=NO_ERROR.clause
            )
        if isinstance(step, DrawResource):
            expectations += self._draw(step)
        if isinstance(step, ReadBack):
            expectations += self._read_back_is_right(step.name)
        return PlannedStep(request, expectations, NO_ERROR.clause)

    def _draw(self, step: DrawResource) -> Iterator[Expectation]:
        clause = self._blame.clause_of(step)
        if not step.read:
            return
        resource = self.resources.by_name[step.name]
        if isinstance(resource, EngineBuffer):
            yield _buffer_holds_its_bytes(clause, step.name, resource)
            return
        texture = self.resources.picture_in(step.name)
        if step.through or isinstance(resource, DefineTarget):
            yield from _target_holds_the_texture(clause, texture)
        elif texture.levels:
            yield from _level_zero_holds_its_data(clause, texture, _tolerances(texture))
            for rule in (*_smaller_levels_hold_theirs(texture), *_sampling_is_as_asked(texture)):
                yield rule._replace(clause=clause) if clause == AFTER_A_LOSS else rule

    def _read_back_is_right(self, name: str) -> Iterator[Expectation]:
        """CONT-16."""
        resource = self.resources.by_name[name]
        if isinstance(resource, EngineBuffer):
            yield _buffer_holds_its_bytes("CONT-16", name, resource)
            return
        texture = self.resources.picture_in(name)
        subject = subject_of(texture.step)
        yield Expectation(
            "CONT-16", Equals(seen.READ_BYTES, BYTES_PER_TEXEL * prod(texture.sizes[0])), subject
        )
        tolerances = THROUGH_A_TARGET if isinstance(resource, DefineTarget) else _tolerances(texture)
        yield Expectation("CONT-16", _fetches(texture, 0, tolerances), subject)


def _level_zero_holds_its_data(
    clause: str, texture: EngineTexture, tolerances: list[float]
) -> Iterator[Expectation]:
    """CONT-1 to CONT-5, CONT-10, CONT-11 and CONT-15."""
    subject = subject_of(texture.step)
    yield Expectation(clause, StartsWith(seen.SIZES, texture.sizes[:1]), subject)
    yield Expectation(clause, _fetches(texture, 0, tolerances), subject)


def _smaller_levels_hold_theirs(texture: EngineTexture) -> Iterator[Expectation]:
    if len(texture.sizes) == 1:
        return
    if texture.step.mipmaps == "supplied":
        yield from _supplied_levels_hold_their_data(texture)
    else:
        yield from _generated_levels_follow_level_zero(texture)


def _supplied_levels_hold_their_data(texture: EngineTexture) -> Iterator[Expectation]:
    subject = subject_of(texture.step)
    yield Expectation("CONT-6", _has_every_level(texture), subject)
    for level in range(1, len(texture.levels)):
        yield Expectation("CONT-6", _fetches(texture, level, _tolerances(texture)), subject)


def _generated_levels_follow_level_zero(texture: EngineTexture) -> Iterator[Expectation]:
    subject = subject_of(texture.step)
    yield Expectation("CONT-7", _has_every_level(texture), subject)
    # Levels may be generated from the source rather than from level 0, so an open texel opens them too.
    if not texture.is_open(0):
        slack = [GENERATED * each for each in texture.encoding.steps]
        follows = FollowsLevelZero(seen.VALUES, texture.sizes, texture.step.dimension == "3d", slack)
        yield Expectation("CONT-7", follows, subject)


def _sampling_is_as_asked(texture: EngineTexture) -> Iterator[Expectation]:
    sampling, subject = texture.sampling, subject_of(texture.step)
    min_filters = like_min_filters(sampling.min_filter)
    if len(texture.sizes) > 1 and "mipmap" in sampling.min_filter:
        min_filters = [sampling.min_filter]
    elif len(texture.sizes) > 1:
        exact = OneOf(seen.MIN_FILTER, [sampling.min_filter])
        yield Expectation("CONT-8", exact, subject, "level-0-filters", unless=seen.BINDS_NO_SAMPLER)
    for condition in (
        Equals(seen.FILTER, sampling.filter),
        Equals(seen.LEAST_LOD, None),
        OneOf(seen.MIN_FILTER, min_filters),
        StartsWith(seen.WRAPS, sampling.wrap[: WRAPPED_AXES[texture.step.dimension]]),
    ):
        yield Expectation("CONT-8", condition, subject, unless=seen.BINDS_NO_SAMPLER)


def _buffer_holds_its_bytes(clause: str, name: str, buffer: EngineBuffer) -> Expectation:
    """CONT-9."""
    return Expectation(clause, OneStartsWith(seen.BUFFERS, bytes(buffer.content)), (name, buffer.step))


def _target_holds_the_texture(clause: str, texture: EngineTexture) -> Iterator[Expectation]:
    """CONT-12, CONT-14 and CONT-15."""
    return _level_zero_holds_its_data(clause, texture, THROUGH_A_TARGET)


def _has_every_level(texture: EngineTexture) -> Condition:
    sizes: list[tuple[int, ...]] = [*texture.sizes]
    return Equals(seen.SIZES, sizes)


def _fetches(texture: EngineTexture, level: int, tolerances: list[float]) -> Fetches:
    size, scalar = texture.sizes[level], texture.encoding.scalar
    return Fetches(seen.VALUES, level, size, scalar, texture.values(level), tolerances)


def _tolerances(texture: EngineTexture) -> list[float]:
    is_converted = texture.encoding.is_converted or texture.is_image or texture.step.premultiply
    return [(CONVERTED if is_converted else EXACT) * each for each in texture.encoding.steps]
