"""pygfx 0.17.0: an upload that raises cancels the frame's other uploads, and all their later ones."""

from contextlib import suppress

import numpy as np
import pygfx as gfx
import wgpu
from rendercanvas.offscreen import RenderCanvas

renderer, camera = gfx.WgpuRenderer(RenderCanvas(size=(8, 8))), gfx.OrthographicCamera(2, 2)
square = gfx.Mesh(gfx.plane_geometry(2, 2), gfx.MeshBasicMaterial(color="white"))
renderer.render(square, camera, flush=False)

# The uploads go in the order of a set, so it can take a few frames until the camera's is behind the bad one.
broken = []
for _ in range(64):
    grid = gfx.Texture(dim=2, size=(2, 2, 1), format="3xu1", usage=wgpu.TextureUsage.COPY_DST)
    grid.send_data((0, 0, 0), np.zeros((2, 2, 3), np.uint8))
    broken.append(gfx.Image(gfx.Geometry(grid=grid), gfx.ImageBasicMaterial()))
    with suppress(wgpu.GPUValidationError):
        renderer.render(broken[-1], camera, flush=False)

camera.local.x = 100
renderer.render(square, camera, clear=True, flush=False)
print(f"expected an empty picture, got {'the square' if renderer.snapshot().any() else 'an empty picture'}")
