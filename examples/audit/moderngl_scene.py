"""A moderngl loop that sends its unchanged vertices in each frame, and a whole texture for one texel."""

import itertools

import moderngl
import numpy as np

VERTEX_SHADER = """#version 330
in vec2 position;
out vec2 uv;
void main() { uv = position / 2 + 0.5; gl_Position = vec4(position, 0, 1); }
"""
FRAGMENT_SHADER = """#version 330
uniform sampler2D image;
uniform float gain;
in vec2 uv;
out vec4 color;
void main() { color = texture(image, uv) * gain; }
"""

context = moderngl.create_context(standalone=True, backend="egl")
framebuffer = context.simple_framebuffer((160, 120))
program = context.program(VERTEX_SHADER, FRAGMENT_SHADER)
corners = np.array([-1, -1, 3, -1, -1, 3], np.float32)
vertices = context.buffer(corners)
vertices.label = "corners"
triangle = context.vertex_array(program, vertices, "position")
texels = np.zeros((64, 64, 4), np.uint8)
image = context.texture((64, 64), 4, texels)
image.label = "heat map"

for frame in itertools.count(1):
    texels[3, 5] = frame % 256
    image.write(texels)
    vertices.write(corners)
    program["gain"] = 1.0
    framebuffer.use()
    framebuffer.clear()
    image.use()
    triangle.render()
    framebuffer.read()
