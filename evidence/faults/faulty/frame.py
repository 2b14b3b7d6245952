"""Faults in what the Python backends upload and render for a frame."""

from types import SimpleNamespace

from backends.frame import FrameCache
from backends.scene import WRITE_ALIGNMENT, Atlas, Buffer, ColorUniform, Scene, Target
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


def is_render_target(item):
    """The picture of a pass is one row high."""
    return isinstance(item, Target) and item.height > 1


@catalogue.fault("FRAME-1", "A ranged edit uploads the whole buffer", "moderngl")
class _(Buffer):
    def dirty_span(self, since):
        return super().dirty_span(since if since == self.version else None)


@catalogue.fault("FRAME-1", "Only the last range is uploaded", "moderngl")
class _(Buffer):
    def dirty_span(self, since):
        has_ranges = since is not None and self._history.parts_since(since)
        return super().dirty_span(self.version - 1 if has_ranges else since)


@catalogue.fault("FRAME-1", "The end of a range is rounded down", "moderngl")
class _(Buffer):
    def dirty_span(self, since):
        span = super().dirty_span(since)
        if since is None or not (ranges := self._history.parts_since(since)):
            return span
        stop = max((part.offset + part.length for part in ranges if part.length), default=0)
        return slice(span.start, stop - stop % WRITE_ALIGNMENT)


@catalogue.fault("FRAME-1", "The first backend consumes a buffer's ranges", "moderngl")
class _(FrameCache):
    def render(self, scene, passes):
        self.shared = scene.shared
        return super().render(scene, passes)

    def _buffer(self, buffer):
        if buffer in self._versions and buffer is not self.shared:
            self._versions[buffer] = buffer.taken
        buffer.taken = buffer.version
        return super()._buffer(buffer)


@catalogue.fault("FRAME-1", "The matrices of a mesh with an atlas are uploaded only once", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        if isinstance(mesh.material.map, Atlas) and mesh.matrices in self._versions:
            self._versions[mesh.matrices] = mesh.matrices.version
        return super()._draw(scene, mesh)


@catalogue.fault(
    "FRAME-2",
    "Instance matrices are uploaded in every pass",
    "moderngl",
    report="three 0.185.1, instances with a shadow pass",
)
class _(FrameCache):
    def _draw(self, scene, mesh):
        self._versions.pop(mesh.matrices, None)
        return super()._draw(scene, mesh)


@catalogue.fault("FRAME-2", "A changed buffer is uploaded for each draw that uses it", "moderngl")
class _(FrameCache):
    def render(self, scene, passes):
        self.before = dict(self._versions)
        return super().render(scene, passes)

    def _buffer(self, buffer):
        if type(buffer) is Buffer and buffer in self.before:
            self._versions[buffer] = self.before[buffer]
        return super()._buffer(buffer)


@catalogue.fault("FRAME-2", "Buffers past 4 KiB are uploaded in every frame", "moderngl")
class _(FrameCache):
    def render(self, scene, passes):
        for buffer in scene._buffers.values():
            if len(buffer.data) > 4096:
                self._versions.pop(buffer, None)
        return super().render(scene, passes)


@catalogue.fault("FRAME-2", "A buffer that sat out a frame is uploaded again", "moderngl")
class _(FrameCache):
    def render(self, scene, passes):
        used = {mesh.matrices for target in self._rendered_this_frame for mesh in target.meshes}
        for matrices in {mesh.matrices for target in scene.passes for mesh in target.meshes} - used:
            self._versions.pop(matrices, None)
        return super().render(scene, passes)


@catalogue.fault("FRAME-4", "Shared data is written for each material", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        copy = vars(mesh.material).setdefault("shared", ColorUniform((0, 0, 0, 0)))
        copy.set(memoryview(scene.shared.data).cast("f"))
        return super()._draw(SimpleNamespace(shared=copy, real=scene), mesh)

    def _map(self, scene, source):
        return super()._map(scene.real, source)


@catalogue.fault("FRAME-4", "Past 16 materials shared data is written for each", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        if mesh.material in list(scene._materials.values())[16:]:
            self._versions.pop(scene.shared, None)
        return super()._draw(scene, mesh)


@catalogue.fault("FRAME-4", "A uniform is compared without its last channel", "moderngl")
class _(ColorUniform):
    def set(self, color):
        if ColorUniform(color).data[:12] != self.data[:12]:
            super().set(color)


class KeepsJoins(Scene):
    def __init__(self, description):
        super().__init__(description)
        for name, item in description.materials.items():
            self._materials[name].joins = item.joins_shared_group


class SplitsSharedGroup(FrameCache):
    def _draw(self, scene, mesh):
        if mesh.material.joins:
            self._versions.pop(scene.shared, None)
        return super()._draw(scene, mesh)


catalogue.fault(
    "FRAME-4.a",
    "A private uniform splits the shared group",
    "moderngl",
    report="three 0.188.0, a render-group uniform made inside a Fn",
)(KeepsJoins, SplitsSharedGroup)


@catalogue.fault(
    "FRAME-5",
    "A target is rendered for each reader",
    "moderngl",
    report="three 0.185.1, an rtt() node with 3 readers",
)
class _(FrameCache):
    def _target(self, scene, target):
        self._rendered_this_frame.discard(target)
        return super()._target(scene, target)


@catalogue.fault("FRAME-5", "A target is rendered only in the first frame", "moderngl")
class _(FrameCache):
    def _target(self, scene, target):
        if target in self._objects and target not in scene.passes:
            return self._objects[target]
        return super()._target(scene, target)


@catalogue.fault("FRAME-5", "A second target is rendered only once", "moderngl")
class _(FrameCache):
    def render(self, scene, passes):
        self.later = list(filter(is_render_target, self._objects))[1:]
        return super().render(scene, passes)

    def _target(self, scene, target):
        return self._objects[target] if target in self.later else super()._target(scene, target)


@catalogue.fault("FRAME-5", "Only one target is rendered in a frame", "moderngl")
class _(FrameCache):
    def _target(self, scene, target):
        if not is_render_target(target):
            self._rendered_this_frame.discard(target)
        elif any(map(is_render_target, self._rendered_this_frame)):
            self._rendered_this_frame.add(target)
        return super()._target(scene, target)


@catalogue.fault(
    "FRAME-6", "A host source is uploaded in every frame", "moderngl", report="mrdoob/three.js#16946"
)
class _(FrameCache):
    def render(self, scene, passes):
        for host in scene._hosts.values():
            self._versions.pop(host, None)
        return super().render(scene, passes)


@catalogue.fault("FRAME-6", "A host source is uploaded once for each frame that it announced", "moderngl")
class _(FrameCache):
    def _host(self, host):
        for _ in range(host.version - self._versions.get(host, host.version) - 1):
            self._painter.write_texture(self._objects[host], host.image)
        return super()._host(host)


@catalogue.fault("FRAME-6", "An atlas is uploaded for each material", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        if isinstance(mesh.material.map, Atlas) and mesh.material not in self._objects:
            self._objects[mesh.material] = self._objects.pop(mesh.material.map, None)
        return super()._draw(scene, mesh)


@catalogue.fault("FRAME-7", "Material uniforms are written in every frame", "moderngl")
class _(FrameCache):
    def _draw(self, scene, mesh):
        self._versions.pop(mesh.material.color, None)
        return super()._draw(scene, mesh)


@catalogue.fault("FRAME-7", "Everything is refreshed every 60 frames", "moderngl")
class _(FrameCache):
    frames = 0

    def render(self, scene, passes):
        self.frames += 1
        if self.frames % 60 == 0:
            self._versions.clear()
        return super().render(scene, passes)
