"""The state machine of the content profile."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate.choices import Choices
from conformance.generate.resources import some_update
from conformance.machines.base import action
from conformance.machines.engine_rules import EngineRules
from refmodel.core.steps import Step
from refmodel.resources.steps import DrawResource
from refmodel.resources.textures import EngineTexture


class ContentMachine(EngineRules):
    profile = "content"

    def editable(self) -> list[EngineTexture]:
        return [each for each in self.textures if each.step.data is not None and not each.is_image]

    @action(2, when=editable, share=40)
    def edit_unannounced(self, choices: Choices) -> Iterator[Step]:
        yield replace(some_update(choices, choices.pick(self.editable())), announced=False)

    @action(2, when=lambda machine: machine.textures and machine.free_names)
    def create_one_like_another(self, choices: Choices) -> Iterator[Step]:
        """Only what happened in between can make the second go wrong."""
        first, name = choices.pick(self.textures).step, self.free_names[0]
        yield from (
            replace(first, name=name, source_of=None, data=first.data and first.data + 1),
            DrawResource(name),
        )

    def most_rules(self) -> int:
        return 16
