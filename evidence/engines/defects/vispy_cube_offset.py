"""vispy 0.17.0: set_data on a cube map reads the face and the row of its offset as the row and the column."""

import os

os.environ["EGL_PLATFORM"] = "surfaceless"

import numpy as np
from vispy import app, gloo

canvas = app.Canvas(app="egl", size=(1, 1))
cube = gloo.TextureCube(np.zeros((6, 2, 2, 4), np.uint8))
# Row 0, column 1 of every face. Data for fewer than six faces raises IndexError in the draw.
cube.set_data(np.full((6, 1, 1, 4), 255, np.uint8), offset=(0, 0, 1))
program = gloo.Program(
    "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }",
    "uniform samplerCube map;\nvoid main() { gl_FragColor = textureCube(map, vec3(0.5, 0.5, 1)); }",
)
program["corner"] = np.float32([[-1, -1], [3, -1], [-1, 3]])
program["map"] = cube
program.draw()
print(f"expected 255, got {gloo.read_pixels((0, 0, 1, 1))[0, 0, 0]}")
