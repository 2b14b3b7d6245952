"""The state machine of the cache profile."""

from collections.abc import Iterable, Iterator

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.machines.base import action
from conformance.machines.texture_rules import TextureRules, has_live
from refmodel.core.steps import Area, Lose, Mark, Prepare, Reader, SetFields, Step, TextureStep, Use

# A software driver compiles a shader for each sampler state that it meets, and all of them again after a
# loss. So few uses are sampled, and few programs have losses.
SAMPLE_PERCENT = 3
MAX_LOSSES = 4


class CacheMachine(TextureRules):
    profile = "cache"
    names = "abcd"

    def __init__(self) -> None:
        super().__init__()
        self.readers: list[Reader] = [0]
        self.used_versions: dict[tuple[int, str], int] = {}
        self.losses = 0

    @action(4)
    def use(self, choices: Choices) -> Iterator[Step]:
        yield self.some_use(choices, choices.pick([*self.live, *self.live, *self.disposed]))

    @action(8, when=has_live, share=50)
    def use_with_a_second_backend(self, choices: Choices) -> Iterator[Step]:
        yield Use(choices.pick(self.live), reader=1)

    @action(6, when=has_live)
    def change_field(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield SetFields(name, sources.field_change(choices, self.model(name).source))
        yield self.announcement(choices, name)

    @action(3, when=has_live, needs=["prepare-texture"], share=30)
    def prepare(self, choices: Choices) -> Iterator[Step]:
        name, reader = choices.pick(self.live), choices.pick(self.readers)
        if choices.chance(60):
            yield self.announcement(choices, name)
        yield from (Prepare(name, reader), Use(name, reader))

    @action(2, when=lambda machine: machine.with_data())
    def repaint_in_parts(self, choices: Choices) -> Iterator[Step]:
        """Ends on one colour after a regional update, so that the mip levels can be judged."""
        name = choices.pick(self.with_data())
        width, height = self.model(name).width, self.model(name).height
        color, split = sources.texels(choices, 100), choices.number(1, width)
        for x, across in ((0, split), (split, width - split)):
            yield from (Mark(name, Area(x, 0, across, height), color), Use(name)) if across else ()

    @action(2, when=lambda machine: machine.with_data())
    def paint_over_a_region(self, choices: Choices) -> Iterator[Step]:
        """A mip level that misses the last, small update keeps a trace of the one before."""
        name = choices.pick(self.with_data())
        color, area = sources.texels(choices, 100), self.area(choices, name)
        yield Mark(name, data=color)
        for data in (sources.texels(choices), color):
            yield from (Mark(name, area, data), Use(name))

    @action(3, when=lambda machine: machine.with_data())
    def paint_a_few_colours(self, choices: Choices) -> Iterator[Step]:
        """Noise leaves a mip level a wide range, and patches of colour leave it a narrow one."""
        name = choices.pick(self.with_data())
        yield Mark(name, data=sources.texels(choices, 100))
        for _ in range(choices.number(1, 3)):
            yield from (Mark(name, self.area(choices, name), sources.texels(choices, 100)), Use(name))

    @action(6, when=lambda machine: machine.losses < MAX_LOSSES, needs=["loss-recovery"], share=15)
    def lose(self, choices: Choices) -> Iterator[Step]:
        reader = choices.pick(self.readers)
        yield Lose(reader=reader)
        yield from (Use(name, reader) for name in self.live[: choices.number(0, 2)])

    def announcement(self, choices: Choices, name: str) -> Mark:
        return choices.pick((self.regional_mark, self.whole_mark))(choices, name)

    def some_use(self, choices: Choices, name: str) -> Use:
        return Use(name, choices.pick(self.readers), sample=choices.chance(SAMPLE_PERCENT))

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        last = steps[-1]
        if isinstance(last, TextureStep) and not isinstance(last, Use) and choices.chance(75):
            steps.append(self.some_use(choices, last.texture))
        return steps

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if isinstance(step, Use | Prepare):
                self._before_use(step.reader, step.texture)
            elif isinstance(step, Lose):
                self.losses += 1
                self.used_versions = {
                    key: each for key, each in self.used_versions.items() if key[0] != step.reader
                }
            super().perform([step])

    def _before_use(self, reader: Reader, name: str) -> None:
        """An upload of a texture with unannounced fields is left open, so they are announced first."""
        tracked = self.textures[name]
        will_upload = name in self.live and self.used_versions.get((reader, name)) != tracked.texture.version
        if will_upload and tracked.has_unannounced_fields:
            super().perform([Mark(name)])
        self.used_versions[reader, name] = tracked.texture.version
        self.readers = sorted({*self.readers, reader})

    def closing(self) -> list[Step]:
        return [Use(name, reader) for name in self.textures.by_name for reader in self.readers]

    def most_rules(self) -> int:
        return 24
