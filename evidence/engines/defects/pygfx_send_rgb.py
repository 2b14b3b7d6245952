"""pygfx 0.17.0: send_data() does not pad RGB texels for the RGBA texture that stands in for them."""

import numpy as np
import pygfx as gfx
import wgpu
from rendercanvas.offscreen import RenderCanvas

grid = gfx.Texture(dim=2, size=(2, 2, 1), format="3xu1", usage=wgpu.TextureUsage.COPY_DST)
grid.send_data((0, 0, 0), np.zeros((2, 2, 3), np.uint8))
shown = gfx.Image(gfx.Geometry(grid=grid), gfx.ImageBasicMaterial())

outcome = "no error"
try:
    gfx.WgpuRenderer(RenderCanvas(size=(1, 1))).render(shown, gfx.NDCCamera(), flush=False)
except wgpu.GPUValidationError:
    outcome = "a validation error"
print(f"expected no error, got {outcome}")
