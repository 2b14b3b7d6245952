"""A pygfx scene that changes one texel in each frame, and sends its points again though they stand still."""

import numpy as np
import pygfx
from rendercanvas.auto import RenderCanvas, loop

canvas = RenderCanvas(size=(160, 120))
renderer = pygfx.WgpuRenderer(canvas)
camera = pygfx.OrthographicCamera(300, 300)

texture = pygfx.Texture(np.zeros((256, 256, 4), np.uint8), dim=2)
plane = pygfx.Mesh(pygfx.plane_geometry(256, 256), pygfx.MeshBasicMaterial(map=texture))
positions = pygfx.Buffer(np.random.default_rng(0).uniform(-128, 128, (1000, 3)).astype(np.float32))
points = pygfx.Points(pygfx.Geometry(positions=positions), pygfx.PointsMaterial(size=2))
scene = pygfx.Scene().add(plane, points)


def animate():
    texture.data[7, 7] += 1
    texture.update_range((7, 7, 0), (1, 1, 1))
    positions.update_full()
    renderer.render(scene, camera)
    canvas.request_draw()


canvas.request_draw(animate)
loop.run()
