"""vispy 0.17.0: closing an EGL canvas leaves its context, and all the storage in it."""

import ctypes
import os

os.environ["EGL_PLATFORM"] = "surfaceless"

from vispy import app, gloo
from vispy.gloo import gl

canvas = app.Canvas(app="egl", size=(1, 1))
texture = gloo.Texture2D((256, 256, 4))
canvas.context.glir.associate(texture.glir)
canvas.context.flush_commands()
canvas.close()
del canvas, texture

# A destroyed context lives on while it is current, so this asks EGL after leaving it.
library = ctypes.CDLL("libEGL.so.1")
library.eglGetCurrentContext.restype = library.eglGetCurrentDisplay.restype = ctypes.c_void_p
display, context = map(ctypes.c_void_p, (library.eglGetCurrentDisplay(), library.eglGetCurrentContext()))
library.eglMakeCurrent(display, None, None, None)
still_exists = library.eglMakeCurrent(display, None, None, context)
print(f"expected 0 textures, got {sum(map(gl.glIsTexture, range(1, 9))) if still_exists else 0} textures")
