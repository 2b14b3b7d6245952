"""Makes an engine of a target that has only the members of the cache profile."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from conformance import adapter
from conformance.adapter import Bound, EngineTexture, Sampling, TextureChange

BRIDGED_KINDS = (
    "rgba8unorm-srgb",
    "sampling-changes",
    "generated-mips",
    "shared-sources",
    "late-data",
    "redefinition",
    "loss",
)


class _Known(NamedTuple):
    texture: Any
    description: EngineTexture
    source: Any


class CacheEngine:
    """Its resources are the target's own Textures, and are changed in place."""

    def __init__(self, target: Any, make_renderer: Callable[[Any], Any], gpu: Any) -> None:
        self._target, self._renderer = target, make_renderer(gpu)
        self._known: dict[int, _Known] = {}

    def create(self, description: EngineTexture) -> Any:
        source = self._source(description)
        texture = self._target.Texture(source)
        self._known[id(texture)] = _Known(texture, description, source)
        return texture

    def redefine(self, texture: Any, description: EngineTexture) -> None:
        texture.source = source = self._source(description)
        self._known[id(texture)] = _Known(texture, description, source)

    def set_sampling(self, texture: Any, sampling: Sampling) -> None:
        # A new source, because another texture may share the old one.
        old = self._known[id(texture)].description
        self.redefine(texture, replace(old, sampling=sampling, shared_with=None))

    def announce(self, texture: Any, change: TextureChange) -> None:
        whole = self._known[id(texture)].description
        if (change.width, change.height) == (whole.width, whole.height):
            texture.mark_dirty()
        else:
            region = getattr(self._target, "Region", adapter.Region)
            texture.mark_dirty(region(x=change.x, y=change.y, width=change.width, height=change.height))

    def draw(self, texture: Any, through: None) -> Bound | None:
        use = self._renderer.use(texture)
        if use is None:
            return None
        if getattr(use, "skipped", None) is not None:
            return Bound()
        return Bound(use.texture, getattr(use, "sampler", None), getattr(use, "view", None))

    def restore(self, gpu: Any) -> None:
        self._renderer.restore(gpu)

    def dispose(self, texture: Any) -> None:
        del self._known[id(texture)]
        texture.dispose()

    def close(self) -> None:
        if hasattr(self._renderer, "dispose"):
            self._renderer.dispose()

    def undisposed(self) -> list[weakref.ref[Any]]:
        references = []
        for known in self._known.values():
            with suppress(TypeError):
                references.append(weakref.ref(known.texture))
        return references

    def _source(self, description: EngineTexture) -> Any:
        fields, owner = _source_fields(description), self._known.get(id(description.shared_with))
        if owner and _source_fields(owner.description) == fields:
            return owner.source
        return getattr(self._target, "TextureSource", adapter.TextureSource)(**fields)


def _source_fields(texture: EngineTexture) -> dict[str, Any]:
    sampling, has_mipmaps = texture.sampling, texture.mipmaps == "generated"
    return {
        "width": texture.width,
        "height": texture.height,
        "color_space": "srgb" if texture.format.endswith("srgb") else "linear",
        "filter": sampling.filter,
        # TEX-9 refuses a filter between levels where there is only one.
        "min_filter": sampling.min_filter if has_mipmaps else sampling.min_filter.partition("-")[0],
        "wrap": sampling.wrap[0],
        "mipmaps": has_mipmaps,
    } | ({"data": texture.data[0].base} if texture.data else {})
