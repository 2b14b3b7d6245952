"""The built-in target `moderngl`."""

from backends import counters
from backends.gl import ModernglEngine, ModernglRenderer, WebGL2
from backends.targets.common import CommonTarget


class ModernglTarget(CommonTarget):
    moderngl_renderer = ModernglRenderer
    moderngl_engine = ModernglEngine
    kinds = ModernglEngine.kinds
    open_webgl = WebGL2
    wrap_moderngl = staticmethod(counters.wrap_moderngl)
    wrap_webgl = staticmethod(counters.wrap_webgl)
