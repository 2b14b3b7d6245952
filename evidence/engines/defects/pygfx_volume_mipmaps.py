"""pygfx 0.17.0: a 3D texture with generate_mipmaps cannot be drawn."""

import numpy as np
import pygfx as gfx
import wgpu
from rendercanvas.offscreen import RenderCanvas

grid = gfx.Texture(np.zeros((2, 2, 2), np.uint8), dim=3, generate_mipmaps=True)
shown = gfx.Volume(gfx.Geometry(grid=grid), gfx.VolumeSliceMaterial())

outcome = "no error"
try:
    gfx.WgpuRenderer(RenderCanvas(size=(1, 1))).render(shown, gfx.NDCCamera(), flush=False)
except wgpu.GPUValidationError:
    outcome = "a validation error"
print(f"expected no error, got {outcome}")
