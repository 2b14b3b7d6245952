"""Watches moderngl, raw GL calls and wgpu-py. `watcher.Watcher` is the way in."""
