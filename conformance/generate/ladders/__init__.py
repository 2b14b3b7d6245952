"""The episodes that climb the ladders of SPEC.md. Their rungs are set, and all else in them is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from conformance.generate.choices import Choices
from conformance.generate.ladders import ages, counts, cycles, data, sizes
from conformance.generate.ladders.climber import Climber
from conformance.judge.offers import Offer
from refmodel.core.steps import Step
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
}


def episodes(profile: str, round: int, choices: Choices, offer: Offer) -> Iterator[list[Step]]:
    climbs = CLIMBS[profile]
    for steps in climbs[round % len(climbs)](Climber(choices, offer, is_brief=profile == "lifetime")):
        if profile == "lifetime":
            # What is drawn is for `content` to judge.
            unread = [replace(step, read=False) if isinstance(step, DrawResource) else step for step in steps]
            yield [*unread, Collect(), Close()]
        else:
            yield steps
