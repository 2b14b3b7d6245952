"""Watches moderngl, PyOpenGL and wgpu-py. `watcher.Watcher` is the way in."""
