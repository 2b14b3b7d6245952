"""pyglet 2.1.19: a batch cannot be drawn once a sprite of it and then that sprite's texture are deleted."""

import pyglet

pyglet.options.headless = True
window = pyglet.window.Window(1, 1)
batch, texture = pyglet.graphics.Batch(), pyglet.image.Texture.create(1, 1)
sprite = pyglet.sprite.Sprite(texture, batch=batch)
batch.draw()
sprite.delete()
texture.delete()
try:
    batch.draw()
    print("expected no error, got no error")
except Exception as error:
    print(f"expected no error, got {type(error).__name__}")
