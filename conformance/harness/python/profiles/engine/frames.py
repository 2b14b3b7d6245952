"""Has an engine show one frame, and reads its pixels. Its twin is in web/, as pixels.js."""

from contextlib import suppress

import numpy as np

from conformance.harness.python.gpu.interface import Gpu
from conformance.harness.python.profiles.engine.resources import Resources
from conformance.harness.python.rows import packed
from conformance.harness.python.steps import Observation, Unfollowed
from conformance.harness.python.traffic import WATCHER
from refmodel.resources.requests import DrawRequest, ShowRequest, SpriteRequest

# Of a frame that stands for a draw. It never changes, so that no cycle resizes the engine's own targets.
SIDE = 16


def as_a_frame(resources: Resources, step: DrawRequest) -> ShowRequest:
    sprite = SpriteRequest(step.name, "texture", 0, 0, *resources.size_of(step.name), 1, False, 0)
    return ShowRequest(SIDE, SIDE, [sprite], [], step.reads is not None)


def show_frame(resources: Resources, step: ShowRequest, gpu: Gpu) -> Observation:
    shown = resources.show(step)
    gpu.raise_pending_error()
    if not step.read:
        return {}
    pixels = _as_bytes(shown)
    if pixels is None:
        with WATCHER.paused():
            pixels = gpu.read_frame(shown, step.width, step.height)
    if len(pixels) != (due := 4 * step.width * step.height):
        raise Unfollowed(
            f"show() returned {len(pixels):,} bytes, and {step.width}×{step.height} of RGBA8 has {due:,}"
        )
    styles = getattr(resources.engine, "styles", None)
    return {"pixels": packed(memoryview(pixels), 4 * step.width)} | ({"styles": styles} if styles else {})


def _as_bytes(shown: object) -> bytes | None:
    # NumPy's integers have the buffer protocol, and GL's names may be those.
    if not isinstance(shown, np.integer):
        with suppress(TypeError):
            return memoryview(shown).tobytes()  # type: ignore[arg-type]
    return None
