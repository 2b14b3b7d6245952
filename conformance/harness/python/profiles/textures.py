"""Performs the steps that the texture and cache profiles share, on the target's Texture."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from operator import getitem
from typing import Any

from conformance import adapter
from conformance.harness.python.profiles.requests import TextureStep
from conformance.harness.python.steps import snake_case

SPECIAL_VALUES = {"undefined": None, "NaN": math.nan, "Infinity": math.inf}
REGION_FIELDS = ("x", "y", "width", "height")


class Textures:
    def __init__(self, target: Any) -> None:
        self.target = target
        # A Texture that has not opted in to layers never meets their fields.
        is_opted_in = getattr(target, "texture_dimensions", None)
        self._source_class = getattr(
            target, "TextureSource", adapter.LayeredSource if is_opted_in else adapter.TextureSource
        )
        self._region_class = getattr(
            target, "Region", adapter.LayeredRegion if is_opted_in else adapter.Region
        )
        self.by_name: dict[str, Any] = {}
        self.sources: dict[str, Any] = {}
        self._made: list[Any] = []

    def perform(self, step: TextureStep) -> None:
        operation, name = step["op"], step["texture"]
        if operation in ("create", "assign"):
            source = self.sources[step["sourceOf"]] if "sourceOf" in step else self._source(step["source"])
            if operation == "create":
                self.by_name[name] = self.target.Texture(source)
                self._made.append(self.by_name[name])
            else:
                self.by_name[name].source = source
            self.sources[name] = source
        elif operation in ("mark", "paint"):
            self._edit(step, self.sources[name])
        elif operation == "set":
            for field, value in step["fields"].items():
                setattr(self.sources[name], snake_case(field), value)
        elif operation == "dispose":
            self.by_name[name].dispose()

    def close(self) -> None:
        for texture in self._made:
            with suppress(Exception):
                texture.dispose()

    def _source(self, fields: dict[str, Any]) -> Any:
        values = {snake_case(field): _value(value) for field, value in fields.items()}
        if values.get("data") is not None:
            values["data"] = bytearray.fromhex(values["data"])
        return self._source_class(**values)

    def _edit(self, step: TextureStep, source: Any) -> None:
        region = {field: _value(value) for field, value in step.get("region", {}).items()}
        if "data" in step:
            x, y, width, height = (
                [region[field] for field in REGION_FIELDS] if region else (0, 0, source.width, source.height)
            )
            texels, data = bytes.fromhex(step["data"]), memoryview(source.data).cast("B")
            for row in range(len(texels) // (4 * width)):
                layer, down = divmod(row, height)
                start = 4 * (((region.get("z", 0) + layer) * source.height + y + down) * source.width + x)
                data[start : start + 4 * width] = texels[4 * width * row : 4 * width * (row + 1)]
        if step["op"] == "mark":
            for _ in range(step.get("times", 1)):
                arguments = [self._region_class(**region)] if region else []
                self.by_name[step["texture"]].mark_dirty(*arguments)


def has_layers(source: Any) -> bool:
    return getattr(source, "dimension", None) not in (None, "2d")


def region_fields(region: Any, *, with_layers: bool = False) -> dict[str, Any] | None:
    if region is None:
        return None
    read: Callable[..., Any] = getitem if isinstance(region, Mapping) else getattr
    fields = {field: read(region, field) for field in REGION_FIELDS}
    for field in ("z", "layers") if with_layers else ():
        # The judge names what is missing.
        with suppress(AttributeError, KeyError):
            fields[field] = read(region, field)
    return fields


def _value(value: Any) -> Any:
    return SPECIAL_VALUES[value["$"]] if isinstance(value, dict) else value
