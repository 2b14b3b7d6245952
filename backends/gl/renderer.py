"""The renderer for a moderngl context."""

from typing import Any

from backends.gl.painter import ModernglPainter
from backends.gl.storage import ModernglStorage
from backends.renderer import Renderer


class ModernglRenderer(Renderer):
    """Its context must be current whenever it is called."""

    _storage = ModernglStorage
    _painter = ModernglPainter

    def restore(self, gpu: Any) -> None:
        # Collected automatically, the lost objects would delete their namesakes in the new context.
        self._gpu.gc_mode = None
        super().restore(gpu)

    def _wait_for_gpu(self) -> None:
        self._gpu.finish()
