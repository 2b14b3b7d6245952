"""Tells when a canvas of wgpu-py or rendercanvas has been drawn."""

from functools import wraps
from importlib.util import find_spec

from conformance.observe.python.libraries import is_usable
from conformance.observe.python.patches import Function
from conformance.observe.python.watcher import Watcher


def watch_canvases(watcher: Watcher) -> None:
    canvases = _Canvases(watcher)
    if is_usable("wgpu"):
        from wgpu.backends.wgpu_native import GPUCanvasContext

        watcher.wrap(GPUCanvasContext, "present", canvases.ending_a_frame)
    if find_spec("rendercanvas"):
        from rendercanvas import BaseRenderCanvas, offscreen

        watcher.wrap(BaseRenderCanvas, "request_draw", canvases.with_its_draw_function)
        watcher.wrap(BaseRenderCanvas, "force_draw", canvases.ending_a_frame)
        watcher.wrap(offscreen.RenderCanvas, "draw", canvases.ending_a_frame)


class _Canvases:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._depth, self._is_open = watcher, 0, True
        # A canvas keeps its draw function after the watcher has gone.
        watcher.callback(setattr, self, "_is_open", False)

    def ending_a_frame(self, draw: Function) -> Function:
        """These calls nest, and only the outermost ends the frame."""

        def drawn(*args: object, **kwargs: object) -> object:
            self._depth += 1
            try:
                result = draw(*args, **kwargs)
            finally:
                self._depth -= 1
            if self._is_open and not self._depth:
                self._watcher.listener.presented()
            return result

        return drawn

    def with_its_draw_function(self, request_draw: Function) -> Function:
        def requested(canvas: object, draw_function: Function | None = None) -> object:
            watched = draw_function and wraps(draw_function)(self.ending_a_frame(draw_function))
            return request_draw(canvas, watched)

        return requested
