"""The rules that the texture and cache machines share."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.machines.base import Machine, action
from refmodel import Texture
from refmodel.core.steps import (
    Area,
    Assign,
    Create,
    Dispose,
    Mark,
    Paint,
    SetFields,
    Source,
    Step,
    Texels,
    TextureStep,
)
from refmodel.textures.named_textures import NamedTextures

# Around each depth of history that SPEC.md names, and those that implementations like.
RUN_LENGTHS = (2, 3, 7, 14, 15, 16, 30, 31, 32, 63, 64, 70, 130, 300)


def has_live(machine: "TextureRules") -> bool:
    return bool(machine.live)


class TextureRules(Machine):
    names: ClassVar[str]

    def __init__(self) -> None:
        super().__init__()
        self.textures = NamedTextures()
        self.live: list[str] = []
        self.disposed: list[str] = []

    def opening(self, choices: Choices) -> list[Step]:
        return [Create(self.names[0], sources.valid_source(choices))]

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.steps.append(step)
            if isinstance(step, TextureStep):
                self.textures.apply(step)
            if isinstance(step, Create | Dispose):
                self.disposed = [name for name in self.textures.by_name if self.model(name).disposed]
                self.live = [name for name in self.textures.by_name if name not in self.disposed]

    def model(self, name: str) -> Texture:
        return self.textures[name].texture

    @action(4, when=lambda machine: len(machine.textures.by_name) < len(machine.names), share=100)
    def create(self, choices: Choices) -> Iterator[Step]:
        yield Create(self.names[len(self.textures.by_name)], *self.new_source(choices))

    @action(6, when=has_live)
    def assign(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield Assign(name, *self.new_source(choices, name))

    @action(8, when=has_live, share=100)
    def mark_region(self, choices: Choices) -> Iterator[Step]:
        yield self.regional_mark(choices, choices.pick(self.live))

    @action(3, when=has_live)
    def mark_whole(self, choices: Choices) -> Iterator[Step]:
        yield self.whole_mark(choices, choices.pick(self.live))

    @action(3, when=has_live)
    def mark_several_regions(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield from (self.regional_mark(choices, name) for _ in range(choices.number(2, 6)))

    @action(2, when=has_live)
    def push_a_region_out_of_the_history(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield self.regional_mark(choices, name)
        corner = replace(self.area(choices, name), width=1, height=1)
        yield Mark(name, corner, self.texels(choices, name), times=choices.pick(RUN_LENGTHS))

    @action(2, when=lambda machine: machine.with_data())
    def paint_unannounced(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.with_data())
        yield Paint(name, self.area(choices, name), sources.texels(choices))

    @action(3, when=has_live)
    def set_field_unannounced(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.live)
        yield SetFields(name, sources.field_change(choices, self.model(name).source))

    @action(2, when=has_live)
    def dispose(self, choices: Choices) -> Iterator[Step]:
        yield Dispose(choices.pick(self.live))

    @action(3, when=lambda machine: machine.disposed, share=100)
    def misuse_disposed(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.disposed)
        texel = Area(0, 0, 1, 1) if self.model(name).source.layers is None else Area(0, 0, 1, 1, 0, 1)
        misuse = choices.pick((Dispose(name), Mark(name), Mark(name, texel), None))
        yield misuse or Assign(name, sources.valid_source(choices))

    def with_data(self) -> list[str]:
        return [name for name in self.live if self.model(name).data is not None]

    def new_source(self, choices: Choices, name: str | None = None) -> tuple[Source | None, str | None]:
        """A source, often much like the present one, or else the name of a texture whose source is shared."""
        if self.live and choices.chance(18):
            return None, choices.pick(self.live)
        like = self.model(name or choices.pick(self.live)) if self.live and choices.chance(65) else None
        source = sources.valid_source(
            choices, sources.size_like(choices, like.width, like.height) if like else None
        )
        if like and name and choices.chance(65):
            source = replace(
                source, mipmaps=like.mipmaps, color_space=like.color_space, min_filter=like.min_filter
            )
        return source, None

    def regional_mark(self, choices: Choices, name: str) -> Mark:
        return Mark(name, self.area(choices, name), self.texels(choices, name))

    def whole_mark(self, choices: Choices, name: str) -> Mark:
        return Mark(name, data=self.texels(choices, name, 60 if self.model(name).mipmaps else 0))

    def area(self, choices: Choices, name: str) -> Area:
        source = self.model(name).source
        region = sources.region(choices, min(source.width, 60000), min(source.height, 60000))
        area = Area(*vars(region).values())
        if source.layers is None:
            return area
        z = choices.below(source.layers)
        return replace(area, z=z, layers=choices.pick((1, choices.number(1, source.layers - z))))

    def texels(self, choices: Choices, name: str, solid_percent: int = 0) -> Texels | None:
        return None if self.model(name).data is None else sources.texels(choices, solid_percent)
