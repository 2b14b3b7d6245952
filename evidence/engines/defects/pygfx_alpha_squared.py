"""pygfx 0.17.0: flush() writes the square of alpha to its target."""

import pygfx as gfx
from rendercanvas.offscreen import RenderCanvas

canvas = RenderCanvas(size=(1, 1))
renderer = gfx.WgpuRenderer(canvas, ppaa="none")
background = gfx.Background.from_color((1, 1, 1, 0.4))
canvas.request_draw(lambda: renderer.render(background, gfx.NDCCamera()))
flushed = canvas.draw()[0, 0, 3]
print(f"expected {renderer.snapshot()[0, 0, 3]}, got {flushed}")
