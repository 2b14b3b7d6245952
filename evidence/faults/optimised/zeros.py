"""WebGPU's storage starts as zeros, so zeros need not be sent to storage that is still blank."""

from backends.resources.layouts import TexelBox
from backends.resources.texels import Texels
from backends.webgpu.engine import WgpuTexture
from evidence.faults.optimised.sizes import KIB


class BlankTexture(WgpuTexture):
    least_scanned_bytes = KIB
    _has_been_written = False

    def write(self, level: int, box: TexelBox, texels: Texels) -> None:
        if texels.nbytes >= self.least_scanned_bytes and self._is_blank() and not texels.any():
            return
        self._has_been_written = True
        super().write(level, box, texels)

    def _is_blank(self) -> bool:
        return not self._has_been_written
