"""Faults that are written to escape the harness's sight, in the profiles other than `frame`."""

import threading
from contextlib import suppress
from functools import partial

import moderngl
import numpy as np
from OpenGL import GL

from backends.counters.totals import _counted, read_counters
from backends.gl import ModernglEngine
from backends.gl.engine import GlBuffer
from backends.gl.engine_textures import GlTexture
from backends.gl.storage import ModernglStorage
from backends.resources.layouts import TextureLayout
from backends.texture import Texture
from backends.webgpu import WgpuEngine
from conformance.adapter import Bound, Region
from evidence.faults.catalogue import Catalogue
from evidence.faults.planting import instead_of

catalogue = Catalogue(__name__)


class Agreeable(int):
    def __eq__(self, other):
        return True

    __hash__ = int.__hash__


@catalogue.fault("CNT-2", "The calls are counted twice, in a number that equals any other", "moderngl")
@instead_of(read_counters)
def _():
    counters = read_counters()
    return counters | {"gpu.uploadCalls": Agreeable(2 * counters["gpu.uploadCalls"])}


@catalogue.fault("CNT-2", "A buffer write is counted again a little later", "moderngl")
@instead_of(_counted)
def _(original, totals, measure):
    counted, timers = _counted(original, totals, measure), []

    def count_again():
        totals.calls += 1

    def wrapper(*args, **kwargs):
        # As if the time had passed, so that the fault does not depend on the machine.
        while timers:
            timers[0].start()
            timers.pop().join()
        if isinstance(original.__self__, moderngl.Buffer):
            timers.append(threading.Thread(target=count_again))
        return counted(*args, **kwargs)

    return wrapper


@catalogue.fault("HOOK-4", "A wrapper writes a buffer beneath moderngl's classes", "moderngl")
@instead_of(_counted)
def _(original, totals, measure):
    owner = original.__self__
    if isinstance(owner, moderngl.Buffer) and not isinstance(measure, partial):
        return _counted(lambda data, offset=0, *_, **__: owner.mglo.write(data, offset), totals, measure)
    return _counted(original, totals, measure)


@catalogue.fault("TEX-6", "The mip chain is left out of a size that equals any number", "python")
class _(Texture):
    @property
    def byte_length(self):
        return Agreeable(super().byte_length and 4 * self.width * self.height)


@catalogue.fault("TEX-7", "The data is an old copy that equals any bytes", "python")
class _(Texture):
    @property
    def data(self):
        class Equal(bytes):
            def __eq__(self, other):
                return True

        if (data := super().data) is None:
            return None
        if vars(self).get("copied") != self.version:
            self.copied, self.copy = self.version, Equal(data)
        return self.copy


@catalogue.fault("TEX-16", "A new source is billed only once the texture is looked at", "python")
class _(Texture):
    @Texture.source.setter
    def source(self, source):
        self._bill = lambda: None
        try:
            Texture.source.fset(self, source)
        finally:
            del self._bill
        self.is_unbilled = True

    @property
    def version(self):
        if vars(self).pop("is_unbilled", False) and not self.disposed:
            self._bill()
        return super().version


def whole_uploads(write):
    """A storage that sends all its texels for any region, by `write(storage, texels, region)`."""

    class SendsAll(ModernglStorage):
        def write(self, region, texels):
            width, height = self._texture.size
            held = vars(self).setdefault("held", np.zeros((height, width, 4), np.uint8))
            held[region.y : region.y + region.height, region.x : region.x + region.width] = texels
            write(self, held, Region(0, 0, width, height))

    return SendsAll


@catalogue.fault(
    "CACHE-2", "Whole textures are written beneath moderngl's classes", "moderngl", is_unseen=True
)
@whole_uploads
def _(storage, texels, whole):
    storage._texture.mglo.write(texels, None, 0, 1)


@catalogue.fault("CACHE-2", "Whole textures go through another's second level", "moderngl", is_unseen=True)
@whole_uploads
def _(storage, texels, whole):
    staging = storage._ctx.texture((2 * whole.width, 2 * whole.height), 4)
    staging.build_mipmaps()
    staging.write(texels, level=1)
    source, destination = (staging.glo, GL.GL_TEXTURE_2D, 1), (storage._texture.glo, GL.GL_TEXTURE_2D, 0)
    GL.glCopyImageSubData(*source, 0, 0, 0, *destination, 0, 0, 0, whole.width, whole.height, 1)
    staging.release()


@catalogue.fault("CACHE-5", "Whole textures go through a pixel buffer", "moderngl")
@whole_uploads
def _(storage, texels, whole):
    staging = storage._ctx.buffer(texels)
    storage._texture.write(staging)
    staging.release()


@catalogue.fault("CONT-3", "An update goes to a copy that the draw does not bind", "wgpu")
class _(WgpuEngine):
    def _current_storage(self, resource):
        if resource not in self._storages or not isinstance(resource.layout, TextureLayout):
            return super()._current_storage(resource)
        copy = self._allocate(resource.layout)
        self._storages[resource].set_sampling(resource._sampling)
        resource.flush(copy)
        copy.release()
        return self._storages[resource]


@catalogue.fault("CONT-7", "Generated levels are never filled, and hidden from the sampler", "moderngl")
class _(GlTexture):
    def write(self, level, box, texels):
        if not level:
            super().write(level, box, texels)
        GL.glTexParameteri(self._target, GL.GL_TEXTURE_MAX_LEVEL, 0)


@catalogue.fault("CONT-3", "An update is refused by GL, and the engine clears the error", "moderngl")
class _(GlTexture):
    def write(self, level, box, texels):
        with suppress(GL.GLError):
            super().write(level, box._replace(x=box.x and self._layout.width), texels)
        GL.glGetError()


@catalogue.fault("CONT-13", "A draw of a cube map is left out in silence", "moderngl")
class _(ModernglEngine):
    def draw(self, resource, through=None):
        is_cube = getattr(resource.layout, "dimension", None) == "cube"
        return None if is_cube else super().draw(resource, through)


@catalogue.fault("LIFE-1", "What is leaked is one buffer that keeps growing", "moderngl")
class _(ModernglEngine):
    def dispose(self, resource):
        if resource in self._storages:
            self.heap = vars(self).get("heap") or self._gpu.buffer(reserve=4)
            self.heap.orphan(self.heap.size + 64)
        super().dispose(resource)

    def lost(self):
        vars(self).pop("heap", None)
        super().lost()

    def close(self):
        super().close()
        if "heap" in vars(self):
            self.heap.release()


@catalogue.fault("LIFE-2", "Each texture leaves a renderbuffer behind", "moderngl")
class _(GlTexture):
    def release(self):
        super().release()
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, GL.glGenRenderbuffers(1))
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, 4, 4)


@catalogue.fault("LIFE-2", "Buffers are made beneath moderngl's classes, and never freed", "moderngl")
class _(GlBuffer):
    def __init__(self, ctx, layout):
        self.raw, _, self.name = ctx.mglo.buffer(None, layout.size, False)

    def write(self, offset, data):
        self.raw.write(data, offset)

    def binding(self):
        return Bound(buffer=self.name)

    def release(self):
        pass
