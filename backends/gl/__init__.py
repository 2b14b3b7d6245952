"""The moderngl backend."""

from backends.gl.context import create_context
from backends.gl.engine import ModernglEngine
from backends.gl.renderer import ModernglRenderer
from backends.gl.webgl2 import WebGL2

__all__ = ["ModernglEngine", "ModernglRenderer", "WebGL2", "create_context"]
