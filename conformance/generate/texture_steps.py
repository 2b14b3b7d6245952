"""Writes the steps that the texture and cache profiles share, stepping the model so that each makes sense."""

from typing import Any

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.judge.planner import Step
from conformance.judge.textures import Textures
from refmodel import Texture
from refmodel.source import MIP_FILTERS

# Around each depth of history that SPEC.md names, and those that implementations like.
RUN_LENGTHS = (2, 3, 7, 14, 15, 16, 30, 31, 32, 63, 64, 70, 130, 300)
NAMES = "abcdef"


class TextureWriter:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.textures = Textures()
        self.steps: list[Step] = []

    def add(self, operation: str, name: str, **fields: Any) -> Step:
        step = {"op": operation, "texture": name, **fields}
        self.textures.apply(step)
        self.steps.append(step)
        return step

    def model(self, name: str) -> Texture:
        return self.textures.by_name[name].texture

    def live_names(self) -> list[str]:
        return [name for name in self.textures.by_name if not self.model(name).disposed]

    def create(self, **source: Any) -> str:
        name = NAMES[len(self.textures.by_name)]
        self.add("create", name, **(source or self.some_source(None)))
        return name

    def assign(self, name: str) -> None:
        self.add("assign", name, **self.some_source(name))

    def some_source(self, name: str | None) -> dict[str, Any]:
        """Often another texture's, or one that differs from the present one in a single way."""
        choices, live = self.choices, self.live_names()
        if live and choices.chance(18):
            return {"sourceOf": choices.pick(live)}
        sides = None
        if live and choices.chance(65):
            like = self.model(name or choices.pick(live))
            width, height = like.width, like.height
            if width * height < 2**14:
                sides = choices.pick(
                    [(width, height)] * 4
                    + [(height, width), (width + 1, height), (width, height + 1)]
                    + [(max(width - 1, 1), height), (width, max(height - 1, 1))]
                )
            if sides and name and choices.chance(65):
                kept = {"mipmaps": like.mipmaps, "colorSpace": like.color_space, "minFilter": like.min_filter}
                return {"source": sources.valid_source(choices, sides) | kept}
        return {"source": sources.valid_source(choices, sides)}

    def paint_fields(self, name: str, solid_percent: int = 0) -> dict[str, Any]:
        return {} if self.model(name).data is None else {"data": sources.texels(self.choices, solid_percent)}

    def region(self, name: str) -> dict[str, Any]:
        texture = self.model(name)
        return sources.region(self.choices, min(texture.width, 60000), min(texture.height, 60000))

    def mark_region(self, name: str) -> None:
        self.add("mark", name, region=self.region(name), **self.paint_fields(name))

    def mark_whole(self, name: str) -> None:
        self.add("mark", name, **self.paint_fields(name, 60 if self.model(name).mipmaps else 0))

    def mark_burst(self, name: str) -> None:
        for _ in range(self.choices.number(2, 6)):
            self.mark_region(name)

    def mark_run(self, name: str) -> None:
        """One region, then enough of another to push it out of a history."""
        self.mark_region(name)
        corner = self.region(name) | {"width": 1, "height": 1}
        self.add("mark", name, region=corner, times=self.choices.pick(RUN_LENGTHS), **self.paint_fields(name))

    def paint(self, name: str) -> None:
        if fields := self.paint_fields(name):
            self.add("paint", name, region=self.region(name), **fields)

    def set_field(self, name: str) -> None:
        choices, texture = self.choices, self.model(name)
        field = choices.pick(("filter", "minFilter", "wrap", "anisotropy", "mipmaps", "colorSpace", "role"))
        fields: dict[str, Any]
        if field == "mipmaps":
            fields = {"mipmaps": not texture.mipmaps}
            if texture.source.min_filter in MIP_FILTERS:
                fields["minFilter"] = None
        elif field == "minFilter":
            fields = {field: sources.min_filter(choices, texture.mipmaps)}
        else:
            fields = {field: choices.pick((*sources.OPTIONS[field], None))}
        self.add("set", name, fields=fields)

    def dispose(self, name: str) -> None:
        self.add("dispose", name)

    def misuse_disposed(self, name: str) -> None:
        way = self.choices.pick(("dispose", "mark", "assign", "region"))
        if way == "assign":
            self.add("assign", name, source=sources.valid_source(self.choices))
        elif way == "region":
            self.add("mark", name, region={"x": 0, "y": 0, "width": 1, "height": 1})
        else:
            self.add(way, name)
