"""The least adapter with `draw`, with a fault that begins at some size, count or age."""

import os
import time

from examples import draw as starter

FAULT = os.environ.get("FAULT")


class Textures(starter.Textures):
    def __init__(self, ctx):
        super().__init__(ctx)
        self.changes, self.last_drawn = {}, {}

    def create(self, texture):
        native = super().create(texture)
        if FAULT == "size" and texture.width > 256 and texture.height > 200:
            native.write(bytes(texture.width * texture.height * 4))
        if FAULT == "crowd" and len(self.live) > 50:
            native.write(bytes(texture.width * texture.height * 4))
        return native

    def update(self, native, change, texture):
        self.changes[native] = self.changes.get(native, 0) + 1
        if FAULT != "changes" or self.changes[native] <= 8:
            super().update(native, change, texture)

    def draw(self, native, texture):
        now = time.monotonic()
        if FAULT == "idle" and now - self.last_drawn.get(native, now) > 1800:
            native.write(bytes(texture.width * texture.height * 4))
        self.changes[native], self.last_drawn[native] = 0, now
        super().draw(native, texture)


class Target(starter.Target):
    def moderngl_engine(self, ctx):
        engine = starter.Engine(ctx)
        engine.close()
        engine.texture = Textures(ctx)
        return engine


class Limited(Target):
    limits = {"side": {"most": 200, "reason": "an atlas page has 200 texels a side"}}  # noqa: RUF012


class Misspelt(Target):
    limits = {"sides": {"most": 200, "reason": "it is small"}}  # noqa: RUF012
