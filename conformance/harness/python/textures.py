"""Performs the steps that the texture and cache profiles share, on the target's Texture."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from conformance import adapter
from conformance.harness.python.steps import Step, snake_case

SPECIAL_VALUES = {"undefined": None, "NaN": math.nan, "Infinity": math.inf}
REGION_FIELDS = ("x", "y", "width", "height")


class Textures:
    def __init__(self, target: Any) -> None:
        self.target = target
        self.by_name: dict[str, Any] = {}
        self.sources: dict[str, Any] = {}
        self._made: list[Any] = []

    def perform(self, step: Step) -> None:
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
        return getattr(self.target, "TextureSource", adapter.TextureSource)(**values)

    def _edit(self, step: Step, source: Any) -> None:
        region = {field: _value(value) for field, value in step.get("region", {}).items()}
        if "data" in step:
            x, y, width, height = (
                [region[field] for field in REGION_FIELDS] if region else (0, 0, source.width, source.height)
            )
            texels, data = bytes.fromhex(step["data"]), memoryview(source.data).cast("B")
            for row in range(height):
                start = 4 * ((y + row) * source.width + x)
                data[start : start + 4 * width] = texels[4 * width * row : 4 * width * (row + 1)]
        if step["op"] == "mark":
            for _ in range(step.get("times", 1)):
                arguments = [getattr(self.target, "Region", adapter.Region)(**region)] if region else []
                self.by_name[step["texture"]].mark_dirty(*arguments)


def region_fields(region: Any) -> dict[str, Any] | None:
    if region is None:
        return None
    return {
        field: region[field] if isinstance(region, Mapping) else getattr(region, field)
        for field in REGION_FIELDS
    }


def _value(value: Any) -> Any:
    return SPECIAL_VALUES[value["$"]] if isinstance(value, dict) else value
