"""Measures what an application uploads in each frame. The names here are public; the modules are not."""

from conformance.audit.python.recorder import mark_frame, recording

__all__ = ["mark_frame", "recording"]
