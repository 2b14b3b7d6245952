"""The renderer for a wgpu-py device."""

from backends.renderer import Renderer
from backends.webgpu.painter import WgpuPainter
from backends.webgpu.storage import WgpuStorage


class WgpuRenderer(Renderer):
    """A scene with an atlas needs a device with the feature `texture-compression-bc`."""

    _storage = WgpuStorage
    _painter = WgpuPainter

    def _wait_for_gpu(self) -> None:
        self._gpu.queue.submit([])  # Queued writes start only with a submission.
        self._gpu.queue.on_submitted_work_done_sync()
