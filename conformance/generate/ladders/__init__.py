"""The episodes that climb the ladders of SPEC.md. Their rungs are set, and all else in them is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from conformance.files.spec import KINDS, kinds_for
from conformance.generate.choices import Choices
from conformance.generate.ladders import ages, counts, cycles, data, frames, sizes
from conformance.generate.ladders.climber import Climber
from conformance.generate.sprites import as_shows
from conformance.judge.offers import Offer
from refmodel.core.steps import Step
from refmodel.picture.stage import MAX_STYLES
from refmodel.resources.steps import Close, Collect, DrawResource

Climb = Callable[[Climber], Iterator[list[Step]]]

# One for each round of a default run, and a longer run goes through them again.
CLIMBS: dict[str, list[Climb]] = {
    "content": [
        data.repeated_data,
        counts.changes,
        sizes.sides_and_layers,
        sizes.buffers,
        ages.idleness,
        sizes.each_kind,
        counts.crowd,
        ages.many_steps,
        sizes.areas,
        ages.many_bytes,
    ],
    "lifetime": [
        ages.idleness,
        counts.changes,
        sizes.sides_and_layers,
        sizes.buffers,
        cycles.large,
        sizes.each_kind,
        counts.crowd,
        ages.many_steps,
        sizes.areas,
        cycles.ever_new_sizes,
    ],
    "picture": [
        data.repeated_data,
        counts.changes,
        frames.many_sprites,
        frames.meshes,
        ages.idleness,
        sizes.each_kind,
        counts.crowd,
        ages.many_steps,
        sizes.areas_and_sides,
        ages.many_bytes,
    ],
}


def episodes(profile: str, round: int, choices: Choices, offer: Offer) -> Iterator[list[Step]]:
    climbs, offer = CLIMBS[profile], offer.without(KINDS.keys() - kinds_for(profile))
    for steps in climbs[round % len(climbs)](Climber(choices, offer, is_brief=profile == "lifetime")):
        if profile == "lifetime":
            # What is drawn is for `content` to judge.
            unread = [replace(step, read=False) if isinstance(step, DrawResource) else step for step in steps]
            yield [*unread, Collect(), Close()]
        elif profile == "picture":
            yield as_shows(steps, choices.below(MAX_STYLES))
        else:
            yield steps
