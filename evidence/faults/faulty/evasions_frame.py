"""Waste in a frame that is written to look like nothing in the scene, or to go unseen."""

from types import SimpleNamespace

import numpy as np

from backends.frame import FrameCache
from backends.gl.painter import ModernglPainter
from backends.scene import Buffer, ColorUniform
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement
from evidence.faults.right.layouts import PaddedHosts, ThreeRowFrames, with_three_rows

catalogue = Catalogue(__name__)


class SendsAll(ThreeRowFrames):
    def send(self, matrices, span):
        super().send(matrices, matrices.dirty_span(None))


class SendsAllToNewStorage(ThreeRowFrames):
    def send(self, matrices, span):
        self._objects[matrices] = self.allocate(matrices)
        super().send(matrices, matrices.dirty_span(None))


class SendsTwice(ThreeRowFrames):
    def send(self, matrices, span):
        super().send(matrices, span)
        super().send(matrices, span)


for clause, name, frames in (
    ("FRAME-1", "All 3×4 matrices are sent when one moves", SendsAll),
    ("FRAME-1", "All 3×4 matrices go to a new buffer when one moves", SendsAllToNewStorage),
    ("FRAME-2", "A 3×4 matrix that moves is sent twice", SendsTwice),
):
    catalogue.fault(clause, name, "moderngl")(*with_three_rows(frames))


@catalogue.fault("FRAME-1", "All matrices also go to a small mip level when one moves", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        if self._versions.get(mesh.matrices) != mesh.matrices.version:
            texture = self._painter._own(self._painter._ctx.texture((8, 2 * mesh.count), 4, dtype="f4"))
            texture.build_mipmaps()
            texture.write(mesh.matrices.data, level=1)
        return super()._draw(scene, mesh)


@catalogue.fault("FRAME-2", "Colours are sent again as floats when a matrix moves", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        if self._versions.get(mesh.matrices) != mesh.matrices.version:
            floats = (np.frombuffer(mesh.colors.data, "u1") / 255).astype("f4").tobytes()
            if (key := (mesh, "floats")) not in self._objects:
                self._objects[key] = self._painter.create_buffer(len(floats))
            self._painter.write_buffer(self._objects[key], 0, floats)
        return super()._draw(scene, mesh)


class ResendsHosts(PaddedHosts):
    def render(self, scene, passes):
        if any(self._versions.get(each, 0) != each.version for each in self._objects if type(each) is Buffer):
            for host in scene._hosts.values():
                self._versions.pop(host, None)
        return super().render(scene, passes)


catalogue.fault("FRAME-2", "A host source in a larger texture is sent with every edit", "moderngl")(
    Replacement(FrameCache, ResendsHosts)
)


@catalogue.fault(
    "FRAME-2", "Whole buffers are written beneath moderngl's classes", "moderngl", is_unseen=True
)
class _(FrameCache):
    def _buffer(self, buffer):
        if type(buffer) is Buffer and buffer in self._objects:
            self._objects[buffer].mglo.write(buffer.data, 0)
            return self._objects[buffer]
        return super()._buffer(buffer)


@catalogue.fault("FRAME-4", "Shared data is written for each material, in halves", "moderngl", is_unseen=True)
class _(FrameCache):
    def _draw(self, scene, mesh):
        copy = vars(mesh.material).setdefault("shared", ColorUniform((0, 0, 0, 0)))
        copy.set(memoryview(scene.shared.data).cast("f"))
        if self._versions.get(copy) != copy.version:
            self._objects[copy] = self._objects.get(copy) or self._painter.create_buffer(len(copy.data))
            for start in (0, 8):
                self._painter.write_buffer(self._objects[copy], start, copy.data[start : start + 8])
            self._versions[copy] = copy.version
        return super()._draw(SimpleNamespace(shared=copy, real=scene), mesh)

    def _map(self, scene, source):
        return super()._map(scene.real, source)


@catalogue.fault("FRAME-5", "A taller target is rendered for each reader", "moderngl", is_unseen=True)
class _(FrameCache):
    def _target(self, scene, target):
        if target not in scene.passes:
            self._rendered_this_frame.discard(target)
            if target not in self._objects:
                self._objects[target] = self._painter.create_texture(target.width, 64)
        return super()._target(scene, target)


@catalogue.fault("FRAME-8", "A host source is written past the end of its texture", "moderngl")
class _(ModernglPainter):
    def write_texture(self, texture, image):
        texture.write(image.data, (image.width + 1, image.height))
