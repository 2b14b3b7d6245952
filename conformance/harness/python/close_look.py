"""Finds the call of a step that raises an error, and the lines of the adapter that the step runs.

It takes GL's errors away from the engine and the harness, so a program that gets a close look is not judged.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int, c_uint, c_void_p, create_string_buffer
from pathlib import Path
from types import FrameType
from typing import Any, ClassVar

from conformance.harness.python.source_lines import is_of_the_adapter, source_lines
from conformance.harness.python.tracing import Tracer
from conformance.observe.python.gl.library import current_context, function

DEBUG_OUTPUT, LONGEST_MESSAGE = 0x92E0, 4096
_get_error = function("glGetError", result=c_uint)
_enable, _disable = (function(name, c_uint) for name in ("glEnable", "glDisable"))
_take_message = function("glGetDebugMessageLog", c_uint, c_int, *[c_void_p] * 6, result=c_uint)


class CloseLook(Tracer):
    module: ClassVar[Path] = Path()
    """The target's own file."""

    def __init__(self) -> None:
        super().__init__()
        self._places: dict[tuple[Path, int], None] = {}
        self._guilty: dict[str, str] | None = None
        self._texts: dict[FrameType, str] = {}
        self._gl_call: str | None = None
        self._has_messages = False

    @contextmanager
    def tracing(self, observation: dict[str, Any]) -> Iterator[None]:
        self._places, self._guilty, earlier = {}, None, sys.gettrace()
        sys.settrace(self._follow)
        try:
            with super().tracing(observation):
                yield
        except Exception as error:
            frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if frame in self._texts]
            if frames and not self._guilty:
                self._guilty = {"call": self._texts[frames[0]], "message": str(error)}
            raise
        finally:
            sys.settrace(earlier)
            self._texts.clear()
            files = list(dict.fromkeys(file for file, _ in self._places))
            places = sorted(self._places, key=lambda place: (files.index(place[0]), place[1]))
            observation.update(adapterLines=source_lines(places), guilty=self._guilty)

    def _follow(self, frame: FrameType, event: str, _: object) -> Any:
        file = Path(frame.f_code.co_filename)
        if not is_of_the_adapter(file, self.module):
            return None
        self._places[file, frame.f_lineno] = None
        return self._follow

    def _forget_the_start(self) -> None:
        super()._forget_the_start()
        # The last is the first line of the method that is being called.
        self._places = dict.fromkeys(list(self._places)[-1:])

    def _before_call(self, frame: FrameType, text: str) -> None:
        self._texts[frame] = text
        # wgpu raises its errors, and may have a GL context of its own beneath.
        if str(frame.f_globals.get("__name__")).startswith("wgpu") or not current_context():
            return
        self._gl_call = text
        _get_error()
        # macOS has no debug output.
        _enable(DEBUG_OUTPUT)
        self._has_messages = not _get_error()

    def _after_call(self) -> None:
        call, self._gl_call = self._gl_call, None
        if not (call and current_context()):
            return
        code, messages = _get_error(), []
        if self._has_messages:
            text = create_string_buffer(LONGEST_MESSAGE)
            while _take_message(1, LONGEST_MESSAGE, None, None, None, None, None, text):
                messages.append(text.value.decode(errors="replace"))
            _disable(DEBUG_OUTPUT)
        if code and not self._guilty:
            self._guilty = {"call": call, "message": "; ".join(messages) or f"GL error {code:#x}"}
