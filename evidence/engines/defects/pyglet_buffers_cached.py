"""pyglet 2.1.19: a sprite that changes its image leaves vertex buffers behind in each frame."""

import gc

import pyglet

pyglet.options.headless = True
window = pyglet.window.Window(1, 1)
batch, textures = pyglet.graphics.Batch(), [pyglet.image.Texture.create(1, 1) for _ in range(2)]
sprite = pyglet.sprite.Sprite(textures[0], batch=batch)


def buffers_after(frames: int) -> int:
    for frame in range(frames):
        sprite.image = textures[frame % 2]
        batch.draw()
    gc.collect()
    return sum(map(pyglet.gl.glIsBuffer, range(1, 2000)))


before = buffers_after(10)
print(f"expected 0 more buffers, got {buffers_after(100) - before} more buffers")
