"""The rules that the machines of an engine's profiles share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import get_args

from conformance.files.spec import KINDS, kinds_for
from conformance.generate import resources as make
from conformance.generate.choices import Choices
from conformance.machines.base import Machine, action
from refmodel.core.encodings import ENCODINGS
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.buffers import EngineBuffer
from refmodel.resources.engine import Resources
from refmodel.resources.steps import (
    RGBA8,
    DefineBuffer,
    DefineMesh,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    DrawResource,
    Idle,
    ReadBack,
    ResourceStep,
    Role,
    SetSampling,
    Update,
    Write,
)
from refmodel.resources.targets import fits_target, is_resized
from refmodel.resources.textures import EngineTexture

NAMES = "abcde"
TARGET, SECOND_TARGET = TARGETS = "t", "u"
MAX_LOSSES = 2
# An image is 2D and RGBA8, so the programs of a second theme have no other dimension or format.
THEMES = {
    tuple(KINDS): 5,
    tuple(name for name, kind in KINDS.items() if kind.group not in ("dimension", "format")): 4,
}
PERCENT_BY_GROUP = {
    "dimension": 30,
    "format": 7,
    "sampling": 50,
    "mips": 55,
    "source": 35,
    "resource": 30,
    "target": 40,
    "transfer": 40,
    "event": 60,
    "host": 70,
    "picture": 45,
}
IDLE_FRAMES = (1, 2, 3, 5, 9, 17)


class EngineRules(Machine):
    kinds: Collection[str] = ()

    def __init__(self) -> None:
        super().__init__()
        self.resources = Resources()
        self._changes: dict[str, list[Update | Write]] = {}

    def opening(self, choices: Choices) -> list[Step]:
        """Also settles which kinds the later rules choose from."""
        kinds: list[str] = []
        theme, own = choices.weighted(THEMES), kinds_for(self.profile)
        offered = [name for name in theme if name in own and self.target_has(name)]
        counts = Counter(KINDS[name].group for name in offered)
        for name in offered:
            # A target with few kinds of a group meets each of them more often.
            percent = max(PERCENT_BY_GROUP[KINDS[name].group], 70 // counts[KINDS[name].group])
            if choices.chance(percent) and self.target_has(*kinds, name):
                kinds.append(name)
        if any("target" in name for name in kinds) and self.target_has(*kinds, "render-targets"):
            kinds.append("render-targets")
        self.kinds = kinds
        if not choices.chance(95):
            return []
        return self.follow_up(choices, [make.some_texture(choices, kinds, NAMES[0])])

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.steps.append(step)
            self.apply(step)

    def apply(self, step: Step) -> None:
        self.resources.apply(step)
        if isinstance(step, Update | Write):
            self._changes.setdefault(step.name, []).append(step)
        elif isinstance(step, DefineTexture | DefineBuffer | DefineMesh):
            self._changes.pop(step.name, None)

    @property
    def textures(self) -> list[EngineTexture]:
        return [
            each for name in self.drawable if isinstance(each := self.resources.by_name[name], EngineTexture)
        ]

    @property
    def drawable(self) -> list[str]:
        """The newest first, so that a choice keeps its meaning when shrinking removes an older one."""
        return [name for name in reversed(self.resources.by_name) if name not in TARGETS]

    @property
    def free_names(self) -> list[str]:
        return [name for name in NAMES if name not in self.resources.by_name]

    def can_lose(self) -> bool:
        return "loss" in self.kinds and self.steps.count(Lose()) < MAX_LOSSES

    def can_idle(self) -> bool:
        return any(offer.allows({"idle-frames": 10 * max(IDLE_FRAMES)}) for offer in self.offers)

    def past_changes(self) -> list[Update | Write]:
        """Those that still fit their resource."""
        return [each for name in self.drawable for each in self._changes.get(name, ())]

    def shareable(self) -> list[EngineTexture]:
        is_possible = "shared-sources" in self.kinds and self.free_names
        return [each for each in self.textures if is_possible and each.step.data is not None]

    def redefinable(self) -> list[str]:
        shown_twice = [
            each.step.name
            for each in self.textures
            if each.step.source == "canvas" and each.source.textures[1:]
        ]
        return [name for name in self.drawable if "redefinition" in self.kinds and name not in shown_twice]

    def fitting_a_target(self) -> list[EngineTexture]:
        format = "rgba16float" if "float-targets" in self.kinds else RGBA8
        return [
            each for each in self.textures if "render-targets" in self.kinds and fits_target(each, format)
        ]

    @action(5, when=lambda machine: machine.free_names, share=100)
    def create(self, choices: Choices) -> Iterator[Step]:
        yield self.creation(choices)

    @action(3, when=shareable)
    def share_a_source(self, choices: Choices) -> Iterator[Step]:
        first = choices.pick(self.shareable()).step
        sampling = make.some_sampling(choices, self.kinds, first)
        yield replace(first, name=self.free_names[0], source_of=first.name, sampling=sampling)

    @action(10, when=lambda machine: machine.drawable, share=100)
    def update(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(self.drawable)
        yield from (self.change(choices, name) for _ in range(choices.weighted({1: 6, 2: 3, 4: 1})))

    @action(2, when=lambda machine: machine.past_changes())
    def send_again(self, choices: Choices) -> Iterator[Step]:
        """The same data in the same place, or the same but for one cell."""
        yield replace(
            choices.pick(self.past_changes()), spot=choices.below(99) if choices.chance(40) else None
        )

    @action(1, when=lambda machine: machine.can_idle(), share=30)
    def idle(self, choices: Choices) -> Iterator[Step]:
        yield Idle(choices.pick(IDLE_FRAMES))

    @action(4, when=redefinable)
    def redefine(self, choices: Choices) -> Iterator[Step]:
        yield self.redefinition(choices, choices.pick(self.redefinable()))

    @action(3, when=lambda machine: machine.textures and "sampling-changes" in machine.kinds)
    def set_sampling(self, choices: Choices) -> Iterator[Step]:
        texture = choices.pick(self.textures).step
        yield SetSampling(texture.name, make.some_sampling(choices, self.kinds, texture))

    @action(4, when=lambda machine: machine.drawable)
    def draw(self, choices: Choices) -> Iterator[Step]:
        yield self.frame(choices)

    @action(4, when=fitting_a_target)
    def draw_through_a_target(self, choices: Choices) -> Iterator[Step]:
        texture = choices.pick(self.fitting_a_target())
        yield from self.defining(self.target_for(choices, texture))
        yield DrawResource(texture.step.name, through=TARGET)

    def target_for(self, choices: Choices, texture: EngineTexture) -> DefineTarget:
        """Most are the present one, at the texture's size."""
        target, present = (
            make.some_target(choices, self.kinds, TARGET, texture.step),
            self.resources.by_name.get(TARGET),
        )
        if not isinstance(present, DefineTarget) or is_resized(present, target):
            return target
        if fits_target(texture, present.format) and choices.chance(70):
            return replace(present, width=target.width, height=target.height)
        return target

    def defining(self, target: DefineTarget) -> Iterator[Step]:
        present = self.resources.by_name.get(target.name)
        if present == target:
            return
        if isinstance(present, DefineTarget) and not (
            "redefinition" in self.kinds and is_resized(present, target)
        ):
            yield DisposeResource(target.name)
        yield target

    @action(2, when=lambda machine: machine.resources.by_name)
    def dispose(self, choices: Choices) -> Iterator[Step]:
        yield DisposeResource(choices.pick(list(self.resources.by_name)))

    @action(5, when=can_lose, share=100)
    def lose_and_restore(self, choices: Choices) -> Iterator[Step]:
        yield Lose()
        if "while-lost" in self.kinds and self.drawable:
            name = choices.pick(self.drawable)
            meanwhile = [self.change(choices, name), DisposeResource(name)]
            meanwhile += [self.creation(choices)] if self.free_names else []
            meanwhile += [self.redefinition(choices, name)] if name in self.redefinable() else []
            yield (step := choices.pick(meanwhile))
            if (
                "drawing-while-lost" in self.kinds
                and isinstance(step, ResourceStep)
                and not isinstance(step, DisposeResource)
            ):
                yield self.frame_of(step.name)
        elif "drawing-while-lost" in self.kinds and self.drawable:
            yield self.frame_of(choices.pick(self.drawable))
        yield Restore()

    def frame(self, choices: Choices) -> Step:
        return DrawResource(choices.pick(self.drawable))

    def frame_of(self, name: str) -> Step:
        return DrawResource(name)

    def creation(self, choices: Choices) -> ResourceStep:
        roles = [role for role in get_args(Role) if f"{role}-buffers" in self.kinds]
        if roles and choices.chance(50):
            return make.some_buffer(choices, self.kinds, self.free_names[0], choices.pick(roles))
        return make.some_texture(choices, self.kinds, self.free_names[0])

    def change(self, choices: Choices, name: str) -> Step:
        if isinstance(buffer := self.resources.by_name[name], EngineBuffer):
            return make.some_write(choices, buffer.step)
        return make.some_update(choices, self.resources.named(name, EngineTexture))

    def redefinition(self, choices: Choices, name: str) -> Step:
        """Half of the textures keep their size, so only something else tells that storage does not fit."""
        if isinstance(buffer := self.resources.by_name[name], EngineBuffer):
            return make.some_buffer(choices, self.kinds, name, buffer.step.role)
        old = self.resources.named(name, EngineTexture)
        new = make.some_texture(choices, self.kinds, name, old.step.dimension)
        if ENCODINGS[new.format].block[:2] == old.encoding.block[:2] and choices.chance(50):
            return replace(new, width=old.step.width, height=old.step.height)
        return new

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        last = steps[-1]
        if (
            isinstance(last, ResourceStep)
            and not isinstance(last, DrawResource | DisposeResource | ReadBack)
            and choices.chance(75)
        ):
            steps.append(DrawResource(last.name))
        return steps

    def closing(self) -> list[Step]:
        return [DrawResource(name) for name in self.drawable]


class UnannouncedEdits(EngineRules):
    """For the profiles that look at data."""

    def editable(self) -> list[EngineTexture]:
        return [each for each in self.textures if each.step.data is not None and not each.is_image]

    @action(2, when=editable, share=40)
    def edit_unannounced(self, choices: Choices) -> Iterator[Step]:
        yield replace(make.some_update(choices, choices.pick(self.editable())), announced=False)
