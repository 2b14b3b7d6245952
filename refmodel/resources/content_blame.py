"""Says which CONT clause a wrong draw breaks, by what has happened to its resource since the last one."""

from collections.abc import Hashable
from dataclasses import replace

from refmodel.core.steps import Restore, Step
from refmodel.resources.buffers import EngineBuffer
from refmodel.resources.engine import Resources
from refmodel.resources.steps import (
    RGBA8,
    Copy,
    DefineTarget,
    DefineTexture,
    DrawResource,
    ResourceStep,
    Update,
)
from refmodel.resources.targets import further_kinds
from refmodel.resources.textures import EngineTexture

NEW_TEXTURE, OTHER_FORMAT, UPDATED, OTHER_SOURCE = "CONT-1", "CONT-2", "CONT-3", "CONT-4"
REDEFINED, BUFFER, AFTER_A_LOSS, UNDISTURBED, TARGET = "CONT-5", "CONT-9", "CONT-10", "CONT-11", "CONT-12"
OTHER_TARGET, COPIED = "CONT-14", "CONT-15"


class ContentBlame:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources.by_name
        self._at_stake: dict[str, str] = {}
        """For each resource that has changed since it was drawn."""
        self._drawn: set[Hashable] = set()

    def follow(self, step: Step) -> None:
        """This comes before the step is carried out."""
        if isinstance(step, Restore):
            self._at_stake = dict.fromkeys(self._resources, AFTER_A_LOSS)
        if not isinstance(step, ResourceStep):
            return
        earlier = self._resources.get(step.name)
        if isinstance(step, DefineTexture):
            self._at_stake[step.name] = REDEFINED if earlier else self._of_a_new_texture(step)
        elif not earlier:
            self._at_stake.pop(step.name, None)
        elif isinstance(step, Copy):
            self._at_stake[step.name] = COPIED
        elif isinstance(step, Update) and step.announced and self._at_stake.get(step.name) != AFTER_A_LOSS:
            had_plain_data = isinstance(earlier, EngineTexture) and earlier.levels and _is_plain(earlier.step)
            self._at_stake[step.name] = UPDATED if had_plain_data else OTHER_SOURCE

    def clause_of(self, draw: DrawResource) -> str:
        resource, clause = self._resources[draw.name], self._at_stake.pop(draw.through or draw.name, None)
        if isinstance(resource, EngineBuffer):
            return clause or BUFFER
        if isinstance(target := self._resources[draw.through or draw.name], DefineTarget):
            if draw.through and clause == COPIED:
                clause = None
            return clause or (OTHER_TARGET if any(further_kinds(target)) else TARGET)
        if draw.read and isinstance(resource, EngineTexture) and resource.levels:
            self._drawn.add(subject_of(resource.step))
        return clause or UNDISTURBED

    def _of_a_new_texture(self, step: DefineTexture) -> str:
        # One like it was right, so another texture is in its way.
        if subject_of(step) in self._drawn:
            return UNDISTURBED
        if step.source_of or not _is_plain(step):
            return OTHER_SOURCE
        return NEW_TEXTURE if step.format == RGBA8 else OTHER_FORMAT


def subject_of(step: DefineTexture) -> Hashable:
    """Textures that are described alike are one subject, so a wrong upload is not blamed on their order."""
    return replace(step, name="", data=step.data and 1, spot=None)


def _is_plain(step: DefineTexture) -> bool:
    return step.source == "array" and not step.flip_y and not step.premultiply
