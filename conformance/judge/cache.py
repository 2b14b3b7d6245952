"""CACHE."""

from collections.abc import Iterator

from conformance.judge.planner import PlannedStep, Program, Rule, Step, require
from conformance.judge.textures import Textures, Tracked
from refmodel.cache import Cache, Occasion, Outcome, texels_of
from refmodel.region import BYTES_PER_TEXEL
from refmodel.source import MIP_FILTERS, Description, level_sizes

STEP_CLAUSES = {
    "create": "CACHE-1",
    "assign": "CACHE-6",
    "mark": "CACHE-3",
    "paint": "CACHE-4",
    "set": "CACHE-4",
    "dispose": "CACHE-11",
}
OCCASION_CLAUSES = {
    Occasion.DISPOSED: "CACHE-11",
    Occasion.FIRST_USE: "CACHE-1",
    Occasion.AFTER_LOSS: "CACHE-13",
    Occasion.NEW_STORAGE: "CACHE-6",
}
SKIP_REPORT = "disposed resource still in use"
# The least that WebGL2 guarantees.
MAX_SIDE = 2048
MAX_PROBES = 12
TEXELS_TO_TELL_DECODING = 8

# (u, v, lod): inside and outside the texture on each axis; magnified, minified and between levels.
PROBES = [
    *[(0.37, 0.59, 0), (0.71, 0.23, 0), (1.29, 0.41, 0), (-0.19, 0.83, 0), (0.43, 1.21, 0), (0.91, -0.31, 0)],
    *[(0.37, 0.59, 1), (0.81, 0.13, 1), (0.29, 0.69, 0.75), (0.61, 0.31, 0.75), (0.13, 0.87, 2.25)],
]


