"""pyglet 2.1.19: get_mipmapped_texture raises for any image that was not given its lower levels."""

import pyglet

pyglet.options.headless = True
window = pyglet.window.Window(1, 1)
try:
    pyglet.image.ImageData(2, 2, "RGBA", bytes(16)).get_mipmapped_texture()
    print("expected no error, got no error")
except Exception as error:
    print(f"expected no error, got {type(error).__name__}")
