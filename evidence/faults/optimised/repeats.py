"""An upload is skipped if it is the same as the last one of its level."""

from hashlib import blake2b
from typing import Any

from backends.gl.engine_textures import GlTexture
from backends.resources.layouts import TexelBox, TextureLayout
from backends.resources.texels import Texels
from evidence.faults.optimised.sizes import KIB


class HashedTexture(GlTexture):
    least_hashed_bytes = KIB

    def __init__(self, ctx: Any, layout: TextureLayout) -> None:
        super().__init__(ctx, layout)
        self._last_uploads: dict[int, tuple[TexelBox, bytes]] = {}

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        if texels.nbytes < self.least_hashed_bytes:
            self._forget(level)
        else:
            upload = box, self._digest(texels)
            if self._last_uploads.get(level) == upload:
                return
            self._last_uploads[level] = upload
        super().write(level, box, texels)

    def _forget(self, level: int) -> None:
        self._last_uploads.pop(level, None)

    def _digest(self, texels: Texels) -> bytes:
        return blake2b(texels.tobytes()).digest()