class CachePlanner:
    def __init__(self, program: Program) -> None:
        self.needs: set[str] = set()
        self.textures = Textures()
        self.caches = (Cache(), Cache())
        self.last_upload_by: dict[str, int] = {}
        self.last_use: dict[tuple[int, str], int] = {}
        self.prepared: set[tuple[int, str]] = set()

    def plan(self, index: int, step: Step) -> PlannedStep:
        operation, reader = step["op"], step.get("reader", 0)
        require(reader in (0, 1), "the readers are 0 and 1")
        if operation == "lose":
            self.needs.add("loss-recovery")
            self.caches[reader].lose()
            return PlannedStep(step, [], "CACHE-13")
        if operation in ("use", "prepare"):
            return self._use(index, step, reader)
        clause = STEP_CLAUSES[operation]
        applied = self.textures.apply(step)
        require(not applied.refusal and not applied.is_bad_region, "refusals belong to the texture profile")
        assert applied.tracked
        texture = applied.tracked.texture
        require(max(texture.width, texture.height) <= MAX_SIDE, f"a side is limited to {MAX_SIDE}")
        if operation in ("mark", "assign"):
            for cache in self.caches:
                cache.hear(texture, applied.region)
        return PlannedStep(applied.request, [], clause, may_throw=texture.disposed and operation != "dispose")

    def _use(self, index: int, step: Step, reader: int) -> PlannedStep:
        name = step["texture"]
        tracked, key = self.textures.by_name[name], (reader, name)
        outcome = self.caches[reader].use(tracked.texture)
        occasion = outcome.occasion
        if occasion not in (Occasion.DISPOSED, Occasion.UP_TO_DATE):
            require(not tracked.has_unannounced_fields, "an upload with unannounced fields is open")
        if step["op"] == "prepare":
            require(occasion is not Occasion.DISPOSED, "preparing a disposed texture is open")
            return PlannedStep(step, self._prepare_rules(key, outcome), "CACHE-14")
        if occasion is Occasion.DISPOSED:
            rules = [Rule("CACHE-11", "skipped", "contains", SKIP_REPORT, index)]
            return PlannedStep(step, [*rules, Rule("CACHE-11", "uploaded", "equals", 0, index)], "CACHE-11")

        clause = self._clause(key, tracked, outcome)
        probes = _probes(step.get("sample"), outcome.description)
        rules = [
            Rule(clause, "skipped", "equals", None, key),
            *self._texel_rules(key, outcome, clause),
            *self._upload_rules(index, key, outcome),
            *_sampler_rules(key, outcome, tracked, probes),
        ]
        self.last_use[key] = index
        self.prepared.discard(key)
        if occasion is not Occasion.UP_TO_DATE:
            self.last_upload_by[name] = reader
        request = {key: value for key, value in step.items() if key != "sample"}
        blamed = "CACHE-9" if outcome.description.anisotropy > 1 else clause
        return PlannedStep(request | ({"probes": probes} if probes else {}), rules, blamed)

    def _clause(self, key: tuple[int, str], tracked: Tracked, outcome: Outcome) -> str:
        reader, name = key
        if outcome.occasion is Occasion.UP_TO_DATE:
            if key in self.prepared:
                return "CACHE-14"
            return "CACHE-3" if outcome.images == (texels_of(tracked.texture),) else "CACHE-4"
        by_other = self.last_upload_by.get(name, reader) != reader
        return OCCASION_CLAUSES.get(outcome.occasion, "CACHE-12" if by_other else "CACHE-3")

    def _prepare_rules(self, key: tuple[int, str], outcome: Outcome) -> list[Rule]:
        self.needs.add("prepare-texture")
        if outcome.occasion is not Occasion.UP_TO_DATE:
            self.last_use.pop(key, None)
        self.prepared.add(key)
        rules = [
            Rule("CACHE-14", "residentVersion", "sameAsField", "version", "residency"),
            Rule("CACHE-2", "uploaded", "atMost", outcome.upload_limit, "waste"),
        ]
        if not self.textures.by_name[key[1]].has_unannounced_fields:
            rules.append(Rule("CACHE-14", "residentBytes", "sameAsField", "byteLength", "residency"))
        return rules

    def _texel_rules(self, key: tuple[int, str], outcome: Outcome, clause: str) -> Iterator[Rule]:
        description = outcome.description
        sizes = [
            list(size) for size in level_sizes(description.width, description.height, description.mipmaps)
        ]
        is_new_chain = description.mipmaps and clause != "CACHE-6"
        yield Rule(clause, "sizes", "startsWith", sizes[:1], key)
        yield Rule("CACHE-7" if is_new_chain else "CACHE-6", "sizes", "equals", sizes, key)
        is_srgb = description.color_space == "srgb"
        yield Rule("CACHE-6" if clause == "CACHE-6" else "CACHE-10", "srgb", "equals", is_srgb, key)
        images = {"width": description.width, "images": [image.hex() for image in outcome.images]}
        if outcome.occasion is Occasion.FIRST_USE:
            start = outcome.images[0][: BYTES_PER_TEXEL * TEXELS_TO_TELL_DECODING]
            yield Rule("CACHE-10", "texels", "notDecodedFrom", start.hex(), key)
        yield Rule(clause, "texels", "levelZeroFrom", images, key)
        if outcome.occasion is Occasion.UP_TO_DATE and key in self.last_use:
            yield Rule(clause, "texels", "sameAsStep", {"step": self.last_use[key], "field": "texels"}, key)
        image, *others = outcome.images
        color = image[:BYTES_PER_TEXEL]
        if len(sizes) > 1 and not others and image == color * (len(image) // BYTES_PER_TEXEL):
            yield Rule("CACHE-7", "texels", "levelsAreColor", list(color), (key, "levels"))

    def _upload_rules(self, index: int, key: tuple[int, str], outcome: Outcome) -> Iterator[Rule]:
        is_prepared = key in self.prepared and outcome.occasion is Occasion.UP_TO_DATE
        yield Rule(
            "CACHE-14" if is_prepared else "CACHE-2", "uploaded", "atMost", outcome.upload_limit, "waste"
        )
        is_after_loss = outcome.occasion is Occasion.AFTER_LOSS
        yield Rule("CACHE-13" if is_after_loss else "CACHE-2", "versionAdded", "equals", 0, "version")
        if outcome.region and key in self.last_use:
            box = BYTES_PER_TEXEL * outcome.region.width * outcome.region.height
            yield Rule("CACHE-5", "uploaded", "withinDirtyRegion", box, index)


def _probes(sample: bool | list[list[float]] | None, description: Description) -> list[list[float]]:
    if sample is True:
        first_centre = [0.5 / description.width, 0.5 / description.height, 0]
        return [first_centre, *map(list, PROBES)]
    require(len(sample or ()) <= MAX_PROBES, f"a use takes at most {MAX_PROBES} samples")
    return [[float(u), float(v), float(lod)] for u, v, lod in sample or ()]


def _sampler_rules(
    key: tuple[int, str], outcome: Outcome, tracked: Tracked, probes: list[list[float]]
) -> Iterator[Rule]:
    state, subject = outcome.description, (key, "sampler")
    min_filters = [state.min_filter]
    if len(level_sizes(state.width, state.height, state.mipmaps)) == 1:
        within = state.min_filter.partition("-")[0]
        min_filters = [within, *(word for word in MIP_FILTERS if word.startswith(within))]
    is_trilinear = (state.filter, state.min_filter) == ("linear", "linear-mipmap-linear")
    clauses = ["CACHE-8"]
    if outcome.occasion is Occasion.UP_TO_DATE and tracked.has_unannounced_fields:
        clauses.append("CACHE-4")
    # A filter that is wrong with a request for anisotropy may well be wrong because of it.
    filter_clauses = [*clauses, "CACHE-9"] if state.anisotropy > 1 else clauses
    for clause in filter_clauses:
        yield Rule(clause, "filter", "equals", state.filter, (subject, clause))
        yield Rule(clause, "minFilter", "oneOf", min_filters, (subject, clause))
    for clause in clauses:
        yield Rule(clause, "wrap", "equals", [state.wrap, state.wrap], (subject, clause))
    request = {"requested": state.anisotropy, "mayBeDropped": not is_trilinear}
    is_first = outcome.occasion is Occasion.FIRST_USE
    for clause in ["CACHE-9"] if is_first and state.anisotropy > 1 else clauses:
        yield Rule(clause, "anisotropy", "grants", request, (subject, clause))
    # Anisotropic filtering has no one right result.
    if probes and state.anisotropy == 1:
        sampler = {"filter": state.filter, "minFilter": state.min_filter, "wrap": state.wrap}
        sampler["colorSpace"] = state.color_space
        yield Rule("CACHE-10", "samples", "sampledWith", {**sampler, "probes": probes[:1]}, key)
        yield Rule("CACHE-8", "samples", "sampledWith", {**sampler, "probes": probes}, key)
