"""Watches GL, through moderngl and through any ctypes binding. `watcher.GlWatcher` is the way in."""
