"""pygfx 0.17.0: the cache of bind groups keeps the GPU textures of objects that are gone."""

import gc

import numpy as np
import pygfx as gfx
import wgpu
from rendercanvas.offscreen import RenderCanvas

renderer = gfx.WgpuRenderer(RenderCanvas(size=(1, 1)), ppaa="none")


def bind_groups_after_showing(count: int) -> int:
    """Each keeps its texture allocated, though wgpu-py no longer counts that texture."""
    for _ in range(count):
        grid = gfx.Texture(np.zeros((4, 4), np.uint8), dim=2)
        renderer.render(gfx.Image(gfx.Geometry(grid=grid), gfx.ImageBasicMaterial()), gfx.NDCCamera())
    gc.collect()
    return int(wgpu.diagnostics.object_counts.get_dict()["BindGroup"]["count"])


before = bind_groups_after_showing(2)
print(f"expected 0, got {bind_groups_after_showing(10) - before}")
