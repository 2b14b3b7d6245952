"""The `cache` profile: the CACHE clauses.

`NamedTextures` carries out each change on the model's textures, and a `Cache` for each of two readers says
what a use must leave on the GPU and how much it may send. `cache_rules` turns that into expectations.
"""

from collections.abc import Iterator
from dataclasses import replace

from refmodel.core import observations as seen
from refmodel.core import steps
from refmodel.core.conditions.values import AtLeast
from refmodel.core.expectations import THE_REST, Expectation, PlannedStep, Role
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import MAX_TIMES, InvalidProgram, Prepare, Probe, Step, TextureStep, Use, require
from refmodel.textures import cache_rules as rules
from refmodel.textures.cache import Cache, Occasion, Outcome
from refmodel.textures.cache_blame import CacheBlame, Entry, suspect_of_an_error
from refmodel.textures.named_textures import NamedTextures, Tracked
from refmodel.textures.source import Description

STEP_CLAUSES: dict[type[Step], str] = {
    steps.Create: "CACHE-1",
    steps.Assign: "CACHE-6",
    steps.Mark: "CACHE-3",
    steps.Paint: "CACHE-4",
    steps.SetFields: "CACHE-4",
    steps.Dispose: "CACHE-11",
}
# The least that WebGL2 guarantees.
MAX_SIDE = 2048
MAX_PROBES = 12
MAX_PROBE_COORDINATE = 1000
MOST_TEXELS_TO_COUNT_COLORS = 256
# One or two could come from clearing a rectangle, with nothing sent.
LEAST_COLORS_THAT_NEED_AN_UPLOAD = 3

# Inside and outside the texture on each axis; magnified, minified and between levels.
PROBES: list[Probe] = [
    *[(0.37, 0.59, 0), (0.71, 0.23, 0), (1.29, 0.41, 0), (-0.19, 0.83, 0), (0.43, 1.21, 0), (0.91, -0.31, 0)],
    *[(0.37, 0.59, 1), (0.81, 0.13, 1), (0.29, 0.69, 0.75), (0.61, 0.31, 0.75), (0.13, 0.87, 2.25)],
]


class CacheOracle:
    def __init__(self) -> None:
        self.needs: set[str] = set()
        self.textures = NamedTextures()
        self.caches = (Cache(), Cache())
        self.blame = CacheBlame()
        self.last_use: dict[Entry, int] = {}
        self.known_colors: set[int] | None = set()
        """Those that a reader may hold, and may share with the other. None once that is no longer sure."""

    def plan(self, index: int, step: Step) -> PlannedStep:
        match step:
            case steps.Lose():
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
        if isinstance(step, steps.Mark | steps.Assign):
            for cache in self.caches:
                cache.hear(texture, applied.region)
        may_throw = texture.disposed and not isinstance(step, steps.Dispose)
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
        self.blame.prepared.add(entry)
        self.known_colors = None
        is_size_known = not tracked.has_unannounced_fields and not outcome.is_description_open
        expectations = list(rules.prepared_texture_is_resident(outcome, is_size_known=is_size_known))
        return PlannedStep(step, expectations, "CACHE-14", suspect=suspect_of_an_error(outcome))

    def _use(self, index: int, step: Use) -> PlannedStep:
        # All uses but the first are up to date, so together they may do no more than one.
        require(1 <= step.times <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
        entry, tracked, outcome = self._take_in(step)
        if outcome.occasion is Occasion.DISPOSED:
            skipped = list(rules.disposed_texture_is_skipped(index))
            return PlannedStep(replace(step, sample=False), skipped, "CACHE-11")
        blame, probes = self.blame.of_a_use(entry, tracked, outcome), _probes(step, outcome.description)
        use = rules.TextureUse(index, entry, outcome, blame, probes, self.last_use.get(entry))
        expectations = list(rules.of_a_use(use))
        self.last_use[entry] = index
        if outcome.is_description_open:
            # Only level 0 is known, and the next update may have to replace the storage.
            expectations = [each for each in expectations if rules.holds_for_any_fields(each.condition)]
            del self.last_use[entry]
        expectations += self._evidence(outcome)
        request = replace(step, sample=False, probes=probes)
        return PlannedStep(request, expectations, blame.texels, suspect=suspect_of_an_error(outcome))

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


def _probes(step: Use, state: Description) -> tuple[Probe, ...]:
    if step.sample is True:
        return ((0.5 / state.width, 0.5 / state.height, 0), *PROBES)
    probes = step.sample or ()
    require(len(probes) <= MAX_PROBES, f"a use takes at most {MAX_PROBES} samples")
    is_near = all(abs(number) <= MAX_PROBE_COORDINATE for probe in probes for number in probe)
    require(is_near, f"a sample's coordinates are limited to ±{MAX_PROBE_COORDINATE}")
    return probes
