"""pyglet 2.1.19: the last mip levels of an image that is not square cannot be given."""

import pyglet

pyglet.options.headless = True
image = pyglet.image.ImageData(2, 1, "RGBA", bytes(8))
try:
    image.set_mipmap_image(1, pyglet.image.ImageData(1, 1, "RGBA", bytes(4)))
    print("expected no error, got no error")
except Exception as error:
    print(f"expected no error, got {type(error).__name__}")
