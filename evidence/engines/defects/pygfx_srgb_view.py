"""pygfx 0.17.0: a cube map or a stack with colorspace "tex-srgb" cannot be drawn."""

import numpy as np
import pygfx as gfx
import wgpu
from rendercanvas.offscreen import RenderCanvas

cube = gfx.Texture(np.zeros((6, 1, 1, 4), np.uint8), dim=2, size=(1, 1, 6), colorspace="tex-srgb")
shown = gfx.Background(None, gfx.BackgroundSkyboxMaterial(map=cube))

outcome = "no error"
try:
    gfx.WgpuRenderer(RenderCanvas(size=(1, 1))).render(shown, gfx.NDCCamera(), flush=False)
except wgpu.GPUValidationError:
    outcome = "a validation error"
print(f"expected no error, got {outcome}")
