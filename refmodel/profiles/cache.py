"""The `cache` profile: the CACHE clauses."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from refmodel import observations as seen
from refmodel.cache import Cache, Occasion, Outcome, texels_of
from refmodel.conditions.texels import (
    LevelsAreColor,
    LevelsInRange,
    LevelZeroFrom,
    NotDecodedFrom,
    SampledWith,
)
from refmodel.conditions.values import (
    AtLeast,
    AtMost,
    Contains,
    Equals,
    Grants,
    OneOf,
    SameAsField,
    SameAsStep,
    StartsWith,
    WithinDirtyRegion,
)
from refmodel.expectations import THE_REST, Condition, Expectation, PlannedStep, Role, Suspect
from refmodel.named_textures import NamedTextures, Tracked
from refmodel.region import BYTES_PER_TEXEL
from refmodel.source import Description, level_sizes, like_min_filters
from refmodel.steps import (
    MAX_TIMES,
    Assign,
    Create,
    Dispose,
    InvalidProgram,
    Lose,
    Mark,
    Paint,
    Prepare,
    Probe,
    SetFields,
    Step,
    TextureStep,
    Use,
    require,
)

STEP_CLAUSES: dict[type[Step], str] = {
    Create: "CACHE-1",
    Assign: "CACHE-6",
    Mark: "CACHE-3",
    Paint: "CACHE-4",
    SetFields: "CACHE-4",
    Dispose: "CACHE-11",
}
OCCASION_CLAUSES = {
    Occasion.FIRST_USE: "CACHE-1",
    Occasion.AFTER_LOSS: "CACHE-13",
    Occasion.NEW_STORAGE: "CACHE-6",
}
SKIP_REPORT = "disposed resource still in use"
# The least that WebGL2 guarantees.
MAX_SIDE = 2048
MAX_PROBES = 12
MAX_PROBE_COORDINATE = 1000
TEXELS_TO_TELL_DECODING = 8
# Noise leaves a level nearly its whole range, so a larger picture is judged only if it has few colours.
MOST_NOISY_TEXELS = 36
FEW_COLORS = 16
MOST_TEXELS_TO_COUNT_COLORS = 256
# One or two could come from clearing a rectangle, with nothing sent.
LEAST_COLORS_THAT_NEED_AN_UPLOAD = 3

# Inside and outside the texture on each axis; magnified, minified and between levels.
PROBES: list[Probe] = [
    *[(0.37, 0.59, 0), (0.71, 0.23, 0), (1.29, 0.41, 0), (-0.19, 0.83, 0), (0.43, 1.21, 0), (0.91, -0.31, 0)],
    *[(0.37, 0.59, 1), (0.81, 0.13, 1), (0.29, 0.69, 0.75), (0.61, 0.31, 0.75), (0.13, 0.87, 2.25)],
]

Entry = tuple[int, str]
"""A reader and the name of a texture."""


class CacheOracle:
    def __init__(self) -> None:
        self.needs: set[str] = set()
        self.textures = NamedTextures()
        self.caches = (Cache(), Cache())
        self.last_upload_by: dict[str, int] = {}
        self.last_use: dict[Entry, int] = {}
        self.prepared: set[Entry] = set()
        self.known_colors: set[int] | None = set()
        """Those that a reader may hold, and may share with the other. None once that is no longer sure."""

    def plan(self, index: int, step: Step) -> PlannedStep:
        match step:
            case Lose():
                self.needs.add("loss-recovery")
                self.caches[step.reader].lose()
                self.known_colors = None
                return PlannedStep(step, [], "CACHE-13")
            case Use():
                return self._use(index, step)
            case Prepare():
                return self._prepare(step)
            case TextureStep() if type(step) in STEP_CLAUSES:
                return self._change(step)
        raise InvalidProgram("the cache profile has no such step")

    def _change(self, step: TextureStep) -> PlannedStep:
        applied = self.textures.apply(step)
        require(not applied.refusal and not applied.is_bad_region, "refusals belong to the texture profile")
        texture = self.textures[step.texture].texture
        require(texture.dimension == "2d", "layers belong to the texture profile")
        require(max(texture.width, texture.height) <= MAX_SIDE, f"a side is limited to {MAX_SIDE}")
        if isinstance(step, Mark | Assign):
            for cache in self.caches:
                cache.hear(texture, applied.region)
        may_throw = texture.disposed and not isinstance(step, Dispose)
        return PlannedStep(applied.request, [], STEP_CLAUSES[type(step)], may_throw)

    def _take_in(self, step: Use | Prepare) -> tuple[Entry, Tracked, Outcome]:
        tracked = self.textures[step.texture]
        outcome = self.caches[step.reader].use(tracked.texture)
        if outcome.occasion not in (Occasion.DISPOSED, Occasion.UP_TO_DATE):
            require(not tracked.has_unannounced_fields, "an upload with unannounced fields is open")
        return (step.reader, step.texture), tracked, outcome

    def _prepare(self, step: Prepare) -> PlannedStep:
        entry, tracked, outcome = self._take_in(step)
        require(outcome.occasion is not Occasion.DISPOSED, "preparing a disposed texture is open")
        self.needs.add("prepare-texture")
        if outcome.occasion is not Occasion.UP_TO_DATE:
            self.last_use.pop(entry, None)
        self.prepared.add(entry)
        self.known_colors = None
        expectations = [
            Expectation("CACHE-14", SameAsField(seen.RESIDENT_VERSION, seen.VERSION), "residency"),
            Expectation("CACHE-2", AtMost(seen.UPLOADED, outcome.upload_limit), "waste"),
        ]
        if not tracked.has_unannounced_fields and not outcome.is_description_open:
            resident_bytes = SameAsField(seen.RESIDENT_BYTES, seen.BYTE_LENGTH)
            expectations.append(Expectation("CACHE-14", resident_bytes, "residency"))
        return PlannedStep(step, expectations, "CACHE-14", suspect=_suspect(outcome))

    def _use(self, index: int, step: Use) -> PlannedStep:
        # All uses but the first are up to date, so together they may do no more than one.
        require(1 <= step.times <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        entry, tracked, outcome = self._take_in(step)
        if outcome.occasion is Occasion.DISPOSED:
            skipped = (Contains(seen.SKIPPED, SKIP_REPORT), Equals(seen.UPLOADED, 0))
            request = replace(step, sample=False)
            return PlannedStep(
                request, [Expectation("CACHE-11", each, index) for each in skipped], "CACHE-11"
            )
        clause, probes = self._clause(entry, tracked, outcome), _probes(step, outcome.description)
        expectations = [
            Expectation(clause, Equals(seen.SKIPPED, None), entry),
            *self._texels(entry, outcome, clause),
            *self._traffic(index, entry, outcome),
            *_sampler(entry, outcome, tracked, probes),
        ]
        self.last_use[entry] = index
        if outcome.is_description_open:
            # Only level 0 is known, and the next update may have to replace the storage.
            expectations = [each for each in expectations if _holds_for_any_fields(each.condition)]
            del self.last_use[entry]
        expectations += self._evidence(outcome)
        self.prepared.discard(entry)
        if outcome.occasion is not Occasion.UP_TO_DATE:
            self.last_upload_by[step.texture] = step.reader
        request = replace(step, sample=False, probes=probes)
        return PlannedStep(request, expectations, clause, suspect=_suspect(outcome))

    def _evidence(self, outcome: Outcome) -> Iterator[Expectation]:
        """Colours that the GPU has never held must be seen to go there, or no limit on uploads means much."""
        if self.known_colors is None or outcome.occasion is Occasion.UP_TO_DATE:
            return
        texels = memoryview(outcome.images[0]).cast("I")
        if len(self.textures.by_name) > 1 or outcome.images[1:] or len(texels) > MOST_TEXELS_TO_COUNT_COLORS:
            self.known_colors = None
            return
        new = set(texels) - self.known_colors
        self.known_colors |= new
        if len(new) >= LEAST_COLORS_THAT_NEED_AN_UPLOAD:
            sent = AtLeast(seen.UPLOADED, BYTES_PER_TEXEL * len(new))
            yield Expectation("CACHE-2", sent, THE_REST, role=Role.EVIDENCE)

    def _clause(self, entry: Entry, tracked: Tracked, outcome: Outcome) -> str:
        reader, name = entry
        if outcome.occasion is Occasion.UP_TO_DATE:
            if entry in self.prepared:
                return "CACHE-14"
            return "CACHE-3" if outcome.images == (texels_of(tracked.texture),) else "CACHE-4"
        by_other = self.last_upload_by.get(name, reader) != reader
        return OCCASION_CLAUSES.get(outcome.occasion, "CACHE-12" if by_other else "CACHE-3")

    def _texels(self, entry: Entry, outcome: Outcome, clause: str) -> Iterator[Expectation]:
        state, (image, *others) = outcome.description, outcome.images
        sizes, is_resized = level_sizes(state.width, state.height, state.mipmaps), clause == "CACHE-6"
        yield Expectation(clause, StartsWith(seen.SIZES, sizes[:1]), entry)
        yield Expectation(
            "CACHE-7" if state.mipmaps and not is_resized else "CACHE-6", Equals(seen.SIZES, sizes), entry
        )
        is_srgb = Equals(seen.SRGB, state.color_space == "srgb")
        yield Expectation("CACHE-6" if is_resized else "CACHE-10", is_srgb, entry)
        if outcome.occasion is Occasion.FIRST_USE:
            start = image[: BYTES_PER_TEXEL * TEXELS_TO_TELL_DECODING]
            yield Expectation("CACHE-10", NotDecodedFrom(seen.TEXELS, start), entry)
        yield Expectation(clause, LevelZeroFrom(seen.TEXELS, state.width, outcome.images), entry)
        if is_seen_before := outcome.occasion is Occasion.UP_TO_DATE and entry in self.last_use:
            yield Expectation(clause, SameAsStep(seen.TEXELS, self.last_use[entry]), entry)
        if len(sizes) == 1 or others:
            return
        color, texels = image[:BYTES_PER_TEXEL], memoryview(image).cast("I")
        if image == color * len(texels):
            yield Expectation("CACHE-7", LevelsAreColor(seen.TEXELS, list(color)), (entry, "levels"))
        elif not is_seen_before and (len(texels) <= MOST_NOISY_TEXELS or _has_few_colors(texels)):
            yield Expectation("CACHE-7", LevelsInRange(seen.TEXELS), (entry, "levels"))

    def _traffic(self, index: int, entry: Entry, outcome: Outcome) -> Iterator[Expectation]:
        is_prepared = entry in self.prepared and outcome.occasion is Occasion.UP_TO_DATE
        yield Expectation(
            "CACHE-14" if is_prepared else "CACHE-2", AtMost(seen.UPLOADED, outcome.upload_limit), "waste"
        )
        is_after_loss = outcome.occasion is Occasion.AFTER_LOSS
        yield Expectation(
            "CACHE-13" if is_after_loss else "CACHE-2", Equals(seen.VERSION_ADDED, 0), "version"
        )
        if outcome.region and entry in self.last_use:
            box = BYTES_PER_TEXEL * outcome.region.width * outcome.region.height
            yield Expectation(
                "CACHE-5", WithinDirtyRegion(seen.UPLOADED, box), index, needs="regional-updates"
            )


def _suspect(outcome: Outcome) -> Suspect | None:
    return Suspect("CACHE-9", "anisotropy") if outcome.description.anisotropy > 1 else None


def _has_few_colors(texels: Sequence[int]) -> bool:
    # The first few texels give noise away.
    return all(len(set(part)) <= FEW_COLORS for part in (texels[:MOST_NOISY_TEXELS], texels))


def _holds_for_any_fields(condition: Condition) -> bool:
    return isinstance(condition, LevelZeroFrom | StartsWith) or condition.field in (
        seen.SKIPPED,
        seen.UPLOADED,
        seen.VERSION_ADDED,
    )


def _probes(step: Use, state: Description) -> tuple[Probe, ...]:
    if step.sample is True:
        return ((0.5 / state.width, 0.5 / state.height, 0), *PROBES)
    probes = step.sample or ()
    require(len(probes) <= MAX_PROBES, f"a use takes at most {MAX_PROBES} samples")
    is_near = all(abs(number) <= MAX_PROBE_COORDINATE for probe in probes for number in probe)
    require(is_near, f"a sample's coordinates are limited to ±{MAX_PROBE_COORDINATE}")
    return probes


def _sampler(
    entry: Entry, outcome: Outcome, tracked: Tracked, probes: tuple[Probe, ...]
) -> Iterator[Expectation]:
    def if_sampled(clause: str, condition: Condition, subject: Hashable = None) -> Expectation:
        # A shader that fetches texels filters and wraps by itself, out of the harness's sight.
        return Expectation(
            clause, condition, subject or (entry, "sampler", clause), unless=seen.BINDS_NO_SAMPLER
        )

    state, min_filters = outcome.description, [outcome.description.min_filter]
    if len(level_sizes(state.width, state.height, state.mipmaps)) == 1:
        min_filters = like_min_filters(state.min_filter)
    clauses = ["CACHE-8"]
    if outcome.occasion is Occasion.UP_TO_DATE and tracked.has_unannounced_fields:
        clauses.append("CACHE-4")
    # A filter that is wrong with a request for anisotropy may well be wrong because of it.
    for clause in [*clauses, "CACHE-9"] if state.anisotropy > 1 else clauses:
        yield if_sampled(clause, Equals(seen.FILTER, state.filter))
        yield if_sampled(clause, OneOf(seen.MIN_FILTER, min_filters))
    for clause in clauses:
        yield if_sampled(clause, Equals(seen.WRAP, (state.wrap, state.wrap)))
    is_trilinear = (state.filter, state.min_filter) == ("linear", "linear-mipmap-linear")
    for clause in ["CACHE-9"] if outcome.occasion is Occasion.FIRST_USE and state.anisotropy > 1 else clauses:
        yield if_sampled(clause, Grants(seen.ANISOTROPY, state.anisotropy, may_be_dropped=not is_trilinear))
    # Anisotropic filtering has no one right result.
    if probes and state.anisotropy == 1:
        sampled = SampledWith(
            seen.SAMPLES, state.filter, state.min_filter, state.wrap, state.color_space, probes
        )
        yield if_sampled("CACHE-10", replace(sampled, probes=probes[:1]), entry)
        yield if_sampled("CACHE-8", sampled, entry)
