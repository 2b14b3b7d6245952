"""pygfx 0.17.0: a scene with nothing to draw shows the last frame again."""

import pygfx as gfx
from rendercanvas.offscreen import RenderCanvas

canvas = RenderCanvas(size=(1, 1))
renderer = gfx.WgpuRenderer(canvas, ppaa="none")
scene = gfx.Scene().add(gfx.Mesh(gfx.plane_geometry(2, 2), gfx.MeshBasicMaterial(color="#fff")))
canvas.request_draw(lambda: renderer.render(scene, gfx.NDCCamera(), clear=True))
canvas.draw()
scene.clear()
print(f"expected 0, got {canvas.draw()[0, 0, 0]}")
