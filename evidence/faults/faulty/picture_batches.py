"""Faults in how the Python sprite engine batches, orders and blends its sprites, and keeps its frame."""

import moderngl

from evidence.faults.catalogue import Catalogue
from evidence.faults.optimised.mixing import mixed
from evidence.faults.planting import Replacement
from evidence.faults.sprites import designs
from evidence.faults.sprites.batcher import SLOTS, Batcher
from evidence.faults.sprites.engine import SpriteEngine
from evidence.faults.sprites.pages import create_texture
from evidence.faults.sprites.screen import Screen

catalogue = Catalogue(__name__)
SRGB_PAGES = Replacement(create_texture, designs.create_srgb_texture)


@catalogue.fault("PICT-1", "The quad that finds a batch of 1,024 full is dropped", "sprites")
class _(Batcher):
    def add(self, page, quad, blend):
        if len(self._quads) == self.capacity:
            self.flush()
        else:
            super().add(page, quad, blend)


@catalogue.fault("PICT-11", "A batch takes one quad more than its buffer holds", "sprites")
class _(Batcher):
    def __init__(self, ctx):
        super().__init__(ctx)
        self.capacity += 1


class _SlotsWrap(Batcher):
    def _ends_the_batch(self, page, blend):
        return blend != self._blend or len(self._quads) == self.capacity

    def _slot_of(self, page):
        return super()._slot_of(page) % SLOTS


catalogue.fault("PICT-1", "The ninth texture of a batch is read from the first slot", "sprites")(
    _SlotsWrap, designs.NoAtlas
)
catalogue.fault("PICT-1", "The ninth page of an atlas in a batch is read from the first slot", "sprites")(
    _SlotsWrap
)


@catalogue.fault("PICT-6", "Sprites are sorted by page, to save draw calls", "sprites")
class _(SpriteEngine):
    def _visible(self, frame):
        sprites = super()._visible(frame)
        pages = [self._atlas.page_of[each.texture] for each in sprites]
        return sorted(sprites, key=lambda each: pages.index(self._atlas.page_of[each.texture]))


@catalogue.fault("PICT-1", "Translucent sprites are drawn after all opaque ones", "sprites")
class _(SpriteEngine):
    def _visible(self, frame):
        return sorted(super()._visible(frame), key=lambda each: each.translucent)


@catalogue.fault("PICT-1", "A sprite is culled if its corner is outside the frame", "sprites")
class _(SpriteEngine):
    def _visible(self, frame):
        return [each for each in super()._visible(frame) if min(each.x, each.y) >= 0]


@catalogue.fault("PICT-8", "A sprite is culled by its texture's size, not its own", "sprites")
class _(SpriteEngine):
    def _visible(self, frame):
        sprites = super()._visible(frame)
        return [each for each in sprites if each.x > -each.texture.width and each.y > -each.texture.height]


@catalogue.fault("PICT-7", "Straight and premultiplied sprites share a batch", "sprites")
class _(Batcher):
    def _ends_the_batch(self, page, blend):
        return super()._ends_the_batch(page, self._blend if blend and self._blend else blend)


@catalogue.fault("PICT-7", "A premultiplied sprite is multiplied by its alpha again", "sprites")
class _(SpriteEngine):
    def _blend_of(self, sprite):
        return super()._blend_of(sprite) and (moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA)


@catalogue.fault("PICT-1", "A frame with no sprites is not drawn", "sprites")
class _(SpriteEngine):
    def show(self, frame):
        last = self._screen.framebuffer
        if not frame.sprites and last and last.size == (frame.width, frame.height):
            return self._screen.finish()
        return super().show(frame)


@catalogue.fault("PICT-1", "The projection is kept when only the frame's height changes", "sprites")
class _(Batcher):
    def begin(self, width, height):
        if width != getattr(self, "_width", None):
            super().begin(width, height)
        self._width = width


class _LightInBytes(designs.LinearScreen):
    light_type = "f1"


catalogue.fault("PICT-1", "Linear light is kept in 8 bits until the final pass", "sprites")(
    mixed(Screen, _LightInBytes), designs.StraightImage, SRGB_PAGES
)
catalogue.fault("PICT-7", "Bytes are premultiplied before they are decoded to linear light", "sprites")(
    designs.LinearScreen, SRGB_PAGES
)
