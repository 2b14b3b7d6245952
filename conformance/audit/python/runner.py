"""The process in which a script is audited. It writes the audit, or why there is none, to a file."""

import builtins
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

from conformance.audit.document import Gap
from conformance.audit.findings import user_site
from conformance.audit.python.loops import LoopWatcher
from conformance.audit.python.recorder import Recorder
from conformance.audit.python.stacks import OWN_FOLDERS, describe_call
from conformance.audit.python.timekeeper import Timekeeper
from conformance.audit.rules import Settings
from conformance.audit.script import end_descendants
from conformance.files.reading import write_atomically
from conformance.messages.errors import CannotJudge
from conformance.messages.text import counted

STDERR = 2


class Runner(logging.Handler):
    def __init__(self, outcome: Path, script: str, settings: Settings) -> None:
        super().__init__()
        self.outcome, self.script, self.settings = outcome, script, settings
        self.recorder = Recorder(settings, self._on_turn, is_from_start=True)
        self._timekeeper = Timekeeper(self.recorder)
        self._gaps: list[Gap] = []
        self._finishing = threading.Lock()

    def run(self) -> None:
        path = Path(self.script).resolve()
        main = sys.modules["__main__"] = ModuleType("__main__")
        main.__file__ = str(path)
        _prepare_environment()
        threading.excepthook = lambda raised: self._note_error(raised.exc_value)
        threading.Thread(target=self._watch_clock, daemon=True).start()
        with self.recorder.installed():
            self._drive_offscreen_canvases()
            sys.path.insert(0, str(path.parent))
            # Otherwise the script would get this module's, which the entry package may have replaced.
            vars(main)["__builtins__"] = builtins
            try:
                exec(LoopWatcher(self.recorder, path.parent).compile(str(path)), vars(main))
                for thread in threading.enumerate():
                    if not thread.daemon and thread is not threading.current_thread():
                        thread.join()
            except SystemExit as exit:
                if exit.code:
                    self._gaps.append(Gap("error", f"script error: it exited with {exit.code!r}"))
                    self._finish("The script ended")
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
        # The `_rc_` members are those that rendercanvas documents for its backends.
        run_tasks = offscreen.loop._rc_run

        def run() -> None:
            run_tasks()
            group = offscreen.RenderCanvas._rc_canvas_group
            while canvases := [canvas for canvas in group.get_canvases() if not canvas.get_closed()]:
                for canvas in canvases:
                    canvas.draw()
                run_tasks()

        offscreen.loop._rc_run = run

    def _on_turn(self) -> None:
        if self._timekeeper.is_done():
            self.recorder.keep_present_clock()
            self._finish("")

    def _watch_clock(self) -> None:
        timeout, ledger = self.settings.timeout, self.recorder.ledger
        work, worked = 0, 0.0
        while time.monotonic() - self._timekeeper.last_frame < timeout:
            # This one needs no GIL, so it also ends a script that is stuck inside a driver.
            faulthandler.dump_traceback_later(timeout + 5, exit=True, file=STDERR)
            time.sleep(0.25)
            if ledger.frame_work != work:
                work, worked = ledger.frame_work, time.monotonic()
        if worked - self._timekeeper.last_frame > timeout / 2:
            self._gaps.append(Gap("frames", f"GPU work went on for {timeout:g} s in which no frame ended."))
        self._finish(f"The script drew nothing for {timeout:g} s and was stopped", stalled=True)

    def _note_error(self, error: BaseException | None, *, is_printed: bool = False) -> None:
        if error is None or isinstance(error, SystemExit):
            return
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [call for call in report.stack if not call.filename.startswith(OWN_FOLDERS)]
        if not is_printed:
            print(*report.format(), sep="", end="", file=sys.stderr)
        calls = tuple(describe_call(call.name, call.filename, call.lineno) for call in reversed(report.stack))
        place = f" in {user_site(calls)}" if calls else ""
        self._gaps.append(Gap("error", f"script error: {type(error).__name__}: {error}{place}"))

    def _fail(self, error: BaseException) -> NoReturn:
        self._note_error(error)
        self._finish("The script ended")

    def _finish(self, why: str, *, stalled: bool = False) -> NoReturn:
        """Leaves at once: a script may catch any exception that is meant to stop it."""
        self._conclude(why, stalled=stalled)
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(0)

    def _conclude(self, why: str, *, stalled: bool = False) -> None:
        """`why` says what ended it early, if anything did."""
        self._finishing.acquire()
        # vispy reports what a handler raises, leaves it here, and carries on.
        self._note_error(getattr(sys, "last_value", None), is_printed=True)
        frames, wanted = self.recorder.frames, self.settings.frames
        if stalled and not frames:
            self._gaps.append(Gap("frames", f"{why}."))
        of_wanted = f"{frames} of {wanted} frames" if wanted else counted(frames, "frame")
        notes = [f"{why} after {of_wanted}."] if why and frames and frames != wanted else []
        try:
            result = self.recorder.document(self.script, self._gaps, notes)
        except CannotJudge as refusal:
            result = {"error": str(refusal)}
        write_atomically(self.outcome, json.dumps(result))
        end_descendants(os.getpid())


def _prepare_environment() -> None:
    os.environ["PYOPENGL_DISPATCH"] = "ctypes"
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("PYGLET_HEADLESS", "true")


def main(outcome: str, settings: str, *arguments: str) -> None:
    sys.argv = list(arguments)
    # Ctrl-C reaches the command too, which says what there is to say.
    with suppress(KeyboardInterrupt):
        Runner(Path(outcome), sys.argv[0], Settings(**json.loads(settings))).run()
