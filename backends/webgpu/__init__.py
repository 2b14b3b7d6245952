"""The wgpu-py backend."""

from backends.webgpu.engine import WgpuEngine
from backends.webgpu.renderer import WgpuRenderer

__all__ = ["WgpuEngine", "WgpuRenderer"]
