"""A pyglet game that sets its backdrop's pixels and its bricks' colours again in each frame.

With the argument `cured` it does neither, and sends only the ball that moves.
"""

import sys

import pyglet

IS_CURED = "cured" in sys.argv

window = pyglet.window.Window(160, 120)
sky = pyglet.image.CheckerImagePattern().create_image(64, 64)
backdrop = pyglet.sprite.Sprite(sky)
wall = pyglet.graphics.Batch()
bricks = [pyglet.shapes.Rectangle(at % 10 * 16, 80 + at // 10 * 8, 15, 7, batch=wall) for at in range(40)]
ball = pyglet.sprite.Sprite(pyglet.image.SolidColorImagePattern((255, 255, 255, 255)).create_image(4, 4))


@window.event
def on_draw():
    ball.x = (ball.x + 1) % window.width
    if not IS_CURED:
        backdrop.image.blit_into(sky, 0, 0, 0)
        for brick in bricks:
            brick.color = 255, 255, 255, 255
    window.clear()
    backdrop.draw()
    wall.draw()
    ball.draw()


pyglet.app.run()
