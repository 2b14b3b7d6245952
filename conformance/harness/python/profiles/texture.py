"""Runs a program of the texture profile."""

from contextlib import closing
from typing import Any

from conformance.harness.python.profiles.requests import TextureStep
from conformance.harness.python.profiles.textures import Textures, has_layers, region_fields
from conformance.harness.python.steps import (
    Observation,
    difference,
    noting_errors,
    perform_all,
    snake_case,
)

DESCRIPTIVE = (
    "width",
    "height",
    "dimension",
    "colorSpace",
    "role",
    "filter",
    "minFilter",
    "wrap",
    "mipmaps",
    "anisotropy",
)
SOURCE_FIELDS = tuple(map(snake_case, DESCRIPTIVE))


def run_texture(target: Any, steps: list[TextureStep]) -> list[Observation]:
    textures = Textures(target)
    memory, live = target.texture_memory_bytes(), target.live_texture_count()
    versions: dict[str, Any] = {}
    labels: dict[str, Any] = {}

    def perform(step: TextureStep, seen: Observation) -> None:
        name = step["texture"]
        source_before = _contents(textures.sources[name]) if step["op"] == "dispose" else None
        with noting_errors(seen):
            textures.perform(step)
            if step["op"] == "ask":
                since = labels[step["since"]] + step.get("ahead", 0)
                region = textures.by_name[name].get_dirty_region(since)
                seen["region"] = region_fields(region, with_layers=has_layers(textures.sources[name]))
        seen["memory"] = difference(target.texture_memory_bytes(), memory)
        seen["live"] = difference(target.live_texture_count(), live)
        if name in textures.by_name:
            texture, source = textures.by_name[name], textures.sources[name]
            version = texture.version
            seen["versionAdded"] = difference(version, versions.get(name))
            versions[name] = labels[step.get("as", "")] = version
            _describe(texture, source, seen)
            seen["versionMovedByReading"] = bool(texture.version != version)
            if source_before:
                seen["sourceIntact"] = _contents(source) == source_before

    with closing(textures):
        return perform_all(steps, perform)


def _describe(texture: Any, source: Any, seen: Observation) -> None:
    data = texture.data
    is_current = data is source.data or (
        data is not None and source.data is not None and bytes(data) == bytes(source.data)
    )
    seen["data"] = "null" if data is None else "current" if is_current else "other"
    seen.update(id=texture.id, disposed=texture.disposed, byteLength=texture.byte_length)
    if not texture.disposed:
        seen["sourceHeld"] = texture.source is source
        for field, attribute in zip(DESCRIPTIVE, SOURCE_FIELDS, strict=True):
            seen[field] = getattr(texture, attribute)
        if has_layers(source):
            seen["layers"] = texture.layers


def _contents(source: Any) -> list[Any]:
    return [
        source.data is not None and bytes(source.data),
        *(getattr(source, field, None) for field in (*SOURCE_FIELDS, "layers")),
    ]
