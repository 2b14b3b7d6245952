"""pygfx 0.17.0: send_data() refuses a texture of one signed channel."""

import numpy as np
import pygfx as gfx
import wgpu

texture = gfx.Texture(dim=2, size=(2, 2, 1), format="i2", usage=wgpu.TextureUsage.COPY_DST)

outcome = "no error"
try:
    texture.send_data((0, 0, 0), np.zeros((2, 2), np.int16))
except ValueError:
    outcome = "ValueError"
print(f"expected no error, got {outcome}")
