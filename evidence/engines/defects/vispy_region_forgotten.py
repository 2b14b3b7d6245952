"""vispy 0.17.0: the second render of the same region of a canvas shows another part of it."""

import os

os.environ["EGL_PLATFORM"] = "surfaceless"

import numpy as np
from vispy import scene

canvas = scene.SceneCanvas(app="egl", size=(2, 1))
scene.Image(np.uint8([[(0, 0, 0), (255, 255, 255)]]), parent=canvas.scene)
first, second = (canvas.render(region=(1, 0, 1, 1))[0, 0, 0] for _ in range(2))
print(f"expected {first}, got {second}")
