"""The built-in target `wgpu`."""

from backends import counters
from backends.targets.common import CommonTarget
from backends.webgpu import WgpuEngine, WgpuRenderer


class WgpuTarget(CommonTarget):
    wgpu_renderer = WgpuRenderer
    wgpu_engine = WgpuEngine
    kinds = WgpuEngine.kinds
    wrap_wgpu = staticmethod(counters.wrap_wgpu)
