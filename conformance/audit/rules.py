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

UNIFORM_MIN_BYTES = 1024
"""To set a smaller uniform again costs less than to remember what it holds."""

RECREATED_MIN_BYTES = 256
"""Anything shorter is often the same by chance, as a quad's corners are."""
RECREATED_FRAMES = 120
"""For how long discarded content is remembered. A cache may well load later what it evicted."""
RECREATED_MOST_KEPT = 4096
DATA_SITE_MIN_BYTES = 1024
"""A smaller array's origin is not worth the stack that it would cost."""

MIN_FRAMES_SEEN = 2
"""Waste in a single steady frame is an accident, not a habit."""
MIN_RISES = 3
"""How often live memory must reach a new height to be growing."""

DEFAULT_WARM_UP = 5
FILLING_SECONDS = 2
"""For this long after loading, to make new resources is still to load."""
LONGEST_LOADING_SECONDS = 10
"""A longer timer is no part of loading, and loading that goes on for longer is a part of the application."""
ENOUGH_FRAMES = 20
LONGEST_RECORDING = 3
"""In multiples of `seconds`. It goes on while there are too few frames, or memory is growing."""
MOST_FRAMES = 100_000

STACK_DEPTH = 64
BATCH_FRAMES = 30
"""A sighting has one bit for each frame of a batch, in a JavaScript integer."""


@dataclass(frozen=True)
class Settings:
    frames: int | None = None
    """Without it, the audit waits until loading has settled, and then records for `seconds`."""
    warm_up: int | None = None
    """The least number of frames of warm-up, if the user gave one."""
    shadow_bytes: int = 256 << 20
    timeout: float = 30
    """The longest wait for the next frame, in seconds."""
    seconds: float = 4

    @property
    def wanted_warm_up(self) -> int:
        return self.warm_up or DEFAULT_WARM_UP
