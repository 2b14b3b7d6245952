"""What the CACHE clauses demand of one use of a texture. `cache_blame` says whose fault a wrong one is."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from refmodel.core import observations as seen
from refmodel.core.conditions import texels, values
from refmodel.core.conditions.values import Equals, OneOf
from refmodel.core.expectations import Condition, Expectation
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Probe
from refmodel.textures.cache import Occasion, Outcome
from refmodel.textures.cache_blame import Blame, Entry
from refmodel.textures.source import level_sizes, like_min_filters

SKIP_REPORT = "disposed resource still in use"
TEXELS_TO_TELL_DECODING = 8
# Noise leaves a level nearly its whole range, so a larger picture is judged only if it has few colours.
MOST_NOISY_TEXELS = 36
FEW_COLORS = 16


class TextureUse(NamedTuple):
    step: int
    entry: Entry
    outcome: Outcome
    blame: Blame
    probes: tuple[Probe, ...]
    last_use: int | None
    """The step in which this reader last drew with it."""

    @property
    def sizes(self) -> list[tuple[int, ...]]:
        state = self.outcome.description
        return list(level_sizes(state.width, state.height, state.mipmaps))


def of_a_use(use: TextureUse) -> Iterator[Expectation]:
    """In the order in which they are judged."""
    yield Expectation(use.blame.texels, Equals(seen.SKIPPED, None), use.entry)
    yield from storage_fits(use)
    yield from texels_arrive(use)
    yield from mip_chain_is_current(use)
    yield nothing_needless_is_sent(use.blame.waste, use.outcome)
    yield Expectation(use.blame.version, Equals(seen.VERSION_ADDED, 0), "version")
    yield from only_the_dirty_region_is_sent(use)
    yield from sampler_is_as_described(use)
    yield from shader_reads_the_right_colors(use)


def nothing_needless_is_sent(clause: str, outcome: Outcome) -> Expectation:
    """CACHE-2."""
    return Expectation(clause, values.AtMost(seen.UPLOADED, outcome.upload_limit), "waste")


def texels_arrive(use: TextureUse) -> Iterator[Expectation]:
    """CACHE-1, CACHE-3, CACHE-4, CACHE-12 and CACHE-13."""
    outcome, clause = use.outcome, use.blame.texels
    if outcome.occasion is Occasion.FIRST_USE:
        start = outcome.images[0][: BYTES_PER_TEXEL * TEXELS_TO_TELL_DECODING]
        yield Expectation("CACHE-10", texels.NotDecodedFrom(seen.TEXELS, start), use.entry)
    level_zero = texels.LevelZeroFrom(seen.TEXELS, outcome.description.width, outcome.images)
    yield Expectation(clause, level_zero, use.entry)
    if outcome.occasion is Occasion.UP_TO_DATE and use.last_use is not None:
        yield Expectation(clause, values.SameAsStep(seen.TEXELS, use.last_use), use.entry)


def only_the_dirty_region_is_sent(use: TextureUse) -> Iterator[Expectation]:
    if (region := use.outcome.region) and use.last_use is not None:
        within = values.WithinDirtyRegion(seen.UPLOADED, BYTES_PER_TEXEL * region.width * region.height)
        yield Expectation("CACHE-5", within, use.step, needs="regional-updates")


def storage_fits(use: TextureUse) -> Iterator[Expectation]:
    """CACHE-6."""
    is_srgb = use.outcome.description.color_space == "srgb"
    yield Expectation(use.blame.texels, values.StartsWith(seen.SIZES, use.sizes[:1]), use.entry)
    yield Expectation(use.blame.levels, Equals(seen.SIZES, use.sizes), use.entry)
    yield Expectation(use.blame.color_space, Equals(seen.SRGB, is_srgb), use.entry)


def mip_chain_is_current(use: TextureUse) -> Iterator[Expectation]:
    image, *others = use.outcome.images
    if len(use.sizes) == 1 or others:
        return
    color, colors = image[:BYTES_PER_TEXEL], memoryview(image).cast("I")
    is_seen_before = use.outcome.occasion is Occasion.UP_TO_DATE and use.last_use is not None
    if image == color * len(colors):
        yield Expectation("CACHE-7", texels.LevelsAreColor(seen.TEXELS, list(color)), (use.entry, "levels"))
    elif not is_seen_before and (len(colors) <= MOST_NOISY_TEXELS or _are_few(colors)):
        yield Expectation("CACHE-7", texels.LevelsInRange(seen.TEXELS), (use.entry, "levels"))


def sampler_is_as_described(use: TextureUse) -> Iterator[Expectation]:
    """CACHE-8 and CACHE-9."""
    state, blame = use.outcome.description, use.blame

    def of_the_sampler(clause: str, condition: Condition) -> Expectation:
        return _if_sampled(clause, condition, (use.entry, "sampler", clause))

    min_filters = like_min_filters(state.min_filter) if len(use.sizes) == 1 else [state.min_filter]
    for clause in blame.filters:
        yield of_the_sampler(clause, Equals(seen.FILTER, state.filter))
        yield of_the_sampler(clause, OneOf(seen.MIN_FILTER, min_filters))
    for clause in blame.wrap:
        yield of_the_sampler(clause, Equals(seen.WRAP, (state.wrap, state.wrap)))
    is_trilinear = (state.filter, state.min_filter) == ("linear", "linear-mipmap-linear")
    granted = values.Grants(seen.ANISOTROPY, state.anisotropy, may_be_dropped=not is_trilinear)
    for clause in blame.anisotropy:
        yield of_the_sampler(clause, granted)


def shader_reads_the_right_colors(use: TextureUse) -> Iterator[Expectation]:
    state = use.outcome.description
    # Anisotropic filtering has no one right result.
    if use.probes and state.anisotropy == 1:
        words = state.filter, state.min_filter, state.wrap, state.color_space
        sampled = texels.SampledWith(seen.SAMPLES, *words, use.probes)
        yield _if_sampled("CACHE-10", replace(sampled, probes=use.probes[:1]), use.entry)
        yield _if_sampled("CACHE-8", sampled, use.entry)


def disposed_texture_is_skipped(index: int) -> Iterator[Expectation]:
    yield Expectation("CACHE-11", values.Contains(seen.SKIPPED, SKIP_REPORT), index)
    yield Expectation("CACHE-11", Equals(seen.UPLOADED, 0), index)


def prepared_texture_is_resident(outcome: Outcome, *, is_size_known: bool) -> Iterator[Expectation]:
    yield Expectation("CACHE-14", values.SameAsField(seen.RESIDENT_VERSION, seen.VERSION), "residency")
    yield nothing_needless_is_sent("CACHE-2", outcome)
    if is_size_known:
        yield Expectation("CACHE-14", values.SameAsField(seen.RESIDENT_BYTES, seen.BYTE_LENGTH), "residency")


def holds_for_any_fields(condition: Condition) -> bool:
    is_of_level_zero = isinstance(condition, texels.LevelZeroFrom | values.StartsWith)
    return is_of_level_zero or condition.field in (seen.SKIPPED, seen.UPLOADED, seen.VERSION_ADDED)


def _if_sampled(clause: str, condition: Condition, subject: Hashable) -> Expectation:
    """A shader that fetches texels filters and wraps by itself, out of the harness's sight."""
    return Expectation(clause, condition, subject, unless=seen.BINDS_NO_SAMPLER)


def _are_few(colors: Sequence[int]) -> bool:
    # The first few texels give noise away.
    return all(len(set(part)) <= FEW_COLORS for part in (colors[:MOST_NOISY_TEXELS], colors))
