"""The `content` profile: the CONT clauses."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from refmodel import observations as seen
from refmodel.conditions.resources import Fetches, FollowsLevelZero, OneStartsWith
from refmodel.conditions.values import Equals, OneOf, StartsWith
from refmodel.encodings import BYTE_STEP
from refmodel.engine_buffers import EngineBuffer
from refmodel.engine_resources import Resources
from refmodel.engine_steps import RGBA8, DefineTexture, Draw, ResourceStep, Update
from refmodel.engine_textures import EngineTexture
from refmodel.expectations import Expectation, PlannedStep
from refmodel.source import like_min_filters
from refmodel.steps import Restore, Step

# In steps of a channel.
EXACT, CONVERTED, GENERATED = 0.5, 2, 3
WRAPPED_AXES = {"2d": 2, "array": 2, "3d": 3, "cube": 0}
NO_ERROR = Expectation("CONT-13", Equals(seen.ERROR, None), "error")


class ContentOracle:
    def __init__(self) -> None:
        self.resources = Resources()
        self.needs = self.resources.kinds
        self.at_stake: dict[str, str] = {}
        """For each resource that has changed since it was drawn, the clause that its next draw tests."""
        self.drawn: set[Hashable] = set()

    def plan(self, index: int, step: Step) -> PlannedStep:
        earlier = self.resources.by_name.get(step.name) if isinstance(step, ResourceStep) else None
        had_data = isinstance(earlier, EngineTexture) and bool(earlier.levels)
        request, expectations = self.resources.apply(step), [NO_ERROR]
        self.resources.reach.climb("steps", index + 1)
        if isinstance(step, Draw):
            expectations += self._draw(step)
        elif isinstance(step, Restore):
            self.at_stake = dict.fromkeys(self.resources.by_name, "CONT-10")
        elif isinstance(step, DefineTexture):
            self.at_stake[step.name] = "CONT-5" if earlier else self._first_clause(step)
        elif isinstance(step, Update) and step.announced and self.at_stake.get(step.name) != "CONT-10":
            texture = self.resources.named(step.name, EngineTexture)
            self.at_stake[step.name] = "CONT-3" if had_data and _is_plain(texture.step) else "CONT-4"
        elif isinstance(step, ResourceStep) and not earlier:
            self.at_stake.pop(step.name, None)
        return PlannedStep(request, expectations, "CONT-13")

    def _first_clause(self, step: DefineTexture) -> str:
        if _description(step) in self.drawn:
            return "CONT-11"
        if step.source_of or not _is_plain(step):
            return "CONT-4"
        return "CONT-1" if step.format == RGBA8 else "CONT-2"

    def _draw(self, step: Draw) -> Iterator[Expectation]:
        resource, clause = (
            self.resources.by_name[step.name],
            self.at_stake.pop(step.through or step.name, None),
        )
        if not step.read:
            return
        if isinstance(resource, EngineBuffer):
            content = OneStartsWith(seen.BUFFERS, bytes(resource.content))
            yield Expectation(clause or "CONT-9", content, (step.name, resource.step))
            return
        texture = self.resources.named(step.name, EngineTexture)
        if step.through:
            yield from _level_zero(texture, clause or "CONT-12", [CONVERTED * BYTE_STEP] * 4)
        elif texture.levels:
            self.drawn.add(_description(texture.step))
            is_converted = texture.encoding.is_converted or texture.is_image or texture.step.premultiply
            tolerances = [(CONVERTED if is_converted else EXACT) * each for each in texture.encoding.steps]
            yield from _level_zero(texture, clause or "CONT-11", tolerances)
            yield from _smaller_levels(texture, tolerances, is_after_loss=clause == "CONT-10")
            yield from _sampling(texture, "CONT-10" if clause == "CONT-10" else "CONT-8")


def _level_zero(texture: EngineTexture, clause: str, tolerances: list[float]) -> Iterator[Expectation]:
    size, subject = texture.sizes[0], _description(texture.step)
    yield Expectation(clause, StartsWith(seen.SIZES, [size]), subject)
    fetches = Fetches(seen.VALUES, 0, size, texture.encoding.scalar, texture.values(0), tolerances)
    yield Expectation(clause, fetches, subject)


def _smaller_levels(
    texture: EngineTexture, tolerances: list[float], *, is_after_loss: bool
) -> Iterator[Expectation]:
    sizes, subject, is_supplied = (
        texture.sizes,
        _description(texture.step),
        texture.step.mipmaps == "supplied",
    )
    if len(sizes) == 1:
        return
    clause = "CONT-10" if is_after_loss else "CONT-6" if is_supplied else "CONT-7"
    yield Expectation(clause, Equals(seen.SIZES, sizes), subject)
    for level in range(1, len(texture.levels)):
        fetches = Fetches(
            seen.VALUES, level, sizes[level], texture.encoding.scalar, texture.values(level), tolerances
        )
        yield Expectation(clause, fetches, subject)
    # Levels may be generated from the source rather than from level 0, so an open texel opens them too.
    if not is_supplied and not texture.is_open(0):
        slack = [GENERATED * each for each in texture.encoding.steps]
        yield Expectation(
            clause, FollowsLevelZero(seen.VALUES, sizes, texture.step.dimension == "3d", slack), subject
        )


def _sampling(texture: EngineTexture, clause: str) -> Iterator[Expectation]:
    sampling = texture.sampling
    subject, has_levels = _description(texture.step), len(texture.sizes) > 1
    is_between_levels = has_levels and "mipmap" in sampling.min_filter
    min_filters = [sampling.min_filter] if is_between_levels else like_min_filters(sampling.min_filter)
    if has_levels and not is_between_levels:
        exact = OneOf(seen.MIN_FILTER, [sampling.min_filter])
        yield Expectation(clause, exact, subject, "level-0-filters", unless=seen.BINDS_NO_SAMPLER)
    for condition in (
        Equals(seen.FILTER, sampling.filter),
        Equals(seen.LEAST_LOD, None),
        OneOf(seen.MIN_FILTER, min_filters),
        StartsWith(seen.WRAPS, sampling.wrap[: WRAPPED_AXES[texture.step.dimension]]),
    ):
        yield Expectation(clause, condition, subject, unless=seen.BINDS_NO_SAMPLER)


def _is_plain(step: DefineTexture) -> bool:
    return step.source == "array" and not step.flip_y and not step.premultiply


def _description(step: DefineTexture) -> Hashable:
    """Textures that are described alike are one subject, so a wrong upload is not blamed on their order."""
    return replace(step, name="", data=step.data and 1, spot=None)
