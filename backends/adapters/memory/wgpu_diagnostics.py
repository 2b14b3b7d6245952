"""The `wgpu-diagnostics` target: the texture profile, with every size and total from `wgpu.diagnostics`."""

from typing import Any, ClassVar

import wgpu

from backends.adapters.forwarding_texture import ForwardingTexture
from backends.sources import level_count
from conformance.adapter import Region


def _figure(name: str) -> int:
    return int(wgpu.diagnostics.object_counts.get_dict().get("Texture", {}).get(name, 0))


class MeteredTexture(ForwardingTexture):
    _storage: Any = None
    _bytes = 0

    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self.announce(None)

    @property
    def byte_length(self) -> int:
        """By how much the library's total grew."""
        return self._bytes

    def announce(self, region: Region | None) -> None:
        self._free()
        before = _figure("resource_mem")
        self._storage = wgpu.get_default_device().create_texture(
            size=(self.width, self.height, 1),
            mip_level_count=level_count(self.width, self.height, self.mipmaps),
            format="rgba8unorm",
            usage="TEXTURE_BINDING",
        )
        self._bytes = _figure("resource_mem") - before

    def dispose(self) -> None:
        super().dispose()
        self._free()

    def _free(self) -> None:
        """wgpu-py frees a texture, and stops counting it, when its last reference goes."""
        self._storage, self._bytes = None, 0


class DiagnosticsTarget:
    name = f"wgpu-py {wgpu.__version__} diagnostics"
    lacks: ClassVar = {
        "validation": "only the library's memory figures are under test",
        "huge-textures": "the library counts real storage",
    }
    Texture = MeteredTexture

    def texture_memory_bytes(self) -> int:
        return _figure("resource_mem")

    def live_texture_count(self) -> int:
        return _figure("count")
