"""Watches wgpu-py. `commands.WgpuCommands` is the way in."""
