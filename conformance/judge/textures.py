"""Carries out a program's texture steps on the model, for the planners and the generator."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

from conformance.judge.planner import Step, pattern, require
from refmodel import InvalidSource, Region, Texture, TextureSource, World
from refmodel.region import BYTES_PER_TEXEL, is_inside, row_slices
from refmodel.source import Description, describe, validate

FIELD_NAMES = {
    "colorSpace": "color_space",
    "minFilter": "min_filter",
    **{
        name: name
        for name in ("width", "height", "dimension", "role", "filter", "wrap", "mipmaps", "anisotropy")
    },
}
SPECIAL_VALUES = {"undefined": None, "NaN": math.nan, "Infinity": math.inf}
MAX_DATA_BYTES = 1 << 20
MAX_TIMES = 1000


@dataclass
class Tracked:
    texture: Texture
    announced: Description
    """The source as it was at the last announcement."""

    @property
    def has_unannounced_fields(self) -> bool:
        return describe(self.texture.source) != self.announced


@dataclass
class Applied:
    request: Step
    tracked: Tracked | None
    """None after a refused construction."""
    refusal: InvalidSource | None = None
    region: Region | None = None
    is_bad_region: bool = False


@dataclass
class Textures:
    world: World = field(default_factory=lambda: World(history_depth=None))
    by_name: dict[str, Tracked] = field(default_factory=dict)

    def apply(self, step: Step) -> Applied:
        if step["op"] in ("create", "assign"):
            return self._take_source(step)
        applied = Applied(dict(step), self.by_name[step["texture"]])
        tracked = self.by_name[step["texture"]]
        if step["op"] in ("mark", "paint"):
            self._edit(step, tracked, applied)
        elif step["op"] == "set":
            require(not {"width", "height"} & step["fields"].keys(), "a size cannot be set in place")
            self._require_live(tracked)
            fields = {FIELD_NAMES[name]: value for name, value in step["fields"].items()}
            validate(replace(tracked.texture.source, **fields))
            vars(tracked.texture.source).update(fields)
        elif step["op"] == "dispose":
            tracked.texture.dispose()
        return applied

    def _take_source(self, step: Step) -> Applied:
        name, request = step["texture"], dict(step)
        if "sourceOf" in step:
            self._require_live(self.by_name[step["sourceOf"]])
            source = self.by_name[step["sourceOf"]].texture.source
        else:
            source = source_from_fields(step["source"])
            request["source"] = {key: value for key, value in step["source"].items() if key != "dataLength"}
            if source.data is not None:
                request["source"]["data"] = source.data.hex()
        tracked = self.by_name.get(name)
        require(
            (tracked is None) == (step["op"] == "create"), f"texture {name!r} must be created once, first"
        )
        try:
            if tracked is None:
                tracked = self.by_name[name] = Tracked(Texture(source, self.world), describe(source))
            else:
                tracked.texture.source = source
                tracked.announced = describe(source)
        except InvalidSource as refusal:
            return Applied(request, tracked, refusal)
        return Applied(request, tracked)

    def _edit(self, step: Step, tracked: Tracked, applied: Applied) -> None:
        source = tracked.texture.source
        region = Region(0, 0, source.width, source.height)
        if "region" in step:
            applied.region = region = Region(**{key: _value(side) for key, side in step["region"].items()})
            require(region.width != 0 and region.height != 0, "an empty region is open")
            applied.is_bad_region = not is_inside(region, source.width, source.height)
        if "data" in step or step["op"] == "paint":
            self._require_live(tracked)
            require(
                source.data is not None and not applied.is_bad_region, "there are no texels to paint there"
            )
            texels = _texels(step["data"], BYTES_PER_TEXEL * region.width * region.height)
            row_size = BYTES_PER_TEXEL * region.width
            for index, row in enumerate(row_slices(region, source.width)):
                source.data[row] = texels[index * row_size : (index + 1) * row_size]
            applied.request["data"] = texels.hex()
        if step["op"] == "mark" and not applied.is_bad_region:
            require(1 <= step.get("times", 1) <= MAX_TIMES, f"times must be 1 to {MAX_TIMES}")
            for _ in range(step.get("times", 1)):
                tracked.texture.mark_dirty(applied.region)
            tracked.announced = describe(source)

    @staticmethod
    def _require_live(tracked: Tracked) -> None:
        require(not tracked.texture.disposed, "the source of a disposed texture is open")


def source_from_fields(fields: dict[str, Any]) -> TextureSource:
    require(None not in fields.values(), "null in a source is open")
    named = {FIELD_NAMES[key]: _value(value) for key, value in fields.items() if not key.startswith("data")}
    source = TextureSource(**named)
    if "dataLength" in fields:
        source.data = bytearray(_texels(0, fields["dataLength"]))
    elif _value(fields.get("data")) is not None:
        source.data = bytearray(_texels(fields["data"], BYTES_PER_TEXEL * source.width * source.height))
    return source


def _value(value: Any) -> Any:
    return SPECIAL_VALUES[value["$"]] if isinstance(value, dict) else value


def _texels(data: int | list[int], size: int) -> bytes:
    require(0 <= size <= MAX_DATA_BYTES, f"a texture with data is limited to {MAX_DATA_BYTES} bytes")
    if isinstance(data, int):
        return pattern(data, size)
    require(len(data) == BYTES_PER_TEXEL, "a colour has four channels")
    return bytes(data) * (size // BYTES_PER_TEXEL)
