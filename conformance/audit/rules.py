"""The settings and thresholds of an audit, which the page agent and the Python hooks share."""

from dataclasses import dataclass

OVERSIZED_MIN_BYTES = 2048
"""Below this, a ranged upload saves less than it costs to keep track of the range."""
OVERSIZED_FACTOR = 4
"""How many times larger than the span of its changes an upload is, when it is blamed."""

SHARED_MIN_BUFFERS = 4
"""Double and triple buffering give up to three buffers one content for a good reason."""
SHARED_MIN_BYTES = 16
SHARED_MAX_BYTES = 16384

MIN_FRAMES_SEEN = 2
"""Waste in a single steady frame is an accident, not a habit."""

STACK_DEPTH = 64
BATCH_FRAMES = 30
"""A sighting has one bit for each frame of a batch, in a JavaScript integer."""


@dataclass(frozen=True)
class Settings:
    frames: int = 60
    warm_up: int = 5
    shadow_bytes: int = 256 << 20
    timeout: float = 30
    """The longest wait for the next frame, in seconds."""
