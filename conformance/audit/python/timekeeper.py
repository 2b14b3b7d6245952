"""When a script has been recorded for long enough: by its count of frames, or by the clock."""

import time

from conformance.audit import rules
from conformance.audit.pacing import Pacing
from conformance.audit.python.recorder import Recorder, Trust

GRACE_SECONDS = 1
"""How long a loop that may be loading can go on past its frames, in case the real loop follows."""
INNER_GRACE_SECONDS = 3
"""The same for a loop that may be a part of the first frame, in which shaders are compiled."""
MOST_FRAMES_A_SECOND = 120
"""No display holds a headless script back, and at full speed a leak would soon fill the machine."""
MOST_BYTES_AT_FULL_SPEED = 256 << 20


class Timekeeper:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._ledger, self._settings = recorder, recorder.ledger, recorder.ledger.settings
        self._timeline, self._pacing = self._ledger.timeline, Pacing(self._settings)
        self._frame = 0
        self._began = self.last_frame = time.monotonic()

    def is_done(self) -> bool:
        """To be asked after each turn of the recorder's clock."""
        is_new, self._frame = self._ledger.frame != self._frame, self._ledger.frame
        if is_new and not self._settings.frames:
            self._pace()
        if is_new:
            self.last_frame = time.monotonic()
        if self._settings.frames:
            is_full = self._ledger.frames >= self._settings.frames
            return is_full and time.monotonic() - self.last_frame >= self._grace()
        return (
            self._pacing.is_long_enough([self._timeline]) and time.monotonic() - self._began >= self._grace()
        )

    def _grace(self) -> float:
        clock = self._recorder.clock
        return (
            INNER_GRACE_SECONDS
            if clock.may_be_inner
            else GRACE_SECONDS * (clock.trust is Trust.POSSIBLE_LOOP)
        )

    def _pace(self) -> None:
        ledger, now = self._ledger, time.monotonic()
        if ledger.timeline is not self._timeline or ledger.frames == 1:
            self._timeline, self._pacing, self._began = ledger.timeline, Pacing(self._settings), now
        # The warm-up can end only where a batch does.
        ledger.end_batch()
        self._pacing.note_frames()
        if ledger.last_making_frame == ledger.frame - 1:
            self._pacing.note_filling(self._timeline)
        may_be_loading = self._grace() and now - self._began < rules.FILLING_SECONDS
        if not (may_be_loading and ledger.memory.bytes < MOST_BYTES_AT_FULL_SPEED):
            time.sleep(max(self.last_frame + 1 / MOST_FRAMES_A_SECOND - now, 0))
