"""The state machine of the picture profile."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from conformance.generate.choices import Choices
from conformance.generate.sprites import USUAL_FRAME, Size, shelved
from conformance.machines.base import Action, action
from conformance.machines.engine_rules import TARGETS, UnannouncedEdits
from refmodel.core.steps import Step
from refmodel.picture.stage import MAX_STYLES, Stage
from refmodel.resources.meshes import EngineMesh
from refmodel.resources.steps import (
    ChangeMesh,
    DefineMesh,
    DefineTarget,
    DefineTexture,
    DisposeResource,
    Layer,
    MeshAttribute,
    ResourceStep,
    Sampling,
    SetSampling,
    Show,
    Sprite,
)
from refmodel.resources.textures import OPAQUE_SOURCES, EngineTexture

FRAMES = {USUAL_FRAME: 5, (16, 32): 1, (32, 9): 1, (13, 16): 1, (71, 41): 1}
# The model takes long over a filtered pixel.
MOST_FILTERED_TEXELS, MOST_FILTERED_PIXELS = 64, 160
# Each shows the one before it.
LAYERS = TARGETS


class PictureMachine(UnannouncedEdits):
    profile = "picture"

    def __init__(self) -> None:
        super().__init__()
        self.resources = Stage()
        self._last = Show(*USUAL_FRAME)

    def apply(self, step: Step) -> None:
        super().apply(step)
        if isinstance(step, Show):
            self._last = step

    def next_steps(self, choices: Choices, actions: Sequence[Action["PictureMachine"]]) -> list[Step]:
        """A frame is made up only once the change before it has been carried out."""
        if self.steps and not isinstance(self.steps[-1], Show) and choices.chance(70):
            return [self.frame(choices)]
        return super().next_steps(choices, actions)

    @action(3, when=lambda machine: machine.drawable and "render-layers" in machine.kinds)
    def draw_through_layers(self, choices: Choices) -> Iterator[Step]:
        names = LAYERS[: choices.number(1, len(LAYERS))]
        for name in names:
            present = self.resources.by_name.get(name)
            if not present or choices.chance(30):
                yield from [DisposeResource(name)] if present and "redefinition" not in self.kinds else []
                yield DefineTarget(name, choices.number(1, 20), choices.number(1, 12))
        frame = self._flat_frame(choices)
        nest = [(self._placed(choices, name), choices.below(len(frame.sprites) + 1)) for name in names]
        yield _nested(frame, nest)

    def creation(self, choices: Choices) -> ResourceStep:
        if "meshes" in self.kinds and choices.chance(50):
            return self._mesh(choices, self.free_names[0])
        return super().creation(choices)

    def change(self, choices: Choices, name: str) -> Step:
        if not isinstance(mesh := self.resources.by_name[name], EngineMesh):
            return super().change(choices, name)
        attribute = choices.pick(get_args(MeshAttribute)[: None if mesh.step.instances else -1])
        count = mesh.step.instances if attribute == "offsets" else mesh.quads
        first = choices.below(count)
        return ChangeMesh(name, attribute, first, choices.number(1, count - first), choices.number(2, 999))

    def redefinition(self, choices: Choices, name: str) -> Step:
        if isinstance(self.resources.by_name[name], EngineMesh):
            return self._mesh(choices, name)
        return super().redefinition(choices, name)

    def follow_up(self, choices: Choices, steps: list[Step]) -> list[Step]:
        return [self._within_kinds(choices, step) for step in steps]

    def closing(self) -> list[Step]:
        return [*shelved(map(Sprite, self.drawable), {name: self._size(name) for name in self.drawable})]

    def most_rules(self) -> int:
        return 24

    def _mesh(self, choices: Choices, name: str) -> DefineMesh:
        return DefineMesh(
            name,
            choices.number(1, 5),
            choices.number(1, 2),
            choices.number(1, 4) if "instances" in self.kinds and choices.chance(50) else 0,
            "uint8" if "byte-colors" in self.kinds and choices.chance(50) else "float32",
            "uint32" if choices.chance(30) else "uint16",
            choices.number(1, 999),
        )

    def _within_kinds(self, choices: Choices, step: Step) -> Step:
        if isinstance(step, SetSampling):
            texture = self.resources.named(step.name, EngineTexture).step
            return replace(step, sampling=self._shown_sampling(step.sampling, texture))
        if not isinstance(step, DefineTexture):
            return step
        if not step.source_of:
            is_translucent = "translucent-sprites" in self.kinds and choices.chance(50)
            step = replace(step, translucent=is_translucent and step.source not in OPAQUE_SOURCES)
            if "scaled-sprites" in self.kinds and choices.chance(40):
                step = replace(step, width=choices.pick((2, 4, 8)), height=choices.pick((2, 4, 8)))
        return replace(step, sampling=self._shown_sampling(step.sampling, step))

    def _shown_sampling(self, sampling: Sampling, texture: DefineTexture) -> Sampling:
        is_small = texture.width * texture.height <= MOST_FILTERED_TEXELS
        if "scaled-sprites" not in self.kinds or texture.translucent or not is_small:
            sampling = Sampling(wrap=sampling.wrap)
        return sampling if "tiled-sprites" in self.kinds else replace(sampling, wrap=Sampling().wrap)

    def frame(self, choices: Choices) -> Show:
        """Most are the last one again, as in an application. What has just changed is always in it."""
        frame, last = self._flat_frame(choices), self._last
        if any(each.name not in self.resources.by_name for each in last.layers) or choices.chance(15):
            return frame
        shown = [each for each in _every_sprite(last) if each.name in LAYERS]
        counts = [sum(each.name not in LAYERS for each in layer.sprites) for layer in last.layers]
        return _nested(frame, list(zip(shown, counts, strict=True)))

    def frame_of(self, name: str) -> Show:
        return Show(self._last.width, self._last.height, (Sprite(name),))

    def _flat_frame(self, choices: Choices) -> Show:
        last, names = self._last, self.drawable
        width, height = choices.weighted(FRAMES) if choices.chance(12) else (last.width, last.height)
        sprites = [each for each in _every_sprite(last) if each.name in names] if choices.chance(85) else []
        if sprites and choices.chance(20):
            sprites = [replace(each, name=choices.pick(names)) for each in sprites]
        if choices.chance(20):
            sprites = choices.shuffled(sprites)[choices.below(2) :]
        changed = [
            step.name for step in self.steps[-1:] if isinstance(step, ResourceStep) and step.name in names
        ]
        missing = [name for name in changed if all(each.name != name for each in sprites)]
        extra = [choices.pick(names) for _ in range(choices.weighted({0: 5, 1: 3, 3: 1}) if names else 0)]
        fitted: list[Sprite] = []
        for sprite in (*sprites[-7:], *(self._placed(choices, name) for name in (*extra, *missing))):
            if isinstance(shown := self.resources.by_name[sprite.name], EngineTexture):
                fitted.append(_with_factors_of(shown, sprite))
            elif all(each.name != sprite.name for each in fitted):
                fitted.append(replace(sprite, magnify=1, minify=1, tiles=1))
        return Show(width, height, tuple(fitted))

    def _placed(self, choices: Choices, name: str) -> Sprite:
        sprite = Sprite(name, choices.number(0, 14), choices.number(0, 7), style=choices.below(MAX_STYLES))
        if name in LAYERS:
            return sprite
        # So little of it is in view that an engine which culls must know its bounds exactly.
        width, height = self._size(name)
        if choices.chance(10):
            sprite = replace(sprite, x=choices.number(0, 2) - width)
        if choices.chance(10):
            sprite = replace(sprite, y=choices.number(0, 2) - height)
        if "scaled-sprites" in self.kinds and choices.chance(60):
            magnify, minify = choices.pick(((2, 1), (3, 1), (4, 1), (1, 2), (1, 2), (1, 4)))
            sprite = replace(sprite, magnify=magnify, minify=minify)
        if "tiled-sprites" in self.kinds and choices.chance(50):
            sprite = replace(sprite, tiles=choices.number(2, 3))
        return sprite

    def _size(self, name: str) -> Size:
        if isinstance(mesh := self.resources.by_name[name], EngineMesh):
            return mesh.width, mesh.height
        texture = self.resources.named(name, EngineTexture).step
        return texture.width, texture.height


def _every_sprite(frame: Show) -> list[Sprite]:
    return [*(each for layer in frame.layers for each in layer.sprites), *frame.sprites]


def _nested(frame: Show, nest: Sequence[tuple[Sprite, int]]) -> Show:
    """Each of `nest` is the sprite of a layer, and how many of the frame's sprites move into that layer."""
    rest, inner, layers = list(frame.sprites), list[Sprite](), []
    for sprite, count in nest:
        layers.append(Layer(sprite.name, (*inner, *rest[:count])))
        rest, inner = rest[count:], [sprite]
    return replace(frame, sprites=(*inner, *rest), layers=tuple(layers))


def _with_factors_of(texture: EngineTexture, sprite: Sprite) -> Sprite:
    """Those that the texture cannot have are dropped."""
    width, height = texture.step.width, texture.step.height
    is_kept_to_level_0 = len(texture.sizes) > 1 and "mipmap" not in texture.sampling.min_filter
    if width % sprite.minify or height % sprite.minify or is_kept_to_level_0:
        sprite = replace(sprite, minify=1)
    pixels = width * height * (sprite.magnify * sprite.tiles / sprite.minify) ** 2
    if texture.step.translucent or pixels > MOST_FILTERED_PIXELS:
        return replace(sprite, magnify=1, minify=1, tiles=1)
    return sprite
