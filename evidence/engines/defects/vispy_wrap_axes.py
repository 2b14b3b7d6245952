"""vispy 0.17.0: the three wraps of a 3D texture go to z, x and y, which is neither xyz nor zyx."""

import os

os.environ["EGL_PLATFORM"] = "surfaceless"

import numpy as np
from vispy import app, gloo

canvas = app.Canvas(app="egl", size=(1, 1))
texels = np.zeros((1, 2, 1, 4), np.uint8)
texels[:, 0] = 255
program = gloo.Program(
    "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }",
    "uniform sampler3D map;\nvoid main() { gl_FragColor = texture3D(map, vec3(0.5, 1.25, 0.5)); }",
)
program["corner"] = np.float32([[-1, -1], [3, -1], [-1, 3]])
# y is the middle axis in either order, so it should repeat and show row 0.
program["map"] = gloo.Texture3D(texels, wrapping=("clamp_to_edge", "repeat", "clamp_to_edge"))
program.draw()
print(f"expected 255, got {gloo.read_pixels((0, 0, 1, 1))[0, 0, 0]}")
