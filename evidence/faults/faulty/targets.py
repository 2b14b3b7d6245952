"""Faults in the Python engines' render targets, and in what they do while the GPU is lost."""

from dataclasses import replace

from backends.gl import ModernglEngine
from backends.gl.engine import GlRenderTarget
from backends.resources.layouts import TargetLayout
from backends.webgpu import WgpuEngine
from backends.webgpu.engine import WgpuRenderTarget
from evidence.faults.catalogue import Catalogue

catalogue = Catalogue(__name__)


@catalogue.fault("CONT-14", "A float target is stored in bytes", "wgpu")
class ClampedTarget(WgpuRenderTarget):
    def __init__(self, device, layout):
        super().__init__(device, replace(layout, format="rgba8unorm"))


@catalogue.fault("CONT-14", "A multisampled target is resolved only once", "moderngl")
class ResolvedOnce(GlRenderTarget):
    def copy_from(self, texture):
        super().copy_from(texture)
        if self._resolved:
            self._resolved.release()
            self._resolved = None


@catalogue.fault("CONT-14", "A target with a depth buffer is not resized", "moderngl")
class KeepsDepthTargets(ModernglEngine):
    def _fits(self, old, new):
        return old == new or (isinstance(old, TargetLayout) and old.depth)


@catalogue.fault("LIFE-1", "A target's samples are not freed", "moderngl", "BabylonJS/Babylon.js#15184")
class KeepsSamples(GlRenderTarget):
    def release(self):
        self._samples = None
        super().release()


@catalogue.fault("LIFE-1", "A target's depth buffer is not freed", "moderngl")
class KeepsDepth(GlRenderTarget):
    def release(self):
        self._depth = None
        super().release()


@catalogue.fault("CONT-17", "A draw is refused while the device is lost", "wgpu", "playcanvas/engine#7121")
class RefusesWhileLost(WgpuEngine):
    def draw(self, resource, through=None):
        if self._is_lost:
            raise RuntimeError("the shader did not compile")
        return super().draw(resource, through)
