"""The engine, which is its own adapter."""

from collections.abc import Sequence

import moderngl

from conformance.kit import EngineTexture, Frame, Sampling, Sprite, TextureChange
from evidence.faults.sprites.atlas import Atlas
from evidence.faults.sprites.batcher import Batcher, Blend
from evidence.faults.sprites.image import Image
from evidence.faults.sprites.screen import Screen


class SpriteEngine:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.restore(ctx)

    def create(self, description: EngineTexture) -> Image:
        return Image(description)

    def update(self, image: Image, change: TextureChange) -> None:
        image.write(change.x, change.y, change.texels[0])

    def redefine(self, image: Image, description: EngineTexture) -> None:
        self._atlas.evict(image)
        image.define(description)

    def set_sampling(self, image: Image, sampling: Sampling) -> None:
        self._atlas.evict(image)
        image.sampling = sampling

    def dispose(self, image: Image) -> None:
        self._atlas.evict(image)

    def show(self, frame: Frame) -> object:
        # A page that grows moves its images, so all have their places before any is drawn.
        for sprite in frame.sprites:
            self._admit(sprite)
        self._screen.begin((frame.width, frame.height))
        self._batcher.begin(frame.width, frame.height)
        for sprite in self._visible(frame):
            self._draw(sprite)
        self._batcher.flush()
        return self._screen.finish()

    def lost(self) -> None:
        """Forgets the pages and frees none, since their names may soon be another context's."""
        self._atlas = Atlas(self._ctx)

    def restore(self, ctx: moderngl.Context) -> None:
        self._ctx = ctx
        self._atlas, self._batcher, self._screen = Atlas(ctx), Batcher(ctx), Screen(ctx)

    def close(self) -> None:
        for part in (self._atlas, self._batcher, self._screen):
            part.release()

    def _admit(self, sprite: Sprite) -> None:
        if sprite.tiles > 1 and not sprite.texture.is_tiled:
            self._atlas.evict(sprite.texture)
            sprite.texture.is_tiled = True
        self._atlas.admit(sprite.texture)

    def _visible(self, frame: Frame) -> Sequence[Sprite]:
        return [
            each
            for each in frame.sprites
            if -each.width < each.x < frame.width and -each.height < each.y < frame.height
        ]

    def _draw(self, sprite: Sprite) -> None:
        image: Image = sprite.texture
        self._atlas.flush(image)
        page = self._atlas.page_of[image]
        u, v, width, height, layer = page.places[image]
        left, top, right, bottom = image.coordinates(sprite.tiles)
        corners = sprite.x, sprite.y, sprite.x + sprite.width, sprite.y + sprite.height
        coordinates = u + left * width, v + top * height, u + right * width, v + bottom * height
        self._batcher.add(page, (*corners, *coordinates, layer), self._blend_of(sprite))

    def _blend_of(self, sprite: Sprite) -> Blend:
        if not sprite.translucent:
            return None
        source = moderngl.ONE if sprite.texture.is_premultiplied else moderngl.SRC_ALPHA
        return source, moderngl.ONE_MINUS_SRC_ALPHA


class SpriteTarget:
    moderngl_engine = SpriteEngine
    kinds = (
        *("views", "flip-arrays", "premultiply-arrays", "shared-sources", "late-data"),
        *("redefinition", "loss", "while-lost", "wrap-per-axis", "sampling-changes"),
        *("translucent-sprites", "scaled-sprites", "tiled-sprites"),
    )
