"""The rules by which an application copies resources and reads them back, in `content` and `lifetime`."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate import resources as make
from conformance.generate.choices import Choices
from conformance.machines.base import action
from conformance.machines.engine_rules import SECOND_TARGET, TARGET, EngineRules
from refmodel.core.steps import Step
from refmodel.resources.buffers import EngineBuffer
from refmodel.resources.steps import RGBA8, Copy, DefineTarget, DrawResource, ReadBack
from refmodel.resources.textures import EngineTexture


class Transfers(EngineRules):
    def plain_textures(self) -> list[EngineTexture]:
        return [each for each in self.textures if each.is_plain]

    def can_copy_a_texture(self) -> bool:
        return "texture-copies" in self.kinds and bool(self.free_names and self.plain_textures())

    def readable(self, kind: str) -> list[str]:
        if kind not in self.kinds:
            return []
        if kind == "texture-reads":
            return [each.step.name for each in self.plain_textures()]
        if kind == "target-reads":
            return [
                name
                for name in self.resources.filled
                if self.resources.named(name, DefineTarget).format == RGBA8
            ]
        return [name for name in self.drawable if isinstance(self.resources.by_name[name], EngineBuffer)]

    @action(5, when=can_copy_a_texture, needs=["texture-copies"])
    def copy_a_texture(self, choices: Choices) -> Iterator[Step]:
        source = choices.pick(self.plain_textures())
        others = [
            each.step for each in self.plain_textures() if each is not source and not each.source.textures[1:]
        ]
        if others and choices.chance(70):
            destination = choices.pick(others)
        else:
            yield (destination := make.some_texture(choices, (), self.free_names[0]))
        yield make.some_copy(choices, source.step, destination)

    @action(
        4,
        when=lambda machine: "target-copies" in machine.kinds and machine.fitting_a_target(),
        needs=["target-copies"],
    )
    def copy_a_target(self, choices: Choices) -> Iterator[Step]:
        texture = choices.pick(self.fitting_a_target())
        source = self.target_for(choices, texture)
        yield from self.defining(source)
        yield DrawResource(texture.step.name, through=TARGET)
        yield from self.defining(replace(source, name=SECOND_TARGET, samples=1))
        yield Copy(SECOND_TARGET, TARGET)

    @action(4, when=lambda machine: machine.readable("texture-reads"), needs=["texture-reads"])
    def read_a_texture(self, choices: Choices) -> Iterator[Step]:
        yield from self._change_and_read(choices, choices.pick(self.readable("texture-reads")))

    @action(4, when=lambda machine: machine.readable("buffer-reads"), needs=["buffer-reads"])
    def read_a_buffer(self, choices: Choices) -> Iterator[Step]:
        yield from self._change_and_read(choices, choices.pick(self.readable("buffer-reads")))

    @action(6, when=lambda machine: machine.readable("target-reads"), needs=["target-reads"])
    def read_a_target(self, choices: Choices) -> Iterator[Step]:
        yield ReadBack(choices.pick(self.readable("target-reads")))

    def _change_and_read(self, choices: Choices, name: str) -> Iterator[Step]:
        """An engine that uploads at a draw must also do so at a read."""
        if choices.chance(50):
            yield self.change(choices, name)
        yield ReadBack(name)
