"""The wgpu-py backend."""

from backends.webgpu.renderer import WgpuRenderer

__all__ = ["WgpuRenderer"]
