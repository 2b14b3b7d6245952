"""The built-in target `wgpu`."""

from backends import counters
from backends.targets.common import CommonTarget
from backends.webgpu import WgpuRenderer


class WgpuTarget(CommonTarget):
    wgpu_renderer = WgpuRenderer
    wrap_wgpu = staticmethod(counters.wrap_wgpu)
