"""The audit of Python code: the counterpart of the page agent, for wgpu-py and moderngl."""
