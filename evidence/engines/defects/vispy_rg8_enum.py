"""vispy 0.17.0: a texture with the internal format rg8 gets no storage, and the next draw raises."""

import os

os.environ["EGL_PLATFORM"] = "surfaceless"

import numpy as np
from vispy import app, gloo

canvas = app.Canvas(app="egl", size=(1, 1))
program = gloo.Program(
    "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }",
    "uniform sampler2D map;\nvoid main() { gl_FragColor = texture2D(map, vec2(0.5)); }",
)
program["corner"] = np.float32([[-1, -1], [3, -1], [-1, 3]])
program["map"] = gloo.Texture2D(np.uint8([[[10, 20]]]), internalformat="rg8")
try:
    program.draw()
    outcome = "no error"
except RuntimeError:
    outcome = "a GL error"
print(f"expected no error, got {outcome}")
