"""A GL context that needs no window."""

import sys
from typing import Any

import moderngl


def create_context() -> moderngl.Context:
    """Makes a headless moderngl context, and leaves it current."""
    settings: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
    return moderngl.create_context(standalone=True, **settings)
