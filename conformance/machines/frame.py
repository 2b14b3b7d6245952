"""The state machine of the frame profile."""

from collections.abc import Iterable, Iterator

from conformance.generate.choices import Choices
from conformance.generate.scenes import some_scene
from conformance.machines.base import Machine, action
from conformance.machines.texture_rules import RUN_LENGTHS
from refmodel.core.steps import (
    DrawFrame,
    EditBuffer,
    MakeScene,
    PaintHost,
    Reader,
    SetMaterial,
    SetShared,
    Step,
)
from refmodel.frames.scene import COLOR_BYTES, MATRIX_BYTES
from refmodel.frames.scene_builder import SceneBuilder


class FrameMachine(Machine):
    profile = "frame"

    def opening(self, choices: Choices) -> list[Step]:
        return [
            some_scene(choices, with_atlases=self.target_has("compressed-textures") and choices.chance(40))
        ]

    @action(4, share=100)
    def draw(self, choices: Choices) -> Iterator[Step]:
        yield self.some_frame(choices, choices.pick(self.readers))

    @action(3, share=35)
    def draw_with_a_second_backend(self, choices: Choices) -> Iterator[Step]:
        yield self.some_frame(choices, 1)

    @action(6, share=100)
    def edit_buffer(self, choices: Choices) -> Iterator[Step]:
        name = choices.pick(list(self.scene.buffers))
        unit = MATRIX_BYTES if name.endswith(".matrices") else choices.pick((1, 4))
        units = len(self.scene.buffers[name].data) // unit
        for index in range(choices.weighted({1: 5, 2: 4, 3: 1, 4: 1})):
            times = choices.pick(RUN_LENGTHS) if index and choices.chance(20) else 1
            if choices.chance(85):
                first = choices.below(units)
                length = choices.number(1, min(units - first, choices.pick((2, units))))
                yield EditBuffer(name, first * unit, length * unit, times)
            else:
                yield EditBuffer(name, times=times)

    @action(2)
    def set_shared(self, choices: Choices) -> list[Step]:
        return _once_or_twice(choices, SetShared(_channel(choices)))

    @action(2)
    def set_material(self, choices: Choices) -> list[Step]:
        return _once_or_twice(
            choices, SetMaterial(choices.pick(list(self.scene.materials)), _channel(choices))
        )

    @action(3, when=lambda machine: machine.hosts)
    def paint_host(self, choices: Choices) -> list[Step]:
        return _once_or_twice(choices, PaintHost(choices.pick(self.hosts)))

    def some_frame(self, choices: Choices, reader: Reader) -> DrawFrame:
        passes = len(self.scene.passes)
        return DrawFrame((choices.below(passes),) if passes > 1 and choices.chance(25) else None, reader)

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        if not isinstance(steps[-1], DrawFrame) and choices.chance(55):
            steps.append(self.some_frame(choices, choices.pick(self.readers)))
        return steps

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.steps.append(step)
            if isinstance(step, MakeScene):
                self.scene = SceneBuilder(step).scene
                self.hosts = [name for name, map in self.scene.maps.items() if map.kind == "host"]
                self.readers: list[Reader] = [0]
            elif isinstance(step, DrawFrame):
                self.readers = sorted({*self.readers, step.reader})

    def closing(self) -> list[Step]:
        return [] if isinstance(self.steps[-1], DrawFrame) else [DrawFrame()]

    def most_rules(self) -> int:
        return 18


def _channel(choices: Choices) -> int | None:
    return choices.below(COLOR_BYTES) if choices.chance(50) else None


def _once_or_twice(choices: Choices, step: Step) -> list[Step]:
    return [step] * choices.weighted({1: 2, 2: 1})
