"""Faults by which the Python engines keep what is no storage."""

from backends.gl import ModernglEngine
from backends.gl.engine import GlBuffer, GlRenderTarget
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuTexture
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)
KEPT = []
VERTEX_SHADER = "#version 330\nvoid main() { gl_Position = vec4(0); }"


@catalogue.fault("LIFE-6", "A multisampled target keeps the framebuffer that it resolves into", "moderngl")
class KeepsFramebuffer(GlRenderTarget):
    def release(self):
        self._resolved = None
        super().release()


@catalogue.fault(
    "LIFE-6", "Each buffer gets a program, which is kept", "moderngl", "BabylonJS/Babylon.js#17299"
)
class KeepsProgram(GlBuffer):
    def __init__(self, ctx, layout):
        super().__init__(ctx, layout)
        ctx.program(VERTEX_SHADER)


@catalogue.fault("LIFE-6", "Each texture adds a sampler to a cache", "wgpu")
class KeepsSampler(WgpuTexture):
    def set_sampling(self, sampling):
        super().set_sampling(sampling)
        vars(self._device).setdefault("samplers", []).append(self._device.create_sampler())


@catalogue.fault("LIFE-7", "A log of every frame is kept", "moderngl")
class KeepsLog(ModernglEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        self.log = []

    def draw(self, resource, through=None):
        self.log.append([0] * 4096)
        return super().draw(resource, through)


@catalogue.fault("LIFE-8", "A closed engine stays in a list of all engines", "wgpu")
class Registered(WgpuEngine):
    def __init__(self, gpu):
        super().__init__(gpu)
        KEPT.append(self)
