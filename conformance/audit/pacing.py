"""When loading has settled, and when a recording by the clock is long enough."""

import time
from collections.abc import Collection

from conformance.audit import rules
from conformance.audit.timeline import Timeline


class Pacing:
    def __init__(self, settings: rules.Settings) -> None:
        self._settings = settings
        self._began: float | None = None
        self._loaded = self._settled = time.monotonic()
        self._is_started = False

    def note_frames(self) -> None:
        """The clock starts with the first one."""
        if self._began is None:
            self._began = self._loaded = self._settled = time.monotonic()

    @property
    def is_patient(self) -> bool:
        """Loading that goes on for longer is taken for the application's habit."""
        return self._began is None or time.monotonic() - self._began < rules.LONGEST_LOADING_SECONDS

    def note_loading(self, timelines: Collection[Timeline]) -> None:
        """The application is waiting for something."""
        if self._follows_loading() and self.is_patient:
            self._loaded = self._settled = time.monotonic()
            for each in timelines:
                each.note_loading()

    def note_opening(self) -> None:
        """A context has opened or begun to draw, and is owed its seconds too."""
        if self.is_patient:
            self._settled = time.monotonic()

    def note_filling(self, timeline: Timeline) -> None:
        """Its last batch made new resources."""
        if self._follows_loading() and time.monotonic() - self._loaded < rules.FILLING_SECONDS:
            self._settled = time.monotonic()
            timeline.note_filling()

    def start(self) -> None:
        self._is_started, self._settled = True, time.monotonic()

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self._settled

    def is_long_enough(self, timelines: Collection[Timeline], *, is_drawing: bool = True) -> bool:
        settings, periods = self._settings, self.quiet_seconds / self._settings.seconds
        frames = max((len(each.frames) for each in timelines), default=0)
        if frames >= rules.MOST_FRAMES:
            return True
        if periods < 1 or not frames:
            return False
        if is_drawing and not self._is_started and frames < settings.wanted_warm_up + rules.ENOUGH_FRAMES:
            return (
                periods >= rules.LONGEST_RECORDING and frames >= settings.wanted_warm_up + rules.MIN_RISES * 2
            )
        is_short = max(len(each.steady) for each in timelines) < rules.ENOUGH_FRAMES
        is_open = is_short or (is_drawing and any(any(each.growth().values()) for each in timelines))
        return periods >= rules.LONGEST_RECORDING or not is_open

    def _follows_loading(self) -> bool:
        return not (self._settings.frames or self._is_started)
