"""Faults in the meshes and layers that the built-in Python engine shows."""

from dataclasses import replace

import numpy as np

from backends.gl import ModernglEngine
from backends.gl.engine import GlRenderTarget
from backends.gl.sprites import paint
from backends.resources.meshes import MeshResource
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


@catalogue.fault("PICT-9", "A change to a mesh's indices is not uploaded", "moderngl")
class _(MeshResource):
    def update(self, change):
        if change.attribute != "indices":
            super().update(change)


@catalogue.fault("PICT-9", "A mesh's indices are narrowed to 16 bits", "moderngl")
class _(MeshResource):
    def __init__(self, description):
        if description.indices.max() > 0xFFFF:
            description = replace(description, indices=description.indices.astype(np.uint16))
        super().__init__(description)


@catalogue.fault("PICT-9", "At most 1,024 instances are drawn", "moderngl")
class _(MeshResource):
    def __init__(self, description):
        super().__init__(description)
        self.instances = min(self.instances, 1024)


@catalogue.fault("PICT-10", "A layer is not cleared before it is drawn again", "moderngl")
class _(GlRenderTarget):
    def paint(self, sprites, *, is_frame):
        if is_frame:
            super().paint(sprites, is_frame=True)
            return
        with self._scope:
            paint(self._ctx, sprites, self._texture.size, is_flipped=True)


@catalogue.fault("PICT-10", "Layers are drawn last to first", "moderngl")
class _(ModernglEngine):
    def show(self, frame):
        return super().show(replace(frame, layers=frame.layers[::-1]))


@catalogue.fault("PICT-10", "A layer is drawn again only if its list of sprites has changed", "moderngl")
class _(ModernglEngine):
    def show(self, frame):
        last, self._layers = getattr(self, "_layers", ()), frame.layers
        stale = [each for each in frame.layers if each not in last or each.target not in self._storages]
        return super().show(replace(frame, layers=stale))
