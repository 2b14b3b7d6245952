"""The process in which a script is audited. It writes the audit, or why there is none, to a file."""

import faulthandler
import json
import logging
import os
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from conformance.audit.python.ledger import OWN_FOLDERS
from conformance.audit.python.loops import LoopWatcher
from conformance.audit.python.recorder import Recorder, Trust
from conformance.audit.rules import Settings
from conformance.audit.script import end_descendants
from conformance.files.reading import write_atomically
from conformance.messages.errors import CannotJudge

STDERR = 2
GRACE_SECONDS = 1
"""How long a loop that may be loading can go on past its frames, in case the real loop follows."""


class Runner(logging.Handler):
    def __init__(self, outcome: Path, script: str, settings: Settings) -> None:
        super().__init__()
        self.outcome, self.script, self.settings = outcome, script, settings
        self.recorder = Recorder(settings, self._on_frame)
        self.last_frame = time.monotonic()
        self._finishing = threading.Lock()

    def run(self) -> None:
        path = Path(self.script).resolve()
        main = sys.modules["__main__"] = ModuleType("__main__")
        main.__file__ = str(path)
        threading.Thread(target=self._watch_clock, daemon=True).start()
        with self.recorder.installed():
            self._drive_offscreen_canvases()
            sys.path.insert(0, str(path.parent))
            try:
                exec(LoopWatcher(self.recorder, path.parent).compile(str(path)), vars(main))
                for thread in threading.enumerate():
                    if not thread.daemon and thread is not threading.current_thread():
                        thread.join()
            except SystemExit as exit:
                if exit.code:
                    self._finish(error=f"script error: it exited with {exit.code!r}")
            except Exception as error:
                self._fail(error)
            self._conclude("The script ended")

    def emit(self, record: logging.LogRecord) -> None:
        """rendercanvas logs what a draw function raises, and carries on."""
        if record.exc_info and record.exc_info[1]:
            self._fail(record.exc_info[1])
        print(record.getMessage(), file=sys.stderr)

    def _drive_offscreen_canvases(self) -> None:
        """A script written for a window gets an offscreen canvas, whose `loop.run()` would return at once."""
        if not find_spec("rendercanvas"):
            return
        from rendercanvas import offscreen

        os.environ.setdefault("RENDERCANVAS_BACKEND", "offscreen")
        logging.getLogger("rendercanvas").addHandler(self)
        run_tasks = offscreen.loop._rc_run

        def run() -> None:
            run_tasks()
            group = offscreen.RenderCanvas._rc_canvas_group
            while canvases := [canvas for canvas in group.get_canvases() if not canvas.get_closed()]:
                for canvas in canvases:
                    canvas.draw()
                run_tasks()

        offscreen.loop._rc_run = run

    def _on_frame(self) -> None:
        if self.recorder.ledger.frames < self.settings.frames:
            self.last_frame = time.monotonic()
        elif (
            self.recorder.clock.trust > Trust.POSSIBLE_LOOP
            or time.monotonic() - self.last_frame > GRACE_SECONDS
        ):
            self._finish("")

    def _watch_clock(self) -> None:
        while time.monotonic() - self.last_frame < self.settings.timeout:
            # This one needs no GIL, so it also ends a script that is stuck inside a driver.
            faulthandler.dump_traceback_later(self.settings.timeout + 5, exit=True, file=STDERR)
            time.sleep(0.25)
        self._finish(f"The script drew nothing for {self.settings.timeout:g} s and was stopped", stalled=True)

    def _fail(self, error: BaseException) -> NoReturn:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [call for call in report.stack if not call.filename.startswith(OWN_FOLDERS)]
        print(*report.format(), sep="", end="", file=sys.stderr)
        self._finish(error=f"script error: {type(error).__name__}: {error}")

    def _finish(self, why: str = "", *, error: str = "", stalled: bool = False) -> NoReturn:
        """Leaves at once: a script may catch any exception that is meant to stop it."""
        self._conclude(why, error=error, stalled=stalled)
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(0)

    def _conclude(self, why: str, *, error: str = "", stalled: bool = False) -> None:
        self._finishing.acquire()
        wanted = self.settings.frames
        try:
            if error:
                raise CannotJudge(f"{self.script}: {error}")
            result = self.recorder.document(
                self.script,
                lambda frames: [f"{why} after {frames} of {wanted} frames."] if frames < wanted else [],
            )
        except CannotJudge as refusal:
            result = {"error": f"{refusal}. {why}." if stalled else str(refusal)}
        write_atomically(self.outcome, json.dumps(result))
        end_descendants(os.getpid())


if __name__ == "__main__":
    _, outcome, settings, *sys.argv = sys.argv
    # Ctrl-C reaches the command too, which says what there is to say.
    with suppress(KeyboardInterrupt):
        Runner(Path(outcome), sys.argv[0], Settings(**json.loads(settings))).run()
