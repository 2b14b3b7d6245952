"""The state machine of the content profile."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate.choices import Choices
from conformance.machines.base import action
from conformance.machines.engine_rules import UnannouncedEdits
from conformance.machines.transfers import Transfers
from refmodel.core.steps import Step
from refmodel.resources.steps import DrawResource


class ContentMachine(UnannouncedEdits, Transfers):
    profile = "content"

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
