"""Faults in the buffers and render targets of the Python engines."""

from unittest.mock import patch

from backends.gl import ModernglEngine
from backends.gl.engine import _COPY_SHADER, GlBuffer, GlRenderTarget
from backends.resources.buffers import BufferResource
from backends.resources.layouts import BufferLayout, TargetLayout
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuRenderTarget
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import Replacement

catalogue = Catalogue(__name__)


def starting_at(span, start):
    return slice(start, start + span.stop - span.start)


@catalogue.fault(
    "CONT-9", "An offset in 16-bit elements is taken as bytes", "moderngl", report="visgl/deck.gl#3854"
)
class _(BufferResource):
    def _span_of(self, change):
        span = super()._span_of(change)
        is_wrong = change.unit == "elements" and self._source.itemsize == 2
        return starting_at(span, change.offset) if is_wrong else span


@catalogue.fault("CONT-9", "The length of an edit of uniforms is taken as bytes", "wgpu")
class _(BufferResource):
    def announce(self, change):
        span = self._span_of(change)
        if self.layout.role == "uniform" and change.unit == "elements":
            span = slice(span.start, span.start + change.length)
        self._store(span, self._source.view("u1")[span])


@catalogue.fault("CONT-9", "An update's last bytes are dropped unless they fill a word", "wgpu")
class _(BufferResource):
    def flush(self, storage):
        if self._stale:
            start, stop = self._stale.start, self._stale.stop // 4 * 4
            self._stale = slice(start, stop) if stop > start else None
        super().flush(storage)


class NeverGrows(ModernglEngine):
    def _fits(self, old, new):
        return old == new or isinstance(old, BufferLayout)


class WritesWhatFits(GlBuffer):
    def write(self, offset, data):
        if offset < self._buffer.size:
            super().write(offset, data[: self._buffer.size - offset])


catalogue.fault("CONT-9", "A buffer that grows keeps its storage", "moderngl")(NeverGrows, WritesWhatFits)


@catalogue.fault("CONT-13", "A write to a buffer starts wherever its range does", "wgpu")
class _(BufferResource):
    def flush(self, storage):
        with patch("backends.resources.buffers._WORD", 1):
            super().flush(storage)


catalogue.fault("CONT-12", "A copy into a target is upside down", "moderngl")(
    Replacement(
        _COPY_SHADER,
        _COPY_SHADER.replace("gl_FragCoord.xy", "gl_FragCoord.x, textureSize(source, 0).y - gl_FragCoord.y"),
    )
)


@catalogue.fault("CONT-12", "A target is drawn into again only for another texture", "wgpu")
class _(WgpuRenderTarget):
    last_source = None

    def copy_from(self, texture):
        if self.last_source != texture.texture.uid:
            super().copy_from(texture)
        self.last_source = texture.texture.uid


@catalogue.fault("CONT-12", "A resized target keeps its storage", "wgpu")
class _(WgpuEngine):
    def _fits(self, old, new):
        return old == new or isinstance(old, TargetLayout)


@catalogue.fault("CONT-12", "A target's viewport is square", "moderngl")
class _(GlRenderTarget):
    def __init__(self, ctx, layout):
        super().__init__(ctx, layout)
        self._framebuffer.viewport = 0, 0, layout.width, layout.width
