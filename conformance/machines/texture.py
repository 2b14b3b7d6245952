"""The state machine of the texture profile."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.machines.base import action
from conformance.machines.texture_rules import TextureRules, has_live
from refmodel.core.steps import Ask, Assign, Create, Dispose, Mark, Read, SourceStep, Step, TextureStep
from refmodel.textures.source import LAYERED_DIMENSIONS

HUGE_SIDES = (32768, 1, 65537, 46341, 100003, 4097)


class TextureMachine(TextureRules):
    profile = "texture"
    names = "abcdef"

    def __init__(self) -> None:
        super().__init__()
        self.labels: defaultdict[str, list[str]] = defaultdict(list)
        self.used_dimension: list[str] = []

    @action(8, share=100)
    def ask(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick([*self.live, *self.live, *self.live, *self.disposed])
        if not self.labels[name]:
            yield Read(name, label=self.next_label())
        recent = self.labels[name][-4:] or [self.next_label()]
        yield from (Ask(name, choices.pick(recent)) for _ in range(choices.number(1, 3)))

    @action(1, when=has_live)
    def ask_about_the_future(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield Read(name, label=self.next_label())
        yield Ask(name, self.next_label(), ahead=choices.pick((1, 2, 1000)))

    # These three are rarer, because a target that lacks their capability cannot run any of the program.
    @action(4, when=has_live, needs=["validation"], share=25)
    def offer_an_invalid_source(self, choices: Choices) -> Iterator[Step]:
        source = sources.invalid_source(choices)
        yield Create("refused", source) if choices.chance(50) else Assign(choices.pick(self.live), source)

    @action(1, when=has_live, needs=["validation"], share=20)
    def mark_an_invalid_region(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        source = self.model(name).source
        yield Mark(name, choices.pick(sources.bad_regions(source.width, source.height, source.layers)))

    @action(1, when=has_live, needs=["huge-textures"], share=20)
    def assign_a_huge_source(self, choices: Choices) -> Iterator[Step]:
        sides = choices.pick(HUGE_SIDES), choices.pick(HUGE_SIDES)
        yield Assign(choices.pick(self.live), sources.valid_source(choices, sides, with_data=False))

    # Rarer still, since few targets opt in. A program keeps to one dimension, because each is a choice.
    @action(12, when=lambda machine: machine.live and machine.dimensions(), share=12)
    def take_layers(self, choices: Choices) -> Iterator[Step]:
        dimension, unused = choices.pick(self.dimensions()), self.names[len(self.textures.by_name) :]
        name = choices.pick([*unused[:1], *self.live])
        if self.target_has("validation") and choices.chance(10):
            yield Create("refused", choices.pick(sources.invalid_layered_sources(dimension)))
        yield (Assign if name in self.live else Create)(name, sources.layered_source(choices, dimension))

    def dimensions(self) -> list[str]:
        return self.used_dimension or [each for each in LAYERED_DIMENSIONS if self.target_has(each)]

    def next_label(self) -> str:
        return f"v{len(self.steps)}"

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        """Asks what the steps made dirty, or keeps their version to ask about later."""
        last = steps[-1]
        if isinstance(last, Mark | Assign | Dispose) and choices.chance(35):
            return [Read(last.texture, label=self.next_label()), *steps, Ask(last.texture, self.next_label())]
        if isinstance(last, TextureStep) and choices.chance(45):
            return [*steps[:-1], replace(last, label=f"v{len(self.steps) + len(steps) - 1}")]
        return steps

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            super().perform([step])
            if isinstance(step, SourceStep) and step.source and step.source.layers is not None:
                self.used_dimension = [str(step.source.dimension)]
            if isinstance(step, TextureStep) and step.label:
                self.labels[step.texture].append(step.label)

    def closing(self) -> list[Step]:
        return [Dispose(name) for name in self.live]

    def most_rules(self) -> int:
        return 40
